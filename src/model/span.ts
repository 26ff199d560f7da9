/** A place in the user's source. `file` is relative to the scanned directory, with forward slashes. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export function formatSpan(at: Span): string {
  return `${at.file}:${at.line}`;
}
