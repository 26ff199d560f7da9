import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { UsageError, WriteError } from '../model/diagnostic.js';
import { isWithin, realPath } from './boundary.js';
import { withLock } from './lock.js';
import { compareOutput, type FileToWrite, type Output, type OutputChanges } from './output-changes.js';
import { RECORD_FILE } from './output-paths.js';

const LOCK = '.ack-adopt.lock';
/** New files wait here until all are written. */
const STAGING = '.ack-adopt-staging';
/** Written last: from then on the change is certain, and whoever finds it finishes it. */
const JOURNAL = 'journal';

interface Journal {
  readonly write: readonly string[];
  readonly remove: readonly string[];
}

/**
 * The only code that writes. It keeps the folder to itself while `work` runs, so that concurrent runs do not
 * interleave, and first finishes or discards what a killed run left.
 */
export async function withOutputFolder<T>(folder: string, work: () => Promise<T>): Promise<T> {
  try {
    mkdirSync(folder, { recursive: true });
    return await withLock(path.join(realPath(folder), LOCK), () => {
      finishStaged(folder);
      return work();
    });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    const outcome = isHalfWritten(folder) ? 'The next run finishes the change.' : 'What it held is unchanged.';
    throw new WriteError(`The output folder cannot be written (${code}). ${outcome}`);
  }
}

/** Whether a run was stopped while it moved its files into place, so that the folder may hold some of two outputs. */
export function isHalfWritten(folder: string): boolean {
  return existsSync(path.join(folder, STAGING, JOURNAL));
}

/** Replaces the output as a whole or not at all. Call it inside `withOutputFolder`. */
export function writeOutput(folder: string, output: Output, force: boolean): OutputChanges {
  const changes = compareOutput(folder, output);
  if (changes.conflicts.length > 0 && !force) {
    const names = changes.conflicts.slice(0, 10).map((file) => file.path);
    throw new UsageError(
      `Nothing was written, because these files were edited or are not ack-adopt's: ${names.join(', ')}. ` +
        'Move them away, choose another output folder, or overwrite them with --force.',
    );
  }

  const write = [...changes.write, ...changes.conflicts];
  const touched = [...write.map((file) => file.path), ...changes.remove];
  const subfolders = new Set(touched.map((file) => path.dirname(file)));
  const escaping = [...subfolders].find((subfolder) => !isWithin(folder, path.join(folder, subfolder)));
  if (escaping) {
    throw new UsageError(`${escaping} in the output folder is a link that leads out of it. Remove the link.`);
  }

  stage(folder, write, changes.remove);
  finishStaged(folder);
  return changes;
}

function stage(folder: string, files: readonly FileToWrite[], remove: readonly string[]): void {
  const staging = path.join(folder, STAGING);
  try {
    mkdirSync(staging);
    // The record goes last, so that it never vouches for a file that is not there yet.
    const ordered = files.toSorted((a, b) => Number(a.path === RECORD_FILE) - Number(b.path === RECORD_FILE));
    for (const [index, file] of ordered.entries()) {
      writeFileSync(path.join(staging, String(index)), file.content, { mode: file.executable ? 0o755 : 0o644 });
    }
    const journal: Journal = { write: ordered.map((file) => file.path), remove };
    writeFileSync(path.join(staging, `${JOURNAL}.new`), JSON.stringify(journal));
    renameSync(path.join(staging, `${JOURNAL}.new`), path.join(staging, JOURNAL));
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    throw error;
  }
}

function finishStaged(folder: string): void {
  const staging = path.join(folder, STAGING);
  if (isHalfWritten(folder)) {
    const { write, remove } = JSON.parse(readFileSync(path.join(staging, JOURNAL), 'utf8')) as Journal;
    const subfolders = [...new Set([...write, ...remove].map((file) => path.dirname(file)))];
    const inside = new Set(subfolders.filter((subfolder) => isWithin(folder, path.join(folder, subfolder))));

    for (const file of remove.filter((one) => inside.has(path.dirname(one)))) {
      rmSync(path.join(folder, file), { force: true });
    }
    for (const subfolder of inside) mkdirSync(path.join(folder, subfolder), { recursive: true });
    const unmoved = new Set(readdirSync(staging));
    for (const [index, file] of write.entries()) {
      if (!inside.has(path.dirname(file)) || !unmoved.has(String(index))) continue;
      renameSync(path.join(staging, String(index)), path.join(folder, file));
    }
    for (const subfolder of inside) if (subfolder !== '.') removeIfEmpty(path.join(folder, subfolder));
  }
  rmSync(staging, { recursive: true, force: true });
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds files.
  }
}
