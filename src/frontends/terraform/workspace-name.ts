import { posix } from 'node:path';
import { stringValue, unknownValue, type Value } from '../../model/value.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { DeploymentRun } from './run.js';
import { argumentOf, blocksOf, literalText } from './syntax/tree.js';

/** The workspace that `terraform workspace select` last chose for the root, if on record. Throws an `InputError`. */
export function selectedWorkspace(workspace: Workspace, root: string): string | undefined {
  const file = posix.join(root, '.terraform/environment');
  return workspace.hasFile(file) ? workspace.readText(file).trim() || undefined : undefined;
}

/** `terraform.workspace`. HCP Terraform has no workspace called `default`, so there that is never assumed. */
export function workspaceValue(run: DeploymentRun): Value {
  const { root } = run.deployment;
  if (run.deployment.workspace !== undefined) return stringValue(run.deployment.workspace);
  if (run.unit?.workspace) return run.unit.workspace;
  const selected = selectedWorkspace(run.workspace, run.workingFolder);
  const blocks = run.code.config?.settings.flatMap(({ body }) => body.blocks) ?? [];
  const backend = blocks.findLast(({ type }) => type === 'cloud' || type === 'backend');
  const unknown = (message: string, remedy: string): Value =>
    unknownValue({ cause: 'environment', message, remedy, at: backend?.at });

  if (backend?.type === 'cloud') {
    const [named] = blocksOf(backend.body, 'workspaces').flatMap(({ body }) => argumentOf(body, 'name') ?? []);
    const name = literalText(named) ?? selected;
    if (name !== undefined) return stringValue(name);
    const remedy = 'Pass --workspace, or --state.';
    return unknown('the cloud block does not name one workspace, and none is selected', remedy);
  }
  if (backend?.labels[0] === 'remote') {
    const message = 'with the remote backend, terraform.workspace depends on whether the run is local or remote';
    return unknown(message, 'Pass --workspace with its value, or --state.');
  }
  if (selected === undefined) {
    const message = 'terraform.workspace is taken to be "default", since no other workspace is selected.';
    run.assumptions.set(message, { message, at: { file: [...run.files][0] ?? root, line: 1 } });
  }
  return stringValue(selected ?? 'default');
}
