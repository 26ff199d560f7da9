import { posix } from 'node:path';
import type { DeploymentRun } from '../../frontends/terraform/run.js';
import { idOf } from '../../model/estate.js';
import { shellWord } from '../../text/shell.js';
import { CLUSTER_SCRIPT } from '../../workspace/output-paths.js';

/** What releases one deployment, to be run in the scanned folder. */
export interface Commands {
  readonly deployment: string;
  /** Succeeds if ACK manages what the deployment has promoted. */
  readonly adopted: string;
  readonly patch: string;
  /** Succeeds once the patch is applied. */
  readonly isPatched: string;
  readonly plan: readonly string[];
  readonly check: string;
  readonly apply: string;
  readonly cleanUp: string;
}

interface Patched extends Pick<Commands, 'patch' | 'isPatched'> {
  /** Tells this deployment's plan from those of the same root. */
  readonly name: string;
  readonly holders: readonly string[];
  /** The output folder, from the scanned one. */
  readonly out: string;
}

export function commandsFor(run: DeploymentRun, { patch, isPatched, name, holders, out }: Patched): Commands {
  const { id, root, workspace, variables, backendConfig = [] } = run.deployment;
  const fromRoot = (file: string): string =>
    shellWord(posix.relative(run.loader.absolute(root), run.loader.absolute(file)));
  const varFiles = variables.flatMap((source) => ('file' in source ? `-var-file=${fromRoot(source.file)}` : []));
  const backend = backendConfig.map((file) => `-backend-config=${fromRoot(file)}`);
  const program = [...(workspace === undefined ? [] : [`TF_WORKSPACE=${shellWord(workspace)}`]), ...programOf(run)];
  const command = (...args: string[]): string => [...program, ...args].join(' ');

  // A plan holds secrets, so it goes where neither git nor a scan looks. Terragrunt runs Terraform in another folder.
  const folder = run.unit ? '.terragrunt-cache' : '.terraform';
  const saved = (suffix: string): string => shellWord(posix.join(root, folder, `${name}.${suffix}`));
  const planFile = run.unit ? `"$PWD"/${saved('tfplan')}` : shellWord(`${folder}/${name}.tfplan`);
  const scopes = holders.map((holder) => `--only ${shellWord(idOf(holder, '.'))}`);
  return {
    deployment: id,
    adopted: `${shellWord(`./${posix.join(out, CLUSTER_SCRIPT)}`)} adopted ${scopes.join(' ')}`,
    patch,
    isPatched,
    plan: [
      command('init', ...(backend.length > 0 ? ['-reconfigure', ...backend] : [])),
      command('plan', ...varFiles, `-out=${planFile}`),
      `${command('show', '-json', planFile)} > ${saved('json')}`,
    ],
    check: `ack-adopt check-plan ${shellWord(out)} --root ${shellWord(id)} --plan ${saved('json')}`,
    apply: command('apply', planFile),
    cleanUp: `rm -f ${saved('tfplan')} ${saved('json')}`,
  };
}

function programOf({ unit, deployment: { root }, workspace, code: { files } }: DeploymentRun): string[] {
  if (unit) return ['terragrunt', 'run', '--working-dir', shellWord(root), '--'];
  const lock = posix.join(root, '.terraform.lock.hcl');
  const isTofu =
    files.some((file) => /\.tofu(\.json)?$/.test(file)) ||
    (workspace.hasFile(lock) && workspace.skimText(lock).includes('registry.opentofu.org'));
  return [isTofu ? 'tofu' : 'terraform', ...(root === '.' ? [] : [`-chdir=${shellWord(root)}`])];
}
