import { entriesOf, itemsOf } from '../../mapping/combine.js';
import { printableText, type Value } from '../../model/value.js';
import type { FactBook } from './facts.js';
import { type Candidate, meets } from './listing.js';
import { hasFact } from './match.js';
import type { Subject } from './subject.js';

/** What one subject's live spec says of another's fact, as a NAT gateway names its address. */
export interface Hint {
  readonly resourceId: string;
  readonly fact: string;
  readonly text: string;
}

/** Walks the declared and the live spec side by side, as far as their places certainly correspond. */
export function hintsIn(declared: Value, live: Value | undefined, book: FactBook): Hint[] {
  const behind = declared.is === 'unknown' && declared.refersTo && book.factBehind(declared.refersTo);
  const text = printableText(live);
  if (behind && text !== undefined) return [{ resourceId: behind.subject.resource.id, fact: behind.fact, text }];

  const [ours, theirs] = [itemsOf(declared), itemsOf(live)];
  if (ours[0] && ours.length === 1 && theirs.length === 1) return hintsIn(ours[0], theirs[0], book);
  const members = live?.is === 'map' ? live.entries : undefined;
  return entriesOf(declared).flatMap(([key, child]) => hintsIn(child, members?.get(key), book));
}

/** The candidates that fit the subject's hints; undefined if it has none. Hints that disagree rule out every one. */
export function followHints(
  { resource }: Subject,
  candidates: readonly Candidate[],
  hints: ReadonlyMap<string, readonly Hint[]>,
): readonly Candidate[] | undefined {
  const own = hints.get(resource.id);
  if (!own) return undefined;
  const texts = new Map<string, string>();
  for (const { fact, text } of own) texts.set(fact, (texts.get(fact) ?? text) === text ? text : '');

  // AWS may report an id where the source gave an ARN, as it does for an alias's key.
  const isWholeKey = ({ key }: Candidate, text: string): boolean => key.size === 1 && [...key.values()].includes(text);
  return candidates.filter((one) =>
    [...texts].every(([fact, text]) => meets(one, hasFact(fact, text)) !== false || isWholeKey(one, text)),
  );
}
