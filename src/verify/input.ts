import { outputFolderIn } from '../audit/folder.js';
import { InputError, UsageError } from '../model/diagnostic.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord } from '../record/record.js';
import { checkAllowed } from '../workspace/boundary.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { Workspace } from '../workspace/workspace.js';

/** Takes an output folder, or a scanned folder that holds one. */
export function openOutput(
  directory: string,
  allowedFolders?: readonly string[],
): { folder: Workspace; record: AdoptionRecord } {
  checkAllowed(directory, allowedFolders);
  const folder = new Workspace(outputFolderIn(directory), allowedFolders);
  const record = folder.hasFile(RECORD_FILE) ? readRecord(folder.directory) : undefined;
  if (!record) throw new UsageError(`${directory} holds no ${RECORD_FILE}. Give the folder that generate wrote.`);
  return { folder, record };
}

/** A check cannot go on without any of its files. The message names each as it was `typed`, and not from the output folder. */
export function orUsageError<T>(folder: Workspace, typed: readonly string[], read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const file = typed.find((one) => folder.pathOf(one) === error.diagnostic.at?.file);
    const message = file === undefined ? error.message : error.message.replace(folder.pathOf(file), () => file);
    throw new UsageError(`${message} ${error.diagnostic.remedy}`);
  }
}
