import { formatPatch, type StructuredPatchHunk } from 'diff';
import { oneLine } from '../../text/one-line.js';
import { binaryPatch } from './delta.js';
import { type FileEdit, inOrder, type Splice } from './edit.js';
import { hunksOf } from './hunks.js';
import type { Repository } from './repository.js';

/** Lines of context, best first. With none, git would not check where a hunk goes. */
const CONTEXTS = [3, 1];

/** A patch for `git apply` that shows no secret line. Git skips the `notes` that it starts with. */
export function patchText(notes: readonly string[], edits: readonly FileEdit[], repository: Repository): string {
  const header = notes.map((note) => `${oneLine(`# ${note}`).trimEnd()}\n`).join('');
  return `${header}\n${edits.map((edit) => sectionOf(edit, repository)).join('')}`;
}

function sectionOf(edit: FileEdit, repository: Repository): string {
  const { file, from, secretLines } = edit;
  const format = (hunks: StructuredPatchHunk[]): string =>
    formatPatch({
      isGit: true,
      isCreate: from === undefined,
      isCopy: from !== undefined && from !== file,
      oldFileName: from === undefined ? '/dev/null' : `a/${repository.pathOf(from)}`,
      newFileName: `b/${repository.pathOf(file)}`,
      oldHeader: undefined,
      newHeader: undefined,
      hunks,
    });
  const showsSecret = ({ oldStart, oldLines }: StructuredPatchHunk): boolean =>
    Array.from({ length: oldLines }).some((_, index) => secretLines?.has(oldStart + index));

  const [before, splices] = asOnDisk(edit);
  for (const context of CONTEXTS) {
    const hunks = hunksOf(before, splices, context);
    if (!hunks.some(showsSecret)) return format(hunks);
  }
  return format([]) + binaryPatch(before, splices);
}

function asOnDisk({ before, hasByteOrderMark, splices }: FileEdit): [string, Splice[]] {
  if (!hasByteOrderMark) return [before, inOrder(splices)];
  return [
    `\uFEFF${before}`,
    inOrder(splices).map(({ start, end, text }) => ({ start: start + 1, end: end + 1, text })),
  ];
}
