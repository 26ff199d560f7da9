import { contentsOf } from '../model/contents.js';
import { asSecret, type Operator, type UnknownValue, type Value } from '../model/value.js';
import { withLearntOf } from './learnt.js';

/** An expression that the IaC tool itself would refuse. The evaluator adds the position. */
export class EvaluationError extends Error {}

/** A pure function on values. It never has to think of secrets or derivations, and of unknowns only if it opts in. */
export interface Builtin {
  /** Set only if the function does exactly what the operator does, with the arguments in the same order. */
  readonly operator?: Operator;
  /**
   * How much of the arguments must be known before `run` is called.
   * - `everything` (the default): at every depth.
   * - `shape`: only their top level. For functions that move items around, each keeping its own marks.
   * - `nothing`: `run` deals with unknown arguments, and may return one of them.
   */
  readonly needs?: 'everything' | 'shape' | 'nothing';
  /** The same result built from operators, for the arguments that allow it, so that a kro graph can repeat it. */
  rewrite?(args: readonly Value[]): Value | undefined;
  run(args: readonly Value[]): Value;
}

/** The one place where unknowns, secrecy and derivations pass through a function. */
export function call(builtin: Builtin, args: readonly Value[]): Value {
  const rewritten = builtin.rewrite?.(args);
  if (rewritten) return rewritten;

  const needs = builtin.needs ?? 'everything';
  let blocker: UnknownValue | undefined;
  let holdsUnknown = false;
  let holdsSecret = false;
  let secret = false;
  let derived = false;
  let learnt = false;

  for (const arg of args) {
    const contents = contentsOf(arg);
    if (needs === 'everything') blocker ??= contents.unknown;
    if (needs === 'shape' && arg.is === 'unknown') blocker ??= arg;
    holdsUnknown ||= contents.unknown !== undefined;
    holdsSecret ||= contents.secret;
    secret ||= needs === 'everything' ? contents.secret : Boolean(arg.secret);
    derived ||= contents.derived;
    learnt ||= contents.learnt;
  }

  const operator = builtin.operator ?? 'opaque';
  let result: Value = blocker ? { is: 'unknown', why: blocker.why } : run(builtin, args, holdsSecret);
  if (result.is === 'unknown' && holdsUnknown && !result.refersTo) {
    result = { ...result, pending: { operator, args, retry: (known) => call(builtin, known) } };
  }
  // The other functions move items around, which keep their own marks.
  if (learnt && needs === 'everything') result = withLearntOf(args, result);
  if (derived) result = { ...result, from: { op: 'call', operator, args } };
  return secret ? asSecret(result) : result;
}

function run(builtin: Builtin, args: readonly Value[], holdsSecret: boolean): Value {
  try {
    return builtin.run(args);
  } catch (error) {
    // Error messages quote their arguments.
    if (holdsSecret && error instanceof EvaluationError) {
      throw new EvaluationError('a function refused an argument that holds a secret');
    }
    throw error;
  }
}
