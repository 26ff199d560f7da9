import { entryOf } from '../../frontends/terraform/expression/lazy.js';
import { addTo, own } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { isScalar, type ListValue, type MapValue, type Reference, type Value } from '../../model/value.js';
import { readPackageJson } from '../../package-files.js';
import { Obstacle } from './code-file.js';
import { object, quoted, tuple } from './hcl.js';
import type { LocatedRead } from './reads.js';

/** Nothing marks the secrets in these. */
const CONFIDENTIAL =
  /^(environment|user_data|user_data_base64|container_definitions|variables|stage_variables|origin)\b/;
const PATCH_BASELINE = 'aws_ssm_patch_baseline';

type Reads = readonly LocatedRead[];
type Collection = 'list' | 'set';

let collections: Record<Collection, Record<string, string>> | undefined;

/** Writes the parts of a released value that the remaining code reads, as HCL with the same types. */
export class Literals {
  /** `promoted` is by id. `resolve` fills in what discovery found. */
  constructor(
    private readonly promoted: ReadonlyMap<string, Resource>,
    private readonly resolve: (value: Value) => Value,
  ) {}

  /** `holder` is the attribute that the value is, or is inside. Throws an `Obstacle`. */
  of(given: Value, reads: Reads, holder?: Reference): string {
    const value = given.is === 'unknown' ? this.resolve(given) : given;
    const attribute = given.refersTo && this.promoted.has(given.refersTo.resource) ? given.refersTo : holder;
    const sources = [...(attribute ? [attribute] : []), ...(value.learntFrom ?? [])];
    if (given.secret || value.secret || sources.some((source) => this.#isConfidential(source))) {
      throw obstacle(reads, 'reads a value of it that may be a secret', 'Read that from a data source first.');
    }
    if (value.is === 'unknown' || (!attribute && sources.some(({ resource }) => !this.promoted.has(resource)))) {
      throw obstacle(reads, 'reads a value of it that is not known', "Generate with the deployment's state.");
    }
    if (value.is === 'null') return 'null';
    if (isScalar(value)) return value.is === 'string' ? quoted(value.value) : value.value.toString();
    if (value.is === 'map') return this.#map(value, reads, attribute);
    return this.#list(value, reads, attribute, attribute !== holder);
  }

  #isConfidential({ resource, attribute }: Reference): boolean {
    // A baseline's source may hold a repository's password. Another type's is an ARN.
    return (
      CONFIDENTIAL.test(attribute) ||
      (/^source\b/.test(attribute) && this.promoted.get(resource)?.type === PATCH_BASELINE)
    );
  }

  #map(value: MapValue, given: Reads, holder: Reference | undefined): string {
    const reads = given.map((read) => (read.steps[0]?.is === 'splat' ? rest(read) : read));
    const ofAll = reads.filter(({ steps: [step], isWhole }) => (step ? step.is !== 'name' : isWhole));
    if (ofAll.length > 0 && holder?.attribute === '') {
      throw obstacle(ofAll, 'uses it as a whole', 'Refer to the attributes that are needed there.');
    }
    const byName = new Map<string, LocatedRead[]>();
    for (const name of ofAll.length > 0 ? value.entries.keys() : []) byName.set(name, ofAll.map(rest));
    for (const read of reads) {
      const [step] = read.steps;
      if (step?.is === 'name') addTo(byName, step.name, rest(read));
    }

    const entries = [...byName].flatMap(([name, inner]) => {
      const entry = entryOf(value, name);
      return entry ? [[name, this.of(entry, inner, holder), entry] as const] : [];
    });
    const text = object(entries.map(([name, literal]) => [name, literal]));
    if (!ofAll.some(isWholeRead) || !(holder || value.collection)) return text;
    if (holder && entries.some(([, , entry]) => entry.is !== 'string')) throw ofUnknownType(ofAll);
    return `tomap(${text})`;
  }

  #list(value: ListValue, reads: Reads, holder: Reference | undefined, isAttribute: boolean): string {
    const needsType = reads.filter((read) => isWholeRead(read) || read.steps[0]?.is === 'keyed');
    const isTyped = holder !== undefined && needsType.length > 0;
    const collection = isTyped ? isAttribute && this.#collectionOf(holder) : (value.collection ?? (holder && 'list'));
    if (isTyped && !collection) throw ofUnknownType(needsType);

    // The items of a set are its keys.
    const inner = reads.map((read) => (collection === 'set' ? { ...read, steps: [], isWhole: true } : rest(read)));
    const text = tuple(value.items.map((item) => this.of(item, inner, holder)));
    return collection ? `to${collection}(${isTyped && text === '[]' ? 'compact([])' : text})` : text;
  }

  #collectionOf({ resource, attribute }: Reference): Collection | undefined {
    const type = this.promoted.get(resource)?.type ?? '';
    collections ??= readPackageJson('data/terraform-collections.json');
    return (['list', 'set'] as const).find((one) => own(collections?.[one], type)?.split(' ').includes(attribute));
  }
}

function isWholeRead({ steps, isWhole }: LocatedRead): boolean {
  return isWhole && steps.length === 0;
}

function rest(read: LocatedRead): LocatedRead {
  return { ...read, steps: read.steps.slice(1) };
}

function ofUnknownType(reads: Reads): Obstacle {
  return obstacle(reads, 'reads a collection of it whose type is not known', 'Read that from a data source first.');
}

function obstacle([read]: Reads, problem: string, remedy: string): Obstacle {
  return new Obstacle(`${read ? formatSpan(read.at) : 'The code'} stays, and ${problem}. ${remedy}`);
}
