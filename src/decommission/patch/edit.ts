/** Puts `text` in the place of what lies from `start` up to `end`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** What a patch does to one file. Paths are from the scanned folder. */
export interface FileEdit {
  readonly file: string;
  /** The file that `before` is the text of: `file` itself, or the original of a copy. Undefined for a new file. */
  readonly from: string | undefined;
  /** With LF line ends, and without a byte order mark. */
  readonly before: string;
  readonly hasByteOrderMark?: boolean;
  /** In any order. They do not overlap. */
  readonly splices: readonly Splice[];
  /** The lines of `before` that the patch must not show, from 1. */
  readonly secretLines?: ReadonlySet<number>;
}

export function inOrder(splices: readonly Splice[]): Splice[] {
  return splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** The text from `start` up to `end`, with the splices made. They are in order, and lie inside it. */
export function spliced(text: string, splices: readonly Splice[], start = 0, end = text.length): string {
  let result = '';
  let offset = start;
  for (const splice of splices) {
    result += text.slice(offset, splice.start) + splice.text;
    offset = splice.end;
  }
  return result + text.slice(offset, end);
}
