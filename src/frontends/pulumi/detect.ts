import path from 'node:path';
import { unlessUnreadable } from '../../model/diagnostic.js';
import { LIMITS } from '../../model/limits.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FrontendInput } from '../frontend.js';
import { isStackExport } from '../state-files.js';

const PROJECT_FILE = /(^|\/)Pulumi\.ya?ml$/i;
const PROGRAM_FILE = /\.([mc]?[jt]s|tsx|py)$/i;
const NOT_A_PROGRAM = /\.(d|test|spec|min)\.\w+$|(^|\/)(test_\w+|\w+_test|conftest)\.py$/;
const SCRIPT_IMPORT = /(?:\bfrom|\bimport|\brequire\s*\()\s*["']@pulumi\/awsx?["'/]/;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) [\w, ]*\bpulumi_awsx?\b/m;
const HEAD_BYTES = 100;

/** What there is of Pulumi. Finding it loads no parser. */
export interface Detected {
  readonly projectFiles: readonly string[];
  /** Programs that use AWS and lie in no project's folder. */
  readonly looseFiles: readonly string[];
  readonly exportFiles: readonly string[];
}

export function detect({ workspace, stateFiles }: FrontendInput): Detected {
  const projectFiles = workspace.files.filter((file) => PROJECT_FILE.test(file));
  const folders = new Set(projectFiles.map((file) => path.posix.dirname(file)));
  return {
    projectFiles,
    looseFiles: workspace.files.filter(
      (file) => isProgramFile(file) && !nearest(folders, file) && usesAws(workspace, file),
    ),
    exportFiles: stateFiles.filter((file) => isExport(workspace, file)),
  };
}

export function isProgramFile(file: string): boolean {
  return PROGRAM_FILE.test(file) && !NOT_A_PROGRAM.test(file);
}

/** The innermost of `folders` that holds the file. */
export function nearest(folders: ReadonlySet<string>, file: string): string | undefined {
  const folder = path.posix.dirname(file);
  if (folders.has(folder)) return folder;
  return folder === '.' ? undefined : nearest(folders, folder);
}

export function usesAws(workspace: Workspace, file: string): boolean {
  const awsImport = file.endsWith('.py') ? PYTHON_IMPORT : SCRIPT_IMPORT;
  return awsImport.test(unlessUnreadable(() => workspace.skimText(file)) ?? '');
}

/** A file that cannot be read is reported by the Terraform front end, which is given the same files. */
function isExport(workspace: Workspace, file: string): boolean {
  // A large Terraform state is not parsed only to be told apart.
  const bytes = unlessUnreadable(() => workspace.readBytes(file, LIMITS.evidenceFileBytes));
  if (bytes?.subarray(0, HEAD_BYTES).includes('"terraform_version"')) return false;
  return isStackExport(unlessUnreadable(() => workspace.readJson(file)) ?? null);
}
