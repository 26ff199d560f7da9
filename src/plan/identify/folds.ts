import { itemsOf, valueAt } from '../../mapping/combine.js';
import { Input, isEmpty, Undecided } from '../../mapping/input.js';
import type { Fold, Kind } from '../../mapping/kind.js';
import { Mapper } from '../../mapping/mapper.js';
import { addTo } from '../../model/collections.js';
import { agree } from '../../model/environment.js';
import type { Resource } from '../../model/estate.js';
import { mapValue, printableText, type Value } from '../../model/value.js';
import type { Faults } from '../faults.js';
import type { FactBook } from './facts.js';
import type { Registry } from './registry.js';
import type { Child, Subject } from './subject.js';

interface Claim extends Child {
  readonly kind: Kind;
  /** How the child names one parent. */
  readonly parent: Value;
}

/** Gives children to their parents, across modules, stacks and roots. */
export class Folder {
  readonly parentsOf = new Map<string, Subject[]>();
  /** The children whose parent cannot be told, with the reason. */
  readonly undecided = new Map<string, string>();
  #waiting: Claim[] = [];

  constructor(
    private readonly subjects: ReadonlyMap<string, Subject>,
    private readonly resources: ReadonlyMap<string, Resource>,
    private readonly book: FactBook,
    private readonly faults: Faults,
  ) {}

  /** Comes before identification, which may need a child's attributes. */
  foldByReference(registry: Registry): void {
    for (const resource of this.resources.values()) {
      for (const { kind, fold } of registry.useOf(resource).folds) {
        for (const parent of this.faults.contain(resource, () => namedParents(resource, fold)) ?? []) {
          const target = this.#targetOf(parent);
          if (target?.kind === kind) this.#attach(target, { resource, fold });
          // One part of a key may well be another resource's id, as an access entry's principal is a role's ARN.
          else if (!target || fold.within) this.#waiting.push({ resource, fold, kind, parent });
        }
      }
    }
  }

  /** Comes after identification, since a literal id can only be matched to a parent whose own is known. */
  foldByValue(straysOf: (kind: Kind) => Child[]): void {
    const indexes = new Map<Kind, Map<string, Subject[]>>();
    for (const claim of this.#waiting) {
      const parent = this.book.resolve(claim.parent);
      const text = printableText(parent);
      const index = indexes.get(claim.kind) ?? this.#indexByFact(claim.kind);
      indexes.set(claim.kind, index);

      const named = text === undefined ? undefined : this.#within(claim, index.get(text) ?? []);
      const possible = (named ?? []).filter((subject) => this.#belongs(claim, subject) !== false);
      const matches = closest(possible, claim.resource);
      const [only] = matches;
      // A wrong guess does no harm to a parent that is not identified, since it is never applied.
      if (only && matches.length === 1 && (this.#belongs(claim, only) || !this.book.key(only))) {
        this.#attach(only, claim);
      } else if (matches.length > 0 || !named) {
        const why = parent.is === 'unknown' ? parent.why.message : 'several resources have that name, or it is secret';
        this.undecided.set(claim.resource.id, why);
        straysOf(claim.kind).push(claim);
      }
    }
    this.#waiting = [];
  }

  /** The parents that also agree with the child on the other part of their key; undefined if that cannot be told. */
  #within({ resource, fold: { within } }: Claim, parents: readonly Subject[]): readonly Subject[] | undefined {
    if (!within || parents.length === 0) return parents;
    const stated = [resource.deployed, resource.attributes].flatMap((layer) => valueAt(layer, within.attribute) ?? []);
    const wanted = stated.map((value) => printableText(this.book.resolve(value))).find((text) => text !== undefined);
    if (wanted === undefined) return undefined;
    return parents.filter((parent) => this.book.text(parent, within.fact) === wanted);
  }

  /** Undefined if it cannot be told. */
  #belongs({ resource, fold }: Child, parent: Subject): boolean | undefined {
    if (!fold.belongsTo) return true;
    const mapper = new Mapper(parent.kind.crd.spec, this.book.host(parent, 'source', resource));
    return this.faults.contain(resource, () => {
      try {
        return fold.belongsTo?.(mapper.root(resource.attributes ?? resource.deployed ?? mapValue()), mapper.context);
      } catch (error) {
        if (error instanceof Undecided) return undefined;
        throw error;
      }
    });
  }

  /** Follows a reference, through other children if need be: `bucket = aws_s3_bucket_policy.site.bucket`. */
  #targetOf(value: Value | undefined, hopsLeft = 8): Subject | undefined {
    const reference = value?.refersTo;
    if (!reference || hopsLeft === 0) return undefined;
    const behind = this.book.factBehind(reference);
    if (behind) return behind.subject.kind.facts[behind.fact]?.ofAnother ? undefined : behind.subject;
    const declared = valueAt(this.resources.get(reference.resource)?.attributes, reference.attribute);
    return this.#targetOf(declared, hopsLeft - 1);
  }

  #attach(parent: Subject, { resource, fold }: Child): void {
    if (this.parentsOf.get(resource.id)?.includes(parent)) return;
    addTo(this.parentsOf, resource.id, parent);
    parent.children.push({ resource, fold });
  }

  #indexByFact(kind: Kind): Map<string, Subject[]> {
    const index = new Map<string, Subject[]>();
    const ownFacts = Object.keys(kind.facts).filter((name) => !kind.facts[name]?.ofAnother);
    for (const subject of this.subjects.values()) {
      if (subject.kind !== kind) continue;
      for (const text of new Set(this.book.known(subject, ownFacts).values())) addTo(index, text, subject);
    }
    return index;
  }
}

function namedParents({ attributes, deployed }: Resource, fold: Fold): Value[] {
  if (fold.when && !concerns(fold.when, attributes ?? deployed)) return [];
  const via = fold.orVia !== undefined && isEmpty(valueAt(attributes ?? deployed, fold.via)) ? fold.orVia : fold.via;
  const declared = valueAt(attributes, via);
  const isUsable = declared && (declared.is !== 'unknown' || declared.refersTo);
  const named = isUsable ? declared : (valueAt(deployed, via) ?? declared);
  if (!named || isEmpty(named)) return [];
  return named.is === 'list' ? itemsOf(named) : [named];
}

function concerns(when: NonNullable<Fold['when']>, attributes: Value | undefined): boolean {
  try {
    return when(new Input(attributes, '', { reads: [], resolve: (value) => value }));
  } catch (error) {
    if (error instanceof Undecided) return true;
    throw error;
  }
}

/** Two environments may use the same name: a parent must be in the child's account and region, and best in its root. */
function closest(parents: readonly Subject[], child: Resource): readonly Subject[] {
  const mayShare = ({ resource }: Subject, part: 'region' | 'account'): boolean =>
    agree(printableText(resource.environment[part]), printableText(child.environment[part]));
  const possible = parents.filter(
    (parent) => mayShare(parent, 'account') && (parent.kind.foundInAnyRegion || mayShare(parent, 'region')),
  );
  const sameRoot = possible.filter((parent) => parent.resource.deployment === child.deployment);
  return sameRoot.length > 0 ? sameRoot : possible;
}
