import { readdirSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';
import { readRecord } from '../record/read.js';
import { manifestDigests } from '../record/record.js';
import { checkAllowed, isWithin } from '../workspace/boundary.js';
import { type FileToWrite, textOnDisk } from '../workspace/output-changes.js';
import { isReportPath, RECORD_FILE } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { sealState } from '../workspace/seal.js';

const DEEPEST_SEARCH = 3;

/**
 * The files that runs wrote to an output folder. Users save discovery results and cluster objects there too, and
 * those may hold secrets, so nothing else is ever shown.
 */
export function generatedFiles(folder: string): string[] {
  const isGenerated = generatedIn(folder);
  return filesBelow(folder, '.').filter(isGenerated).sort();
}

export function readGenerated(folder: string, file: string): string {
  const name = path.posix.normalize(file.replaceAll('\\', '/'));
  const text = isWithin(folder, path.join(folder, name)) && generatedIn(folder)(name) && textOnDisk(folder, name);
  if (text) return text;
  throw new UsageError(`${file} is not a generated file of the output folder. read_output without file lists them.`);
}

export function reportPages(folder: string): FileToWrite[] {
  const files = filesBelow(folder, '.').filter(isReportPath);
  return files.map((file) => ({ path: file, content: textOnDisk(folder, file) ?? '' }));
}

/** A generated file by its absolute path. */
export function readGeneratedAt(target: string, roots: readonly string[]): string {
  checkAllowed(target, roots);
  for (let folder = path.dirname(target); roots.some((root) => isWithin(root, folder)); folder = path.dirname(folder)) {
    if (isFile(path.join(folder, RECORD_FILE))) return readGenerated(folder, path.relative(folder, target));
    if (folder === path.dirname(folder)) break;
  }
  throw new UsageError(`${target} is in no output folder.`);
}

/** The output folders at or near the top of a root. Deeper ones can be read, but are not searched for. */
export function outputFoldersIn(folder: string, depth = DEEPEST_SEARCH): string[] {
  if (isFile(path.join(folder, RECORD_FILE))) return [folder];
  if (depth === 0) return [];
  return entriesOf(folder)
    .filter(({ isFolder }) => isFolder)
    .flatMap(({ name }) => outputFoldersIn(path.join(folder, name), depth - 1));
}

function generatedIn(folder: string): (file: string) => boolean {
  const record = readRecord(folder);
  const named = new Set(
    record ? [RECORD_FILE, ...manifestDigests(record).keys(), ...Object.keys(record.unsealed)] : [],
  );
  return (file) =>
    named.has(file) || (!/\.(json|log)$/.test(file) && sealState(textOnDisk(folder, file) ?? '') !== 'none');
}

function filesBelow(root: string, folder: string): string[] {
  return entriesOf(path.join(root, folder)).flatMap(({ name, isFolder }) => {
    const child = path.posix.join(folder, name);
    return isFolder ? filesBelow(root, child) : child;
  });
}

function entriesOf(folder: string): { name: string; isFolder: boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  } catch {
    return [];
  }
}
