import { outputFolderIn } from '../audit/folder.js';
import { outputFor } from '../migration/output.js';
import { withTwins } from '../migration/twins.js';
import { UsageError } from '../model/diagnostic.js';
import { digestOf } from '../model/digest.js';
import type { Change, Changes } from '../record/changes.js';
import { appliedFolders } from '../record/layout.js';
import { readRecord } from '../record/read.js';
import { type AdoptionRecord, isObject, type RecordedObject } from '../record/record.js';
import { recordText } from '../record/text.js';
import { kustomizations } from '../render/folder-files.js';
import { withSeal } from '../render/render.js';
import { checkAllowed } from '../workspace/boundary.js';
import { compareOutput, type FileToWrite, type Output, textOnDisk } from '../workspace/output-changes.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { withOutputFolder, writeOutput } from '../workspace/writer.js';
import { outdatedPatches } from './outdated-patches.js';

export interface FolderRequest {
  /** An output folder, or a scanned folder that holds one. */
  readonly directory: string;
  readonly allowedFolders?: readonly string[];
}

export interface StageRequest extends FolderRequest {
  readonly only: readonly string[];
  /** Say what would happen, and write nothing. */
  readonly preview?: boolean;
  readonly force?: boolean;
}

export interface StageResult {
  /** Everything in scope that could be expected to move did. */
  readonly passed: boolean;
  readonly changes: Changes;
  /** The objects in scope that did not move, each with the reason. */
  readonly refused: readonly Change[];
  /** What the user should know or do now, in whole sentences. */
  readonly notes: readonly string[];
}

/** What a command makes of a folder. */
export interface Step extends StageResult {
  readonly record: AdoptionRecord;
  readonly files: readonly FileToWrite[];
  /** The files that the controllers are to read anew, though nothing in them has changed. */
  readonly reread?: ReadonlySet<string>;
}

const PATCHES_GO =
  'This deletes the release patches that may cover them, unless you edited those. If one is applied to the code, revert it before Terraform ' +
  'applies it. Then generate again for what stays promoted.';

export function openRecord({ directory, allowedFolders }: FolderRequest): { folder: string; record: AdoptionRecord } {
  checkAllowed(directory, allowedFolders);
  const folder = outputFolderIn(directory);
  checkAllowed(`${folder}/${RECORD_FILE}`, allowedFolders, 'The output folder');
  const record = readRecord(folder);
  if (!record) throw new UsageError(`${directory} holds no ${RECORD_FILE}. Give the folder that generate wrote.`);
  return { folder, record };
}

/** Takes a step on the record as it is once the folder is locked, and writes all of it or nothing. */
export async function takeStep(
  request: StageRequest,
  step: (record: AdoptionRecord, folder: string) => Step | Promise<Step>,
): Promise<StageResult> {
  async function work(): Promise<StageResult> {
    const { folder, record: before } = openRecord(request);
    const { record: after, files, reread, ...result } = await step(before, folder);
    const record = withTwins(before, after, reread);
    const content = recordText(record);
    const outdated = outdatedPatches(folder, before, record);
    if (!request.preview && content !== recordText(before)) {
      const output = outputFor(before, record, [
        ...files,
        ...changedKustomizations(before, record),
        { path: RECORD_FILE, content },
      ]);
      const checked = withEditedRemoved(folder, output, request.force);
      // A patch that was edited is kept, and must not hold up an undo.
      writeOutput(folder, { ...checked, obsolete: [...checked.obsolete, ...outdated] }, request.force ?? false);
    }
    return outdated.length > 0 ? { ...result, notes: [...result.notes, PATCHES_GO] } : result;
  }
  return request.preview ? work() : withOutputFolder(openRecord(request).folder, work);
}

function changedKustomizations(before: AdoptionRecord, after: AdoptionRecord): FileToWrite[] {
  const folders = appliedFolders(before);
  const earlier = kustomizations(before, folders);
  return kustomizations(after, folders)
    .filter(({ content }, index) => content !== earlier[index]?.content)
    .map(withSeal);
}

/** An edited instance that stayed behind would have lost its graph. */
function withEditedRemoved(folder: string, output: Output, force = false): Output {
  const { orphans } = compareOutput(folder, output);
  if (orphans.length > 0 && !force) {
    throw new UsageError(
      `Nothing was done, because these files were edited: ${orphans.slice(0, 10).join(', ')}. Move them out of the ` +
        'folder, an instance with a copy of its graph, or delete them with --force.',
    );
  }
  const digests = orphans.map((file) => [file, digestOf(textOnDisk(folder, file) ?? '')] as const);
  return { ...output, digests: new Map([...output.digests, ...digests]) };
}

export function withObjects(record: AdoptionRecord, objects: readonly RecordedObject[]): AdoptionRecord {
  return { ...record, resources: [...objects, ...record.resources.filter((resource) => !isObject(resource))] };
}
