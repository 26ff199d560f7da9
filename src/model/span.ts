/** A place in the user's source. `file` is relative to the scanned directory, with forward slashes. */
export interface Span {
  readonly file: string;
  /** 0 for what is in no file. `file` then names the selection that it came from. */
  readonly line: number;
  readonly column?: number;
}

export function formatSpan(at: Span): string {
  return at.line === 0 ? at.file : `${at.file}:${at.line}`;
}

interface Located {
  readonly message: string;
  readonly at?: Span;
}

/** The message for a reader who has just been told the file. */
export function besideItsPlace({ message, at }: Located): string {
  return at && message.startsWith(`${at.file} `) ? `The file${message.slice(at.file.length)}` : message;
}

export function locatedMessage(located: Located): string {
  return located.at ? `${formatSpan(located.at)}: ${besideItsPlace(located)}` : located.message;
}
