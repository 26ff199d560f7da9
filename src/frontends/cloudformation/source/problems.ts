import { InputError } from '../../../model/diagnostic.js';
import { LIMITS } from '../../../model/limits.js';
import type { Span } from '../../../model/span.js';
import { overLimit } from '../findings.js';

export function invalidTemplate(problem: string, at: Span): InputError {
  return new InputError({
    code: 'invalid-template',
    message: `${at.file} ${problem}.`,
    remedy: 'Correct it, or fetch the deployed template with `aws cloudformation get-template`.',
    at,
  });
}

export function checkDepth(depth: number, at: Span): void {
  if (depth > LIMITS.syntaxDepth) throw overLimit(`is nested deeper than the limit of ${LIMITS.syntaxDepth}`, at);
}
