import { readdirSync } from 'node:fs';
import path from 'node:path';
import { appliedFolders, pageFolders } from '../record/layout.js';
import { type AdoptionRecord, manifestDigests } from '../record/record.js';
import { type FileToWrite, type Output, textOnDisk } from '../workspace/output-changes.js';
import { CLUSTER_FOLDER, inFolder, REPORT_FILE, STEPS_FOLDER, TOP } from '../workspace/output-paths.js';
import { sealState } from '../workspace/seal.js';

/** These files, and the removal of the manifests that only the earlier record has. */
export function outputFor(
  earlier: AdoptionRecord | undefined,
  next: AdoptionRecord,
  files: readonly FileToWrite[],
): Output {
  if (!earlier) return { files, obsolete: [], digests: new Map() };
  const [before, after] = [manifestDigests(earlier), manifestDigests(next)];
  return {
    files,
    obsolete: [...before.keys()].filter((file) => !after.has(file)),
    digests: new Map([...before, ...Object.entries(earlier.unsealed)]),
  };
}

/** The reports, scripts and the like that a run no longer writes. Those of a deployment that is out of its scope stay. */
export function obsoleteCompanions(
  folder: string,
  earlier: AdoptionRecord | undefined,
  next: AdoptionRecord,
  files: readonly FileToWrite[],
): string[] {
  const written = new Set(files.map((file) => file.path));
  const untouched = new Set(pageFolders(next).filter((one) => !written.has(inFolder(one, REPORT_FILE))));
  const rewritten = [...new Set([TOP, ...(earlier ? appliedFolders(earlier) : [])])].filter(
    (one) => !untouched.has(one),
  );
  const manifests = earlier ? manifestDigests(earlier) : new Map();
  const candidates = [
    ...rewritten.flatMap((one) => [...filesIn(folder, one), ...filesIn(folder, inFolder(one, STEPS_FOLDER), true)]),
    ...filesIn(folder, CLUSTER_FOLDER, true),
  ].filter((file) => !written.has(file) && !manifests.has(file));
  const sealed = candidates.filter((file) => sealState(textOnDisk(folder, file) ?? '') !== 'none');
  return [...new Set([...Object.keys(earlier?.unsealed ?? {}).filter((file) => !written.has(file)), ...sealed])];
}

export function filesIn(folder: string, inner: string, recursive = false): string[] {
  try {
    const names = readdirSync(path.join(folder, inner), { recursive, encoding: 'utf8' });
    return names.map((name) => inFolder(inner, name.split(path.sep).join('/')));
  } catch {
    return [];
  }
}
