import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../model/diagnostic.js';
import { compareText } from '../model/json.js';
import { INIT_FOLDER } from './init-paths.js';
import { RECORD_FILE, REPORT_FILE } from './output-paths.js';

const NEVER_SOURCE = new Set([
  '.git',
  INIT_FOLDER,
  '.terraform',
  '.terragrunt-cache',
  '.aws-sam',
  '.serverless',
  'node_modules',
  '__pycache__',
  'site-packages',
]);

/** A folder that holds one of these is a virtualenv or discovery results. */
const MARKS_OF_GENERATED_FOLDER = new Set(['pyvenv.cfg', 'ack-adopt-discovery']);

/** What `serverless package` writes for the service's stack. The rest of its folder is code, or only makes the bucket. */
export const SERVERLESS_TEMPLATE = '.serverless/cloudformation-template-update-stack.json';

export interface Scan {
  readonly files: readonly string[];
  /** Those of the files that are symbolic links. */
  readonly links: readonly string[];
  readonly linkedFolders: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Lists the files that may be source, sorted. Links to folders are not followed, so the walk cannot loop or escape. */
export function scan(directory: string): Scan {
  const files: string[] = [];
  const links: string[] = [];
  const linkedFolders: string[] = [];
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
    if (folder !== '.' && isGenerated(path.join(directory, folder), entries)) return;

    for (const entry of entries) {
      const child = path.posix.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!NEVER_SOURCE.has(entry.name)) walk(child);
        const packaged = entry.name === '.serverless' && path.posix.join(folder, SERVERLESS_TEMPLATE);
        if (packaged && isFile(path.join(directory, packaged))) files.push(packaged);
      } else if (entry.isFile() || (entry.isSymbolicLink() && isFile(path.join(directory, child)))) {
        files.push(child);
        if (entry.isSymbolicLink()) links.push(child);
      } else if (
        entry.isSymbolicLink() &&
        !NEVER_SOURCE.has(entry.name) &&
        statsOf(path.join(directory, child))?.isDirectory()
      ) {
        linkedFolders.push(child);
      }
    }
  }

  walk('.');
  return { files: files.sort(compareText), links, linkedFolders, diagnostics };
}

function isGenerated(folder: string, entries: readonly Dirent[]): boolean {
  const names = entries.map(({ name }) => name);
  if (names.some((name) => MARKS_OF_GENERATED_FOLDER.has(name))) return true;
  return names.includes(RECORD_FILE) && (names.includes(REPORT_FILE) || isRecord(path.join(folder, RECORD_FILE)));
}

/** Others name a file `adoption.json` too. */
function isRecord(file: string): boolean {
  try {
    const bytes = isFile(file) ? readFileSync(file) : undefined;
    return ['"formatVersion"', '"scanned"'].every((key) => bytes?.includes(key));
  } catch {
    return false;
  }
}

export function isFile(file: string): boolean {
  return statsOf(file)?.isFile() ?? false;
}

function statsOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}
