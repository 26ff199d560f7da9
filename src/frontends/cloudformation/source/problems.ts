import { type Diagnostic, InputError } from '../../../model/diagnostic.js';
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

export function duplicateKey(key: string, at: Span): Diagnostic {
  const message = `The key ${key} is written twice; the later one is used.`;
  return { severity: 'warning', code: 'duplicate-key', message, remedy: 'Remove one of them.', at };
}

export function checkDepth(depth: number, at: Span): void {
  if (depth > LIMITS.syntaxDepth) throw overLimit(`is nested deeper than the limit of ${LIMITS.syntaxDepth}`, at);
}

/** Decimals are printed without an exponent, so `1e999999999` must stay text. */
export function isPlainNumber(text: string): boolean {
  return /^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?$/.test(text);
}
