import { itemsOf, valueAt } from '../../mapping/combine.js';
import { Input, isEmpty, Undecided } from '../../mapping/input.js';
import { type Fold, type Kind, type Parent, parentOf } from '../../mapping/kind.js';
import { Mapper } from '../../mapping/mapper.js';
import { addTo, remembered } from '../../model/collections.js';
import { agree } from '../../model/environment.js';
import type { Resource } from '../../model/estate.js';
import { mapValue, printableText, type Value } from '../../model/value.js';
import type { Failures } from '../failures.js';
import type { FactBook } from './facts.js';
import type { Registry } from './registry.js';
import type { Subject } from './subject.js';

/** A resource whose attributes belong in another's spec. */
export interface Child {
  readonly resource: Resource;
  readonly fold: Fold;
}

interface Placed extends Child {
  readonly parentId: string;
}

/** A child that has not been given to a parent. */
interface Claim extends Child {
  readonly kind: Kind;
  /** How the child names one parent. */
  readonly parent: Value;
  /** The subject in another account or region whose name it borrows. */
  readonly lender?: Subject;
}

/** A child whose parent cannot be told, and so might be any subject of the Kind. */
interface Unplaced extends Claim {
  readonly why: string;
}

/** Which children belong to which parents, across modules, stacks and deployments. */
export class Folds {
  readonly #parentIds = new Map<string, string[]>();
  readonly #children = new Map<string, Child[]>();
  readonly #whyUnplaced: ReadonlyMap<string, string>;

