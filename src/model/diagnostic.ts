import type { Span } from './span.js';

/** `error` means that some input could not be read: the run goes on, and exits with 1. */
type Severity = 'error' | 'warning' | 'note';

export interface Diagnostic {
  readonly severity: Severity;
  /** Kebab case and stable: scripts match on it. */
  readonly code: string;
  /** Never holds a secret or an absolute path. */
  readonly message: string;
  readonly remedy?: string;
  readonly at?: Span;
  /** The id of the resource that this is about. */
  readonly subject?: string;
  /** It depends on the clock or on what this very run changes, so no file has it, and it is printed before the others. */
  readonly printedOnly?: true;
}

/** Input that cannot be read. Whoever can carry on without that input catches it and keeps the diagnostic. */
export class InputError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Omit<Diagnostic, 'severity'>) {
    super(diagnostic.message);
    this.diagnostic = { severity: 'error', ...diagnostic };
  }
}

/** The command or tool was called wrongly, so nothing was done. The message says how to fix the call. */
export class UsageError extends Error {}

/** The disk refused the output. */
export class WriteError extends Error {}

/** Undefined if the input cannot be read. Without `problems`, the caller has no need to say why. */
export function unlessUnreadable<T>(read: () => T, problems?: Diagnostic[]): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems?.push(error.diagnostic);
    return undefined;
  }
}
