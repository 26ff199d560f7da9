import type { Diagnostic } from '../model/diagnostic.js';

/** A diagnostic as `--json` and the tools give it. */
interface PublicDiagnostic {
  readonly severity: Diagnostic['severity'];
  readonly code: string;
  readonly message: string;
  readonly remedy?: string;
  readonly source?: { readonly file: string; readonly line: number };
}

export function publicDiagnostic({ severity, code, message, remedy, at }: Diagnostic): PublicDiagnostic {
  return { severity, code, message, remedy, source: at && { file: at.file, line: at.line } };
}