  constructor(
    readonly placed: readonly Placed[],
    private readonly unplaced: readonly Unplaced[] = [],
  ) {
    for (const child of placed) {
      if (this.parentIdsOf(child.resource).includes(child.parentId)) continue;
      addTo(this.#parentIds, child.resource.id, child.parentId);
      addTo(this.#children, child.parentId, child);
    }
    this.#whyUnplaced = new Map(unplaced.map(({ resource, why }) => [resource.id, why]));
  }

  childrenOf({ resource }: Subject): readonly Child[] {
    return this.#children.get(resource.id) ?? [];
  }

  parentIdsOf({ id }: Resource): readonly string[] {
    return this.#parentIds.get(id) ?? [];
  }

  unplacedOf(kind: Kind): readonly Child[] {
    return this.unplaced.filter((child) => child.kind === kind);
  }

  /** Those of `unplacedOf` that let others change something. */
  readonly unplacedIgnoringChanges = remembered((kind: Kind): readonly Child[] =>
    this.unplacedOf(kind).filter(({ resource }) => resource.ignoredChanges.length > 0),
  );

  whyUnplaced({ id }: Resource): string | undefined {
    return this.#whyUnplaced.get(id);
  }
}

/** Comes before discovery is matched, which may need a child's attributes. Children that name no reference wait. */
export function foldByReference(
  book: FactBook,
  registry: Registry,
  failures: Failures,
): { folds: Folds; waiting: readonly Claim[] } {
  const placed: Placed[] = [];
  const waiting: Claim[] = [];
  for (const resource of book.resources.values()) {
    for (const { kind, fold } of registry.useOf(resource).folds) {
      for (const parent of failures.contain(resource, () => namedParents(resource, fold)) ?? []) {
        const target = targetOf(parent, book);
        if (target?.subject.kind !== kind) {
          // One part of a key may well be another resource's id, as an access entry's principal is a role's ARN.
          if (!target || parentOf(fold).restOfKey) waiting.push({ resource, fold, kind, parent });
        } else if (target.fact === 'name' && !mayBeTogether(target.subject, resource)) {
          // Unlike an id or ARN, a name means whatever has it where the child is.
          waiting.push({ resource, fold, kind, parent, lender: target.subject });
        } else placed.push({ resource, fold, parentId: target.subject.resource.id });
      }
    }
  }
  return { folds: new Folds(placed), waiting };
}

/** Comes after discovery is matched, since a literal id can only be matched to a parent whose own is known. */
export function foldByValue(folds: Folds, waiting: readonly Claim[], book: FactBook, failures: Failures): Folds {
  const placed = [...folds.placed];
  const unplaced: Unplaced[] = [];
  const indexOf = remembered((kind: Kind) => indexByFact(kind, book));
  for (const claim of waiting) {
    const parent = book.resolve(claim.parent);
    const text = printableText(parent);
    const belongs = (subject: Subject): boolean | undefined =>
      failures.contain(claim.resource, () => belongsTo(claim, subject, book));

    const named = text === undefined ? undefined : withSameKey(claim, indexOf(claim.kind).get(text) ?? [], book);
    const possible = (named ?? []).filter((subject) => belongs(subject) !== false);
    const matches = closest(possible, claim.resource);
    const [only] = matches;
    // A wrong guess does no harm to a parent that is not identified, since it is never applied.
    if (only && matches.length === 1 && (belongs(only) || !book.key(only))) {
      placed.push({ ...claim, parentId: only.resource.id });
    } else if (!only && claim.lender?.resource.deployment === claim.resource.deployment) {
      // With no namesake, the likelier fault is in the child's place, which a flag may have given.
      placed.push({ ...claim, parentId: claim.lender.resource.id });
    } else if (!only && claim.lender) {
      unplaced.push({ ...claim, why: `it names ${claim.lender.resource.id}, which is in another account or region` });
    } else if (matches.length > 0 || !named) {
      const why = parent.is === 'unknown' ? parent.why.message : 'several resources have that name, or it is secret';
      unplaced.push({ ...claim, why });
    }
  }
  return new Folds(placed, unplaced);
}

/** The parents that also agree with the child on the other part of their key; undefined if that cannot be told. */
function withSameKey(
  { resource, fold }: Child,
  parents: readonly Subject[],
  book: FactBook,
): readonly Subject[] | undefined {
  const { restOfKey } = parentOf(fold);
  if (!restOfKey || parents.length === 0) return parents;
  const { attribute, fact } = restOfKey;
  const stated = [resource.deployed, resource.attributes].flatMap((layer) => valueAt(layer, attribute) ?? []);
  const wanted = stated.map((value) => printableText(book.resolve(value))).find((text) => text !== undefined);
  return wanted === undefined ? undefined : parents.filter((parent) => book.text(parent, fact) === wanted);
}

/** Undefined if it cannot be told. */
function belongsTo({ resource, fold }: Child, parent: Subject, book: FactBook): boolean | undefined {
  const { matches } = parentOf(fold);
  if (!matches) return true;
  const mapper = new Mapper(parent.kind.crd.spec, book.host(parent, 'source', resource));
  try {
    return matches(mapper.root(resource.attributes ?? resource.deployed ?? mapValue()), mapper.context);
  } catch (error) {
    if (error instanceof Undecided) return undefined;
    throw error;
  }
}

/** Follows a reference, through other children if need be, as one to a bucket policy's `bucket` leads to the bucket. */
function targetOf(value: Value | undefined, book: FactBook, hopsLeft = 8): ReturnType<FactBook['factBehind']> {
  const reference = value?.refersTo;
  if (!reference || hopsLeft === 0) return undefined;
  const behind = book.factBehind(reference);
  if (behind) return behind.subject.kind.facts[behind.fact]?.ofAnother ? undefined : behind;
  const declared = valueAt(book.resources.get(reference.resource)?.attributes, reference.attribute);
  return targetOf(declared, book, hopsLeft - 1);
}

function indexByFact(kind: Kind, book: FactBook): Map<string, Subject[]> {
  const index = new Map<string, Subject[]>();
  const ownFacts = Object.keys(kind.facts).filter((name) => !kind.facts[name]?.ofAnother);
  for (const subject of book.subjects.values()) {
    if (subject.kind !== kind) continue;
    for (const text of new Set(book.known(subject, ownFacts).values())) addTo(index, text, subject);
  }
  return index;
}

function namedParents({ attributes, deployed }: Resource, fold: Fold): Value[] {
  const { namedBy, when } = parentOf(fold);
  if (when && !concerns(when, attributes ?? deployed)) return [];
  const isSet = (attribute: string): boolean => !isEmpty(valueAt(attributes ?? deployed, attribute));
  // Where the source sets none, state may still hold the last.
  const attribute = namedBy.find(isSet) ?? namedBy.at(-1) ?? namedBy[0];
  const declared = valueAt(attributes, attribute);
  const isUsable = declared && (declared.is !== 'unknown' || declared.refersTo);
  const named = isUsable ? declared : (valueAt(deployed, attribute) ?? declared);
  if (!named || isEmpty(named)) return [];
  return named.is === 'list' ? itemsOf(named) : [named];
}

function concerns(when: NonNullable<Parent['when']>, attributes: Value | undefined): boolean {
  try {
    return when(new Input(attributes, '', { reads: [], resolve: (value) => value }));
  } catch (error) {
    if (error instanceof Undecided) return true;
    throw error;
  }
}

/** Two environments may use the same name: a parent must be in the child's account and region, and best in its deployment. */
function closest(parents: readonly Subject[], child: Resource): readonly Subject[] {
  const possible = parents.filter((parent) => mayBeTogether(parent, child));
  const nearest = possible.filter((parent) => parent.resource.deployment === child.deployment);
  return nearest.length > 0 ? nearest : possible;
}

function mayBeTogether({ resource, kind }: Subject, child: Resource): boolean {
  const mayShare = (part: 'region' | 'account'): boolean =>
    agree(printableText(resource.environment[part]), printableText(child.environment[part]));
  return mayShare('account') && (kind.foundInAnyRegion || mayShare('region'));
}
