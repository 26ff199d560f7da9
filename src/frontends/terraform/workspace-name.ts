import { posix } from 'node:path';
import { stringValue, unknownValue, type Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import { backendBlockOf } from './config/backend.js';
import type { DeploymentRun } from './run.js';
import { argumentOf, blocksOf, literalText } from './syntax/tree.js';

/** The workspace that `terraform workspace select` last chose for the root, if on record. Throws an `InputError`. */
export function selectedWorkspace(workspace: Workspace, root: string): string | undefined {
  const file = posix.join(root, '.terraform/environment');
  return workspace.hasFile(file) ? workspace.readText(file).trim() || undefined : undefined;
}

/** A folder has one selection, which says nothing about a deployment that was given a name of its own. */
export function selectedFor({ deployment, workspace, workingFolder }: DeploymentRun): string | undefined {
  return deployment.id === deployment.root ? selectedWorkspace(workspace, workingFolder) : undefined;
}

/** The workspace that the user names, or else Terragrunt. */
export function namedWorkspace({ deployment, unit }: DeploymentRun): Value | undefined {
  return deployment.workspace === undefined ? unit?.workspace : stringValue(deployment.workspace);
}

/** Whether the code or its backend is written for several workspaces. It holds once the deployment is evaluated. */
export function expectsWorkspaces({ code, lacksWorkspace }: DeploymentRun): boolean {
  const body = backendBlockOf(code.config)?.body;
  if (lacksWorkspace || body?.attributes.has('workspace_key_prefix')) return true;
  return body !== undefined && blocksOf(body, 'workspaces').some((block) => !block.body.attributes.has('name'));
}

const NAME_WORKSPACE =
  'Which workspace is deployed? Pass --workspace NAME, or list each with its `workspace` under `deployments:` in ' +
  'ack-adopt.yaml. `terraform workspace list` shows them.';

/** `terraform.workspace`. Code that reads it is deployed in several, so `default` is never assumed. */
export function workspaceValue(run: DeploymentRun): Value {
  const { root } = run.deployment;
  const given = namedWorkspace(run);
  if (given) return given;
  const selected = selectedFor(run);
  const backend = backendBlockOf(run.code.config);
  const unknown = (message: string, remedy: string): Value => {
    run.lacksWorkspace = true;
    const blocker = { kind: 'workspace', cause: message, remedy } as const;
    return unknownValue({ cause: 'environment', message, remedy, at: backend?.at, blocker });
  };

  if (backend?.type === 'cloud') {
    const [named] = blocksOf(backend.body, 'workspaces').flatMap(({ body }) => argumentOf(body, 'name') ?? []);
    const name = literalText(named) ?? selected;
    if (name !== undefined) return stringValue(name);
    return unknown('the cloud block does not name one workspace, and none is selected', NAME_WORKSPACE);
  }
  if (backend?.labels[0] === 'remote') {
    const message = 'with the remote backend, terraform.workspace depends on whether the run is local or remote';
    return unknown(message, 'Pass --workspace with its value, or --state.');
  }
  if (selected !== undefined) return stringValue(selected);
  // The local backend keeps only that workspace's state there.
  if (!backend && run.state?.file === posix.join(root, 'terraform.tfstate')) return stringValue('default');
  return unknown('the code reads terraform.workspace, and no workspace is given', NAME_WORKSPACE);
}
