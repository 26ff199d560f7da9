import { diffArrays, type StructuredPatchHunk } from 'diff';
import { Lines } from '../../text/lines.js';
import { type Splice, spliced } from './edit.js';

// A diff takes quadratic time. Past this many changed lines, a hunk removes all of its lines and adds the new ones.
const LONGEST_DIFF = 1000;

/** Whole lines of the old text, from `first` up to `end` and counted from 0, with the splices in them. */
interface Region {
  readonly first: number;
  end: number;
  readonly splices: Splice[];
}

/** The hunks of a unified diff. Only the lines around the splices, which are in order, are compared. */
export function hunksOf(text: string, splices: readonly Splice[], context: number): StructuredPatchHunk[] {
  const lines = linesOf(text);
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length);

  let shift = 0;
  return regionsOf(text, splices, context).map(({ first, end, splices: own }) => {
    const before = lines.slice(first, end);
    const after = linesOf(spliced(text, own, starts[first], starts[end]));
    const [leading, trailing] = [lines.slice(Math.max(0, first - context), first), lines.slice(end, end + context)];
    const oldStart = first - leading.length + 1;
    const around = leading.length + trailing.length;
    const hunk = {
      oldStart,
      oldLines: before.length + around,
      newStart: oldStart + shift,
      newLines: after.length + around,
      lines: [...marked(' ', leading), ...changedLines(before, after), ...marked(' ', trailing)],
    };
    shift += after.length - before.length;
    return hunk;
  });
}

function regionsOf(text: string, splices: readonly Splice[], context: number): Region[] {
  const index = new Lines(text);
  const lineCount = linesOf(text).length;
  const regions: Region[] = [];
  for (const splice of splices) {
    const first = index.lineAt(splice.start) - 1;
    const isWholeLines = [splice.start, splice.end].every((offset) => index.columnAt(offset) === 1);
    const leavesLastLine = isWholeLines && /(^|\n)$/.test(splice.text);
    const end = Math.min(lineCount, index.lineAt(splice.end) - (leavesLastLine ? 1 : 0));
    const last = regions.at(-1);
    if (last && first - last.end <= 2 * context) {
      last.end = Math.max(last.end, end);
      last.splices.push(splice);
    } else {
      regions.push({ first, end, splices: [splice] });
    }
  }
  return regions;
}

function changedLines(before: string[], after: string[]): string[] {
  const changes = diffArrays(before, after, { maxEditLength: LONGEST_DIFF });
  if (!changes) return [...marked('-', before), ...marked('+', after)];
  return changes.flatMap(({ added, removed, value }) => marked((added && '+') || (removed && '-') || ' ', value));
}

function marked(sign: string, lines: readonly string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, '\\ No newline at end of file'],
  );
}

/** Each with its line end. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
