import { entriesOf, itemsOf } from '../../mapping/combine.js';
import type { Link } from '../../mapping/writer.js';
import { addTo, groupBy, remembered } from '../../model/collections.js';
import { agree } from '../../model/environment.js';
import type { Resource } from '../../model/estate.js';
import { referencesIn } from '../../model/references.js';
import { printableText, type Value } from '../../model/value.js';
import type { FactBook } from '../identify/facts.js';
import type { Subject } from '../identify/subject.js';

/** The resources of one type, by what they name. */
interface Index {
  readonly byReference: Map<string, Resource[]>;
  readonly byText: Map<string, Resource[]>;
  /** By deployment: those that may name anything in it. */
  readonly undecided: Map<string, Resource[]>;
}

/** Finds the resources that name a subject, anywhere in the estate. Each index is built on first use. */
export class Neighbours {
  #byType: ReadonlyMap<string, readonly Resource[]> | undefined;
  readonly #indexOf = remembered((link: Link) => this.#index(link));

  constructor(private readonly book: FactBook) {}

  /** With `other`, a value in the subject's spec, they are the ones that name what it names. */
  of(subject: Subject, link: Link, other?: Value): (readonly [Resource, isCertain: boolean])[] {
    if (this.#ofType(link.type).length === 0) return [];
    const { kind, resource } = subject;
    const { byReference, byText, undecided } = this.#indexOf(link);
    const ownFacts = Object.keys(kind.facts).filter((name) => !kind.facts[name]?.ofAnother);
    const ids = other ? [...referencesIn([other])] : [resource.id];
    const texts = other ? [printableText(other) ?? []].flat() : [...this.book.known(subject, ownFacts).values()];
    const mayShare = (neighbour: Resource, part: 'region' | 'account'): boolean =>
      agree(this.book.text(subject, part), printableText(neighbour.environment[part]));

    const namesakes = texts
      .flatMap((text) => byText.get(text) ?? [])
      .filter((one) => mayShare(one, 'account') && (kind.foundInAnyRegion || mayShare(one, 'region')));
    const referrers = ids.flatMap((id) => byReference.get(id) ?? []);
    const certain = new Set([...referrers, ...namesakes]);
    const all = new Set([...certain, ...(undecided.get(resource.deployment) ?? [])]);
    return Array.from(all, (one) => [one, certain.has(one)]);
  }

  #ofType(type: string): readonly Resource[] {
    this.#byType ??= groupBy([...this.book.resources.values()], (resource) => resource.type);
    return this.#byType.get(type) ?? [];
  }

  #index({ type, attribute, nameIn }: Link): Index {
    const index: Index = { byReference: new Map(), byText: new Map(), undecided: new Map() };
    for (const resource of this.#ofType(type)) {
      const path = attribute?.split('.');
      const declared = path ? valuesAt(resource.attributes, path) : [];
      const stored = path ? valuesAt(resource.deployed, path) : [];
      for (const id of referencesIn(declared)) addTo(index.byReference, id, resource);
      for (const value of [...declared.map(this.book.resolve), ...stored]) {
        const text = printableText(value);
        const name = text && (nameIn ? nameIn.exec(text)?.[0] : text);
        if (name) addTo(index.byText, name, resource);
      }
      const isOpen = declared.some((value) => value.is === 'unknown' && referencesIn([value]).size === 0);
      // A stack's list of resources does not say what any of them names.
      const isUntold = !path || resource.selected !== undefined;
      if (isUntold || (isOpen && stored.length === 0)) addTo(index.undecided, resource.deployment, resource);
    }
    return index;
  }
}

/** What a path leads to, through every item of each list. Below an unknown, that unknown. */
function valuesAt(value: Value | undefined, path: readonly string[]): Value[] {
  if (value === undefined || value.is === 'null') return [];
  if (value.is === 'list') return itemsOf(value).flatMap((item) => valuesAt(item, path));
  if (value.is === 'unknown') return [value];
  const [name, ...rest] = path;
  if (name === undefined)
    return value.is === 'map' ? entriesOf(value).flatMap(([, one]) => valuesAt(one, [])) : [value];
  return value.is === 'map' ? valuesAt(value.entries.get(name), rest) : [];
}
