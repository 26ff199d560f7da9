import { groupBy } from '../../model/collections.js';
import type { Value } from '../../model/value.js';

/** A resource in AWS that a listing showed. */
export interface Candidate {
  readonly key: ReadonlyMap<string, string>;
  /** Its Kind and key, as one text. */
  readonly claim: string;
  readonly facts: ReadonlyMap<string, string>;
  /** Undefined if discovery did not read it. */
  readonly spec: Value | undefined;
  /** Every tag, AWS's own included. */
  readonly tags: ReadonlyMap<string, string>;
  readonly hasAllTags: boolean;
}

/** Undefined when what would decide it was not read. That rules nothing out, or another candidate would look unique. */
type Test = (candidate: Candidate) => boolean | undefined;

/** Null if a candidate has none, and undefined if that was not read. */
export type Text = string | null | undefined;

/** A test for one exact text, which an index can answer. */
export interface Equality {
  /** The same for all equalities that look at the same thing: `tag Name`. */
  readonly about: string;
  readonly wanted: string;
  textIn(candidate: Candidate): Text;
}

export type Criterion = Test | Equality;

export interface Sifted {
  readonly candidates: readonly Candidate[];
  /** Those among them that could not be held against all that is known. */
  readonly doubtful: ReadonlySet<Candidate>;
}

/** What the candidates have for the equalities about one thing. */
interface Index {
  readonly textOf: ReadonlyMap<Candidate, Text>;
  readonly byText: ReadonlyMap<Text, readonly Candidate[]>;
}

/** The resources of one Kind in one place. Thousands of subjects may each be looked for among them. */
export class Listing {
  readonly #indexes = new Map<string, Index>();

  constructor(readonly candidates: readonly Candidate[]) {}

  /** The candidates that no criterion rules out. */
  sift(criteria: readonly Criterion[]): Sifted {
    const tests = criteria.map((criterion) => this.#testOf(criterion));
    const candidates = this.#shortlist(criteria).filter((one) => tests.every((test) => test(one) !== false));
    const doubtful = candidates.filter((one) => !one.spec || tests.some((test) => test(one) === undefined));
    return { candidates, doubtful: new Set(doubtful) };
  }

  /** Those that the most telling equality leaves. */
  #shortlist(criteria: readonly Criterion[]): readonly Candidate[] {
    let shortest = this.candidates;
    for (const equality of criteria.filter((criterion) => typeof criterion !== 'function')) {
      const { byText } = this.#indexFor(equality);
      const equal = byText.get(equality.wanted) ?? [];
      const unread = byText.get(undefined) ?? [];
      if (equal.length + unread.length < shortest.length) shortest = [...equal, ...unread];
    }
    return shortest;
  }

  #testOf(criterion: Criterion): Test {
    if (typeof criterion === 'function') return criterion;
    const { textOf } = this.#indexFor(criterion);
    return (candidate) => isWanted(textOf.get(candidate), criterion);
  }

  #indexFor({ about, textIn }: Equality): Index {
    let index = this.#indexes.get(about);
    if (!index) {
      const textOf = new Map(this.candidates.map((candidate) => [candidate, textIn(candidate)]));
      index = { textOf, byText: groupBy(this.candidates, (candidate) => textOf.get(candidate)) };
      this.#indexes.set(about, index);
    }
    return index;
  }
}

export function meets(candidate: Candidate, equality: Equality): boolean | undefined {
  return isWanted(equality.textIn(candidate), equality);
}

function isWanted(text: Text, { wanted }: Equality): boolean | undefined {
  return text === undefined ? undefined : text === wanted;
}
