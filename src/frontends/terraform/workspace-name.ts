import { posix } from 'node:path';
import { InputError } from '../../model/diagnostic.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The workspace that `terraform workspace select` last chose for the root, if that is on record. */
export function selectedWorkspace(workspace: Workspace, root: string): string | undefined {
  const file = posix.join(root, '.terraform/environment');
  try {
    return workspace.hasFile(file) ? workspace.readText(file).trim() || undefined : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
