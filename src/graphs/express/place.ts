import type { Schema } from '../../catalog/schema.js';
import type { Value } from '../../model/value.js';
import type { Expression } from '../cel/expression.js';
import type { Words } from '../cel/names.js';
import type { Slot } from '../instances/layout.js';
import type { GraphBuilder } from './builder.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';

/** Where in a template, or in the graph's status, an expression is wanted. */
export interface Place {
  readonly builder: GraphBuilder;
  /** Undefined in the graph's status. */
  readonly slot: Slot | undefined;
  /** What to call a field that is made for it. */
  readonly words: Words;
  readonly schema?: Schema;
  /** Whether a value may be precomputed here. Not in a condition, whose operands no manifest shows. */
  readonly mayPrecompute: boolean;
  /** The one expression that gives all the samples. Rules recurse through this, so that none imports its caller. */
  express(samples: Samples, place: Place): Expression | undefined;
}

/** Samples of other values of the same expansions, such as an argument. Undefined if one is absent or secret. */
export function samplesOf(
  samples: Samples,
  { builder }: Place,
  pick: (sample: Sample) => Value | undefined,
): Samples | undefined {
  return allOf(samples, (sample) => builder.sampleOf(sample.expansion, pick(sample)));
}

export function argumentSamples(samples: Samples, place: Place): Samples[] | undefined {
  const count = shared(samples, ({ value: { from } }) => (from?.op === 'call' ? from.args.length : 0));
  if (!count) return undefined;
  return allOf(Array.from({ length: count }), (_, index) =>
    samplesOf(samples, place, (sample) => argument(sample, index)),
  );
}

/** The expression for an operand, which has no type from the CRD. */
export function expressOperand(
  samples: Samples | undefined,
  place: Place,
  mayPrecompute = place.mayPrecompute,
): Expression | undefined {
  return samples && place.express(samples, { ...place, schema: undefined, mayPrecompute });
}
