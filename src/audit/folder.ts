import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';
import { pageFolders } from '../record/layout.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord } from '../record/record.js';
import { checkAllowed, isAllowed, realPath } from '../workspace/boundary.js';
import { inFolder, RECORD_FILE, REPORT_FILE, TOP } from '../workspace/output-paths.js';
import { isFile } from '../workspace/scan.js';
import { decodeText } from '../workspace/text.js';
import { isHalfWritten } from '../workspace/writer.js';

const USUAL_FOLDER = 'ack-adoption';

/** What is audited: files as they are on disk, or as they were pasted. */
export interface Audited {
  /** Undefined for pasted text. */
  readonly folder: string | undefined;
  /** The YAML files' text, by path from the folder. */
  readonly files: ReadonlyMap<string, string>;
  /** The text of each page that must have every section, by its path. Undefined for one that is missing. */
  readonly reports: ReadonlyMap<string, string | undefined>;
  readonly record: AdoptionRecord | undefined;
  readonly allowedFolders: readonly string[] | undefined;
}

/** Takes an output folder, a scanned folder that holds one, or any folder of manifests. */
export function readFolder(directory: string, allowedFolders: readonly string[] | undefined): Audited {
  checkAllowed(directory, allowedFolders);
  const folder = outputFolderIn(directory);
  const read = (file: string): string | undefined => {
    const target = path.join(folder, file);
    return isFile(target) && isAllowed(target, allowedFolders) ? decodeText(readFileSync(target)) : undefined;
  };

  const files = new Map<string, string>();
  for (const file of yamlFilesIn(folder, '.').sort()) {
    const text = read(file);
    if (text !== undefined) files.set(file, text);
  }
  const record = isAllowed(path.join(folder, RECORD_FILE), allowedFolders) ? readRecord(folder) : undefined;
  const pages = (record ? pageFolders(record) : [TOP]).map((one) => inFolder(one, REPORT_FILE));
  const reports = new Map(
    pages.map((file) => [file, read(file)] as const).filter(([, text]) => record || text !== undefined),
  );
  return { folder, files, reports, record, allowedFolders };
}

/** Adds the YAML files at or below `paths`, which the user has named, by their paths from the folder. */
export function withFilesAt(audited: Audited, paths: readonly string[]): Audited {
  const files = new Map(audited.files);
  for (const given of paths) {
    checkAllowed(given, audited.allowedFolders);
    if (!existsSync(given)) throw new UsageError(`There is no file or folder ${given}.`);
    const found = isFile(given)
      ? [given]
      : yamlFilesIn(given, '.')
          .sort()
          .map((file) => path.join(given, file));
    if (found.length === 0) throw new UsageError(`${given} has no YAML file.`);
    for (const file of found) {
      checkAllowed(file, audited.allowedFolders);
      const name = path
        .relative(realPath(audited.folder ?? '.'), realPath(file))
        .split(path.sep)
        .join('/');
      files.set(name, decodeText(readFileSync(file)));
    }
  }
  return { ...audited, files };
}

export function outputFolderIn(directory: string): string {
  const folder = findOutputFolder(directory);
  if (isHalfWritten(folder)) {
    throw new UsageError(`A run has not finished writing ${folder}. Apply none of it, and generate again.`);
  }
  return folder;
}

function findOutputFolder(directory: string): string {
  let names: string[];
  try {
    names = readdirSync(directory).sort();
  } catch {
    throw new UsageError(
      isFile(directory) ? `${directory} is a file. Name a folder.` : `There is no folder ${directory}.`,
    );
  }
  if (names.includes(RECORD_FILE)) return directory;
  if (names.includes(USUAL_FOLDER)) return path.join(directory, USUAL_FOLDER);

  const outputs = names.filter((name) => isFile(path.join(directory, name, RECORD_FILE)));
  if (outputs.length > 1) {
    throw new UsageError(`${directory} holds several output folders: ${outputs.join(', ')}. Name one.`);
  }
  return path.join(directory, outputs[0] ?? '');
}

function yamlFilesIn(root: string, folder: string): string[] {
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const child = path.posix.join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return yamlFilesIn(root, child);
    return /\.ya?ml$/i.test(entry.name) ? [child] : [];
  });
}
