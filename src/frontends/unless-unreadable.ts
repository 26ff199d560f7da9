import { type Diagnostic, InputError } from '../model/diagnostic.js';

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
