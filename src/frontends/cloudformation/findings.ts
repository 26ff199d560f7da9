import type { Lookup } from '../../model/aws-call.js';
import { type Diagnostic, InputError } from '../../model/diagnostic.js';
import type { Assumption } from '../../model/estate.js';
import { traceFailure } from '../../model/internal-error.js';
import type { Span } from '../../model/span.js';

/** What a run has to tell the user. A template that is used many times says each thing once. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  readonly assumptions: Assumption[] = [];
  readonly lookups: Lookup[] = [];
  readonly #seen = new Set<string>();

  report(diagnostic: Diagnostic): void {
    this.#addOnce(this.diagnostics, diagnostic);
  }

  assume(assumption: Assumption): void {
    this.#addOnce(this.assumptions, assumption);
  }

  request(lookup: Lookup): void {
    this.#addOnce(this.lookups, lookup);
  }

  /** Runs `read`; if its input is bad, reports that and returns undefined. */
  attempt<T>(file: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (isStackOverflow(error)) traceFailure(error);
      const refusal = isStackOverflow(error) ? overLimit('is nested too deeply', { file, line: 1 }) : error;
      if (!(refusal instanceof InputError)) throw error;
      this.report(refusal.diagnostic);
      return undefined;
    }
  }

  #addOnce<T>(list: T[], item: T): void {
    const key = JSON.stringify(item);
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    list.push(item);
  }
}

export function overLimit(problem: string, at: Span): InputError {
  return new InputError({ code: 'limit-exceeded', message: `${at.file} ${problem}.`, remedy: 'Simplify it.', at });
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
