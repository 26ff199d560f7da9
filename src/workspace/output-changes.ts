import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../model/digest.js';
import { RECORD_FILE } from './output-paths.js';
import { sealState } from './seal.js';

export interface FileToWrite {
  /** From the output folder. */
  readonly path: string;
  readonly content: string;
  readonly executable?: boolean;
}

/** What a command wants done to an output folder. A file that it does not name is left alone. */
export interface Output {
  readonly files: readonly FileToWrite[];
  /** Files of earlier runs that are no longer wanted. */
  readonly obsolete: readonly string[];
  /** What the record says that earlier runs wrote, by path. */
  readonly digests: ReadonlyMap<string, string>;
}

/** How an output folder differs from what a run would leave in it. */
export interface OutputChanges {
  /** Files to add, and files of ours to replace. */
  readonly write: readonly FileToWrite[];
  /** Obsolete files that are unedited. */
  readonly remove: readonly string[];
  /** Files that would be replaced, but that the user edited or that are not ours. */
  readonly conflicts: readonly FileToWrite[];
  /** Obsolete files that the user edited. */
  readonly orphans: readonly string[];
}

export function compareOutput(folder: string, { files, obsolete, digests }: Output): OutputChanges {
  const isOurs = (file: string, text: string): boolean =>
    file === RECORD_FILE || digestOf(text) === digests.get(file) || ['intact', 'merged'].includes(sealState(text));
  const write: FileToWrite[] = [];
  const conflicts: FileToWrite[] = [];
  // Most often the folder is new, and asking for each file in turn would be time lost.
  const isEmpty = !existsSync(folder) || readdirSync(folder).every((name) => name.startsWith('.ack-adopt'));

  for (const file of files) {
    const current = isEmpty ? undefined : textOnDisk(folder, file.path);
    if (current === file.content) continue;
    (current === undefined || (current !== null && isOurs(file.path, current)) ? write : conflicts).push(file);
  }

  const remove: string[] = [];
  const orphans: string[] = [];
  for (const file of obsolete) {
    const current = textOnDisk(folder, file);
    if (current !== undefined) (current !== null && isOurs(file, current) ? remove : orphans).push(file);
  }
  return { write, remove, conflicts, orphans };
}

/** Git may check files out with CRLF, which is no edit. Null for a link or folder in a file's place, which is never ours. */
export function textOnDisk(folder: string, file: string): string | null | undefined {
  const target = path.join(folder, file);
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats) return undefined;
  return stats.isFile() ? readFileSync(target, 'utf8').replaceAll('\r\n', '\n') : null;
}
