import type { Diagnostic } from '../model/diagnostic.js';
import type { Span } from '../model/span.js';

// What JSON and YAML files have in common.

export function duplicateKey(key: string, at: Span): Diagnostic {
  const message = `The key ${key} is written twice; the later one is used.`;
  return { severity: 'warning', code: 'duplicate-key', message, remedy: 'Remove one of them.', at };
}

/** Decimals are printed without an exponent, so `1e999999999` must stay text. */
export function isPlainNumber(text: string): boolean {
  return /^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?$/.test(text);
}
