import { posix } from 'node:path';
import type { Workspace } from '../../workspace/workspace.js';

/** The workspace that `terraform workspace select` last chose for the root, if on record. Throws an `InputError`. */
export function selectedWorkspace(workspace: Workspace, root: string): string | undefined {
  const file = posix.join(root, '.terraform/environment');
  return workspace.hasFile(file) ? workspace.readText(file).trim() || undefined : undefined;
}
