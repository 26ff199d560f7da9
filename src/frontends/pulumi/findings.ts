import type { Diagnostic } from '../../model/diagnostic.js';
import type { Assumption } from '../../model/estate.js';
import { formatSpan, type Span } from '../../model/span.js';

export const PASS_EXPORT = 'Save the output of `pulumi stack export` and pass it as --state.';

/** What there is to say about one deployment. Code in a loop says each thing once. */
export class Findings {
  readonly #diagnostics = new Map<string, Diagnostic>();
  readonly #assumptions = new Map<string, Assumption>();
  readonly #gaps = new Map<string, Diagnostic>();

  report(diagnostic: Diagnostic): void {
    this.#diagnostics.set(keyOf(diagnostic), diagnostic);
  }

  assume(assumption: Assumption): void {
    if (!this.#assumptions.has(assumption.message)) this.#assumptions.set(assumption.message, assumption);
  }

  /** The source may have resources that were not seen. `because` is a clause. */
  gap(because: string, at: Span): void {
    const gap: Diagnostic = { severity: 'warning', code: 'inventory-incomplete', message: because, at };
    this.#gaps.set(keyOf(gap), gap);
  }

  get assumptions(): Assumption[] {
    return [...this.#assumptions.values()];
  }

  get gaps(): string[] {
    return Array.from(this.#gaps.values(), ({ message, at }) => (at ? `${message} (${formatSpan(at)})` : message));
  }

  /** A stack export lists every resource, which closes the gaps. */
  diagnostics(hasExport: boolean): Diagnostic[] {
    const gaps = Array.from(this.#gaps.values(), (gap): Diagnostic => {
      if (!hasExport) return { ...gap, message: `The inventory is incomplete: ${gap.message}.`, remedy: PASS_EXPORT };
      const message = `The stack export stands in for the source: ${gap.message}.`;
      return { severity: 'note', code: 'read-from-export', message, at: gap.at };
    });
    return [...this.#diagnostics.values(), ...gaps];
  }
}

function keyOf({ message, at }: Diagnostic): string {
  return `${at?.file}:${at?.line}:${message}`;
}
