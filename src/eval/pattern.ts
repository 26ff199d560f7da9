import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { LIMITS } from '../model/limits.js';
import { EvaluationError } from './call.js';

const PATTERNS_KEPT = 500;
const compiled = new Map<string, RE2JS>();
const requireLibrary = createRequire(import.meta.url);

/** Go's own syntax, matched in linear time. */
export function compilePattern(source: string): RE2JS {
  if (source.length > LIMITS.regexLength) {
    throw new EvaluationError(`the pattern is longer than the limit of ${LIMITS.regexLength} characters`);
  }
  let pattern = compiled.get(source);
  if (!pattern) {
    const library: typeof import('re2js') = requireLibrary('re2js');
    try {
      pattern = library.RE2JS.compile(source);
    } catch (error) {
      throw error instanceof library.RE2JSException ? new EvaluationError(error.message) : error;
    }
    if (compiled.size >= PATTERNS_KEPT) compiled.clear();
    compiled.set(source, pattern);
  }
  return pattern;
}
