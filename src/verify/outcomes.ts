/** In the order of their urgency. */
export const OUTCOMES = [
  'created',
  'failed',
  'not-found',
  'differs',
  'not-read',
  'difference-unknown',
  'awaiting-restart',
  'not-applied',
  'no-difference',
  'adopted',
] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** The steps of the runbook that a verification can guard. */
export const STEPS = ['promote', 'merge', 'release', 'delete'] as const;

export type Step = (typeof STEPS)[number];

/** The gate's reasons to hold back an object whose reading shows nothing to write. */
export const REFUSALS = [
  'other-spec',
  'other-resource',
  'unfinished',
  'log-not-whole',
  'stale',
  'drift-not-ignored',
  'unfit-controller',
] as const;

export type Refusal = (typeof REFUSALS)[number];

export interface FieldDifference {
  /** A path in the spec. Its values are never kept. */
  readonly field: string;
  /** Whether a controller that may write acts on it. */
  readonly writes: boolean;
}

/** What the saved files say about one object. */
export interface Judgement {
  readonly outcome: Outcome;
  /** One line each. */
  readonly explanation: string;
  readonly remedy?: string;
  /** Absent where no log tells. */
  readonly differences?: readonly FieldDifference[];
  /** With one, the explanation and the remedy are the gate's, unless the difference is unknown. */
  readonly refusal?: Refusal;
  /** For `created`: the id or ARN of what the controller made. */
  readonly duplicate?: string;
}
