import { InputError } from '../../../model/diagnostic.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';

/** Bounds the turns that all the loops of one deployment may take together. */
export function loopBudget(): (turns: number, at: Span) => void {
  let spent = 0;
  return (turns, at) => {
    spent += turns;
    if (spent > LIMITS.loopTurnsPerRoot) throw overLimit(`Loops take more than ${LIMITS.loopTurnsPerRoot} turns`, at);
  };
}

/** Not an `EvaluationError`, so that `try` cannot catch it: it refuses the whole deployment. */
export function overLimit(problem: string, at: Span | undefined): InputError {
  return new InputError({
    code: 'limit-exceeded',
    message: `${problem}, which is the limit for one root.`,
    remedy: 'Check for a runaway loop or recursion, or split the root.',
    at,
  });
}
