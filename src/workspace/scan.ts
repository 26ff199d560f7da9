import { type Dirent, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../model/diagnostic.js';
import { compareText } from '../model/json.js';

const NEVER_SOURCE = new Set([
  '.git',
  '.terraform',
  '.terragrunt-cache',
  '.aws-sam',
  '.serverless',
  'node_modules',
  '__pycache__',
  'site-packages',
]);

/** A folder that holds one of these is a virtualenv, earlier output or discovery results. */
const MARKS_OF_GENERATED_FOLDER = new Set(['pyvenv.cfg', 'adoption.json', 'ack-adopt-discovery']);

interface Scan {
  readonly files: readonly string[];
  /** Those of the files that are symbolic links. */
  readonly links: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Lists the files that may be source, sorted. Links to folders are not followed, so the walk cannot loop or escape. */
export function scan(directory: string): Scan {
  const files: string[] = [];
  const links: string[] = [];
  const diagnostics: Diagnostic[] = [];

  function walk(folder: string): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(path.join(directory, folder), { withFileTypes: true });
    } catch (error) {
      diagnostics.push({
        severity: 'error',
        code: 'unreadable-folder',
        message: `The folder ${folder} cannot be read (${(error as NodeJS.ErrnoException).code}).`,
        remedy: 'Check its permissions.',
      });
      return;
    }
    if (folder !== '.' && entries.some((entry) => MARKS_OF_GENERATED_FOLDER.has(entry.name))) return;

    for (const entry of entries) {
      const child = path.posix.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!NEVER_SOURCE.has(entry.name)) walk(child);
      } else if (entry.isFile() || (entry.isSymbolicLink() && isFile(path.join(directory, child)))) {
        files.push(child);
        if (entry.isSymbolicLink()) links.push(child);
      }
    }
  }

  walk('.');
  return { files: files.sort(compareText), links, diagnostics };
}

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
