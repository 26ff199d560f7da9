import type { FrontendInput } from '../frontends/frontend.js';
import { isStateFileName } from '../model/deployment.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate } from '../model/estate.js';

/** What a tag or an ARN selects would look unmanaged, although a state file in the scanned folder may hold it. */
export function unreadStates({ workspace }: FrontendInput, { deployments }: Estate): Diagnostic[] {
  if (!deployments.some(({ selection }) => selection && selection.selector.by !== 'stack')) return [];
  const read = new Set(deployments.flatMap(({ stateFiles }) => stateFiles));
  return workspace.files
    .filter((file) => isStateFileName(file) && !read.has(file) && !workspace.isEmpty(file))
    .map((file) => ({
      severity: 'warning',
      code: 'state-not-read',
      message: `${file} was not read, so a resource that only it holds looks unmanaged.`,
      remedy: 'Give it to its code with --state, or name it as a `root` under `deployments:` in ack-adopt.yaml.',
      at: { file, line: 1 },
    }));
}
