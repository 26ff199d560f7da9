import type { Kind } from '../../mapping/kind.js';
import { groupBy } from '../../model/collections.js';
import { agree } from '../../model/environment.js';
import { type EarlierObject, identityOf } from '../earlier.js';
import type { FactBook } from './facts.js';
import type { Subject } from './subject.js';

/** Which subjects are objects of earlier runs. Both maps are by resource id. */
export interface Recall {
  readonly earlier: ReadonlyMap<string, EarlierObject>;
  /** The subjects whose AWS resource belongs to an earlier object that is not theirs, and to its subject if it has one. */
  readonly rivals: ReadonlyMap<string, { readonly object: EarlierObject; readonly subject: Subject | undefined }>;
}

/**
 * The subjects of `declared` that `identified` knows less of than an earlier run did, with what that run knew. Nothing
 * is remembered against the source's word, nor for a resource that had left the source and may have been made anew.
 */
export function withRemembered(declared: FactBook, identified: FactBook, objects: readonly EarlierObject[]): Subject[] {
  return objects.flatMap((object) => {
    const id = object.resourceId ?? '';
    const [before, subject] = [declared.subjects.get(id), identified.subjects.get(id)];
    if (!before || !subject || !object.isPermanent || object.isKept || !mayBe(subject, object, identified)) return [];

    const { account, region } = object;
    const lacksKey = identified.key(subject) === undefined;
    const lacks = (part: 'account' | 'region'): boolean =>
      object[part] !== undefined && identified.text(subject, part) === undefined;
    if (!lacksKey && !lacks('account') && !lacks('region')) return [];
    const given = lacksKey ? new Map([...object.facts, ...before.given]) : before.given;
    return { ...before, given, remembered: { account, region, key: lacksKey } };
  });
}

/**
 * An object is known by what it is in AWS. Its address decides only between equals, and where that is not known.
 * `codeless` has the ids of the deployments that were read without code.
 */
export function recall(
  book: FactBook,
  objects: readonly EarlierObject[],
  kinds: readonly Kind[],
  codeless: ReadonlySet<string>,
): Recall {
  const earlier = new Map<string, EarlierObject>();
  const rivals = new Map<string, { object: EarlierObject; subject: Subject | undefined }>();
  if (objects.length === 0) return { earlier, rivals };

  const holders = new Map<EarlierObject, Subject>();
  function pair(choose: (subject: Subject) => EarlierObject | undefined): void {
    for (const subject of book.subjects.values()) {
      const object = earlier.has(subject.resource.id) ? undefined : choose(subject);
      if (!object) continue;
      earlier.set(subject.resource.id, object);
      holders.set(object, subject);
    }
  }

  const kindsById = new Map(kinds.map((kind) => [kind.id, kind]));
  const byAddress = groupBy(objects, ({ resourceId }) => resourceId);
  const byIdentity = groupBy(objects, ({ kind, facts }) => {
    const declaration = kindsById.get(kind);
    return declaration && identityOf(declaration, facts);
  });
  byIdentity.delete(undefined);
  const isFree = (object: EarlierObject): boolean => !holders.has(object);
  const atAddress = ({ resource, kind }: Subject): EarlierObject[] =>
    (byAddress.get(resource.id) ?? []).filter((object) => object.kind === kind.id && isFree(object));
  const inAws = (subject: Subject): EarlierObject[] =>
    (byIdentity.get(identityOf(subject.kind, book.known(subject, subject.kind.identity.key))) ?? []).filter((object) =>
      sharesHome(subject, object, book),
    );
  const exists = ({ resource }: Subject): boolean => resource.exists.is !== 'unknown';

  pair((subject) => inAws(subject).find((object) => object.resourceId === subject.resource.id));
  const mayTake = (subject: Subject, object: EarlierObject): boolean =>
    object.mayMove && isFree(object) && !(codeless.has(subject.resource.deployment) && hasOtherSource(object, subject));
  pair((subject) => (exists(subject) ? inAws(subject).find((object) => mayTake(subject, object)) : undefined));
  for (const subject of book.subjects.values()) {
    // An object's own subject may know an account or region that the record did not.
    const isRival = (object: EarlierObject): boolean => {
      const holder = holders.get(object);
      const home = holder && { account: book.text(holder, 'account'), region: book.text(holder, 'region') };
      return !home || sharesHome(subject, home, book);
    };
    const object = earlier.has(subject.resource.id) || !exists(subject) ? undefined : inAws(subject).find(isRival);
    if (object) rivals.set(subject.resource.id, { object, subject: holders.get(object) });
  }
  pair((subject) => atAddress(subject).find((object) => !object.isPermanent && mayBe(subject, object, book)));
  pair((subject) => atAddress(subject).find(({ isReplaceable }) => isReplaceable));
  return { earlier, rivals };
}

/** Code, a state or a stack says who must let go of a resource and who else writes it, which a tag would lose. */
function hasOtherSource({ hasSource, whereabouts: { source, stack } }: EarlierObject, { resource }: Subject): boolean {
  const { file } = resource.at;
  return hasSource && source.file !== file && (stack === undefined || stack !== resource.selected?.stack);
}

/** Nothing that is known of both tells them apart. Where both have a whole key, only that counts. */
function mayBe(subject: Subject, object: EarlierObject, book: FactBook): boolean {
  const { kind } = subject;
  if (kind.id !== object.kind || !sharesHome(subject, object, book)) return false;
  const key = identityOf(kind, object.facts) === undefined ? undefined : book.key(subject);
  return [...(key ?? book.known(subject))].every(([fact, text]) => agree(text, object.facts.get(fact)));
}

function sharesHome(
  subject: Subject,
  { account, region }: Pick<EarlierObject, 'account' | 'region'>,
  book: FactBook,
): boolean {
  const isInRegion = subject.kind.foundInAnyRegion || agree(book.text(subject, 'region'), region);
  return isInRegion && agree(book.text(subject, 'account'), account);
}
