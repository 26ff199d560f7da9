import { isOpaqueType, isServiceType, onlyMentions } from '../../mapping/dialects.js';
import { addTo } from '../../model/collections.js';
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

const NAMING_FACTS = ['name', 'id', 'keyID', 'arn', 'url', 'uri'];
/** An ARN, a URL, a host or a generated id. A bare name may well be something else's too. */
const UNMISTAKABLE = /^arn:|\.amazonaws\.|-[0-9a-f]{8,}$/;
const LONGEST_NAME = 2048;

/** The resources that no Kind knows of, by what they name: by reference or by value, in the source or in state. */
export class SkippedChangers {
  #index: Index | undefined;

  constructor(private readonly survey: Survey) {}

  /** One that names the subject, and may change it. */
  of(subject: Subject): Resource | undefined {
    const { kind, resource } = subject;
    this.#index ??= indexUnmapped(this.survey);
    const index = this.#index;
    if (index.size === 0) return undefined;

    const noun = /[A-Z][a-z]*$/.exec(kind.name)?.[0].toLowerCase() ?? '';
    const facts = NAMING_FACTS.filter((fact) => Object.hasOwn(kind.facts, fact));
    const byValue = [...this.survey.book.known(subject, facts).values()].flatMap((name) =>
      (index.get(name) ?? []).filter(({ path }) => UNMISTAKABLE.test(name) || path.toLowerCase().includes(noun)),
    );
    const mayChange = ({ by: { type } }: Naming): boolean =>
      isOpaqueType(type) || (kind.changedOnlyBy?.test(type) ?? true);
    return (index.get(resource.id)?.find(mayChange) ?? byValue.find(mayChange))?.by;
  }
}

function indexUnmapped({ book, registry }: Survey): Index {
  const index: Index = new Map();
  for (const by of book.resources.values()) {
    const { pairing, folds, embeddings, leftAlone } = registry.useOf(by);
    if (pairing || leftAlone || folds.length > 0 || embeddings.length > 0) continue;
    if (!isServiceType(by.type) && !isOpaqueType(by.type)) continue;

    // A script's attributes need not name what it works on.
    for (const id of isOpaqueType(by.type) ? by.dependsOn : []) addTo(index, id, { by, path: '' });
    for (const [name, value] of [by.attributes, by.deployed].flatMap((layer) => [...(layer?.entries ?? [])])) {
      for (const [path, leaf] of onlyMentions(name) ? [] : leavesOf(value, name)) {
        for (const key of keysOf(leaf)) addTo(index, key, { by, path });
      }
    }
  }
  return index;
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
