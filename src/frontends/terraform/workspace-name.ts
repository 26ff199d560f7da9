import { posix } from 'node:path';
import { unlessUnreadable } from '../../model/diagnostic.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The workspace that `terraform workspace select` last chose for the root, if that is on record. */
export function selectedWorkspace(workspace: Workspace, root: string): string | undefined {
  const file = posix.join(root, '.terraform/environment');
  if (!workspace.hasFile(file)) return undefined;
  return unlessUnreadable(() => workspace.readText(file).trim()) || undefined;
}
