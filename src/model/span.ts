/** A place in the user's source. `file` is relative to the scanned directory, with forward slashes. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export function formatSpan(at: Span): string {
  return `${at.file}:${at.line}`;
}

/** `file:line: message`, without naming the file twice. */
export function locatedMessage({ message, at }: { readonly message: string; readonly at?: Span }): string {
  if (!at) return message;
  const rest = message.startsWith(`${at.file} `) ? `The file${message.slice(at.file.length)}` : message;
  return `${formatSpan(at)}: ${rest}`;
}
