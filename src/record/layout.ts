import type { Diagnostic } from '../model/diagnostic.js';
import type { Resource } from '../model/estate.js';
import { folderOfPath, GRAPHS_FOLDER, inFolder, TOP } from '../workspace/output-paths.js';
import {
  type AdoptionRecord,
  isApplicable,
  type LayoutName,
  objectsOf,
  ownFileOf,
  type RecordedFolder,
} from './record.js';

/** Where one run puts its files. */
export interface Layout {
  readonly name: LayoutName;
  /** Of the deployments that this run has in scope. Empty in the `flat` layout. */
  readonly folders: readonly RecordedFolder[];
  readonly graphsFolder: string;
  readonly diagnostics: readonly Diagnostic[];
  /** The folder of the manifest or instance that holds these resources. */
  folderOf(resources: readonly Resource[]): string;
}

export const FLAT: Layout = { name: 'flat', folders: [], graphsFolder: TOP, diagnostics: [], folderOf: () => TOP };

/** Where a deployment's files go: its path from the output folder. The deployment is one of the record's last run. */
export function deploymentPath(record: AdoptionRecord, deployment: string, file: string): string {
  return inFolder(deploymentFolder(record, { scanned: record.scanned, deployment }), file);
}

/** The top of the output folder in the `flat` layout, and for a deployment that no run has had in scope. */
export function deploymentFolder(
  { folders = [] }: AdoptionRecord,
  { scanned, deployment }: { readonly scanned: string; readonly deployment: string },
): string {
  return folders.find((one) => one.scanned === scanned && one.deployment === deployment)?.folder ?? TOP;
}

/** The folders that have a report of their own. */
export function pageFolders({ layout, folders = [] }: AdoptionRecord): string[] {
  return layout === 'folders' ? [...new Set(folders.map(({ folder }) => folder))].sort() : [TOP];
}

/** The folders that have a kustomization. One with nothing to apply has an empty one, lest a GitOps tool make its own. */
export function appliedFolders(record: AdoptionRecord): string[] {
  const files = objectsOf(record).flatMap((object) => [object.file, ownFileOf(object)]);
  const graphs = record.layout === 'folders' ? [GRAPHS_FOLDER] : [];
  return [...new Set([...pageFolders(record), ...graphs, ...files.map(folderOfPath)])].sort();
}

export function hasApplicable(record: AdoptionRecord): boolean {
  return objectsOf(record).some(isApplicable);
}
