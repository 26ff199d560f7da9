import { isOpaqueType, isServiceType, onlyMentions } from '../../mapping/dialects.js';
import type { Pointer } from '../../mapping/doubt.js';
import { isEmpty } from '../../mapping/input.js';
import { addTo, groupBy, remembered } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import { referencesIn } from '../../model/references.js';
import type { Value } from '../../model/value.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';

/** One place at which a resource names another. `path` is the attribute's. */
interface Naming {
  readonly by: Resource;
  readonly path: string;
}

/** By a resource's id, or by the text of a name, an id or an ARN. */
type Index = Map<string, Naming[]>;

/** The key of the values that are unknown, and so might name anything. */
const ANYTHING = '';
const NAMING_FACTS = ['name', 'id', 'keyID', 'arn', 'url', 'uri', 'domainName', 'regionalDomainName'];
/** An ARN, a URL, a host or a generated id. A bare name may well be something else's too. */
const UNMISTAKABLE = /^arn:|\.amazonaws\.|-[0-9a-f]{8,}$/;
const LONGEST_NAME = 2048;

/** Finds the resources that name a subject, by reference or by value, in the source or in state. */
export class Namers {
  readonly #ofType: ReadonlyMap<string, readonly Resource[]>;
  #unmapped: Index | undefined;

  constructor(private readonly survey: Survey) {
    this.#ofType = groupBy(survey.book.resources.values(), ({ type }) => type);
  }

  namerAt(pointers: readonly Pointer[], subject: Subject): Resource | undefined {
    const index = this.#indexAt(pointers);
    if (index.size === 0) return undefined;
    const keys = [subject.resource.id, ...this.#namesOf(subject), ANYTHING];
    return keys.map((key) => index.get(key)?.[0]?.by).find(Boolean);
  }

  isNamedAt(pointers: readonly Pointer[], value: Value): boolean {
    return keysOf(value).some((key) => this.#indexAt(pointers).has(key));
  }

  /** A resource that no Kind knows of, and that names this one in a way that may change it. */
  skippedChangerOf(subject: Subject): Resource | undefined {
    const { kind, resource } = subject;
    this.#unmapped ??= this.#indexUnmapped();
    const index = this.#unmapped;
    if (index.size === 0) return undefined;

    const noun = /[A-Z][a-z]*$/.exec(kind.name)?.[0].toLowerCase() ?? '';
    const isMeant = (name: string, { path }: Naming): boolean =>
      UNMISTAKABLE.test(name) || path.toLowerCase().includes(noun);
    const byValue = this.#namesOf(subject).flatMap(
      (name) => index.get(name)?.filter((one) => isMeant(name, one)) ?? [],
    );
    const mayChange = ({ by: { type } }: Naming): boolean =>
      isOpaqueType(type) || (kind.changedOnlyBy?.test(type) ?? true);
    return (index.get(resource.id)?.find(mayChange) ?? byValue.find(mayChange))?.by;
  }

  #namesOf(subject: Subject): string[] {
    const facts = NAMING_FACTS.filter((fact) => Object.hasOwn(subject.kind.facts, fact));
    return [...this.survey.book.known(subject, facts).values()];
  }

  readonly #indexAt = remembered((pointers: readonly Pointer[]): Index => {
    const index: Index = new Map();
    for (const { type, attribute: path, ifSet } of pointers) {
      for (const by of this.#ofType.get(type) ?? []) {
        const valuesAt = (at: string): Value[] => [by.attributes, by.deployed].flatMap((layer) => leavesAt(layer, at));
        if (ifSet !== undefined && valuesAt(ifSet).length === 0) continue;
        const values = valuesAt(path).map(this.survey.book.resolve);
        const keys = new Set(values.flatMap(keysOf));
        for (const key of keys.size === 0 && values.length > 0 ? [ANYTHING] : keys) addTo(index, key, { by, path });
      }
    }
    return index;
  });

  #indexUnmapped(): Index {
    const { book, registry } = this.survey;
    const index: Index = new Map();
    for (const by of book.resources.values()) {
      const { pairing, folds, embeddings, leftAlone } = registry.useOf(by);
      if (pairing || leftAlone || folds.length > 0 || embeddings.length > 0) continue;
      if (!isServiceType(by.type) && !isOpaqueType(by.type)) continue;

      // A script is told of its target by no more than the order.
      for (const id of isOpaqueType(by.type) ? by.dependsOn : []) addTo(index, id, { by, path: '' });
      for (const [name, value] of [by.attributes, by.deployed].flatMap((layer) => [...(layer?.entries ?? [])])) {
        if (onlyMentions(name)) continue;
        for (const [path, leaf] of leavesOf(value, name)) {
          for (const key of keysOf(leaf)) addTo(index, key, { by, path });
        }
      }
    }
    return index;
  }
}

/** The resources that a value refers to, and its text up to each `/`, `:` or `@`, as an image's URI has its repository's. */
function keysOf(value: Value): string[] {
  const keys = [...referencesIn([value])];
  if (value.is !== 'string' || value.value.length > LONGEST_NAME || /\s/.test(value.value)) return keys;
  const text = value.value.replace(/^s3:\/\//, 'arn:aws:s3:::');
  return [...keys, ...Array.from(text.matchAll(/(?<=[^/:@])([/:@]|$)/g), ({ index }) => text.slice(0, index))];
}

function* leavesOf(value: Value, path: string): Generator<[string, Value]> {
  if (value.is === 'list') for (const item of value.items) yield* leavesOf(item, path);
  else if (value.is === 'map') for (const [key, child] of value.entries) yield* leavesOf(child, `${path}.${key}`);
  else yield [path, value];
}

/** What is set at a dotted path, through the lists on the way. */
function leavesAt(root: Value | undefined, path: string): Value[] {
  const items = (value: Value | undefined): readonly Value[] =>
    value?.is === 'list' ? value.items : value ? [value] : [];
  const step = (values: readonly Value[], key: string): Value[] =>
    values.flatMap((value) => items(value.is === 'map' ? value.entries.get(key) : undefined));
  return path
    .split('.')
    .reduce(step, [...items(root)])
    .filter((value) => !isEmpty(value));
}
