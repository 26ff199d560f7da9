import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../model/digest.js';
import { LEDGER_FILE, readLedger } from './ledger.js';

export interface FileToWrite {
  /** From the output folder. */
  readonly path: string;
  readonly content: string;
  readonly executable?: boolean;
}

/** How an output folder differs from what a run would leave in it. */
export interface OutputChanges {
  /** Files to add, and files of ours to replace. */
  readonly write: readonly FileToWrite[];
  /** Unedited files of an earlier run that this one does not make. */
  readonly remove: readonly string[];
  /** Files that would be replaced, but that the user edited or that are not ours. */
  readonly conflicts: readonly FileToWrite[];
  /** Files of an earlier run that this one does not make, and that the user edited. */
  readonly orphans: readonly string[];
}

export function compareOutput(folder: string, files: readonly FileToWrite[]): OutputChanges {
  const earlier = readLedger(folder);
  const digests = new Map(Object.entries(earlier?.files ?? {}));
  const write: FileToWrite[] = [];
  const conflicts: FileToWrite[] = [];
  // Most often the folder is new, and asking for each file in turn would be time lost.
  const isEmpty = !existsSync(folder) || readdirSync(folder).every((name) => name.startsWith('.'));

  for (const file of files) {
    const current = isEmpty ? undefined : digestOnDisk(folder, file.path);
    if (current !== undefined && current === digestOf(file.content)) continue;
    const isOurs = current === undefined || current === digests.get(file.path) || file.path === LEDGER_FILE;
    (isOurs ? write : conflicts).push(file);
  }

  const remove: string[] = [];
  const orphans: string[] = [];
  const kept = new Set(files.map((file) => file.path));
  for (const [file, digest] of digests) {
    // The ledger is the user's to edit, so a path in it may lead anywhere.
    const staysInside = !path.isAbsolute(file) && !file.split(/[\\/]/).includes('..');
    const current = kept.has(file) || !staysInside ? undefined : digestOnDisk(folder, file);
    if (current !== undefined) (current === digest ? remove : orphans).push(file);
  }
  return { write, remove, conflicts, orphans };
}

/** Git may check files out with CRLF, which is no edit. A link or folder in a file's place is never ours. */
function digestOnDisk(folder: string, file: string): string | undefined {
  const target = path.join(folder, file);
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats) return undefined;
  return stats.isFile() ? digestOf(readFileSync(target, 'utf8').replaceAll('\r\n', '\n')) : 'not a file';
}
