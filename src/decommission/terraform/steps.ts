import { posix } from 'node:path';
import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import type { DeploymentRun } from '../../frontends/terraform/run.js';
import { groupBy } from '../../model/collections.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import type { Release } from '../release.js';
import type { RootPatch } from './root-patch.js';

export interface StepsInput {
  readonly release: Release;
  readonly patch: RootPatch;
  /** The `git apply` of the root's patch. */
  readonly apply: string;
  /** The other deployments that the same patch releases. */
  readonly others: readonly string[];
  /** The output folder, from the scanned one. */
  readonly out: string;
}

/** What to do for one deployment now. */
export function stepsOf(input: StepsInput): string | undefined {
  const { release, patch } = input;
  const isOwn = ({ deployment }: { deployment: string }): boolean => deployment === release.root.id;
  const leaving = patch.leaving.filter(isOwn).length;
  const run = rootModuleOf(release.root)?.site.run;
  const leftOut = groupBy(
    [...patch.leftOut].filter(([resource]) => isOwn(resource)),
    ([, reason]) => reason,
  );
  const rows = Array.from(leftOut, ([reason, own]) => [
    own.map(([{ address }]) => code(address)).join(', '),
    plain(reason),
  ]);
  const copies = patch.copies.map(({ from, to }) => `${code(from)} to ${code(to)}`);
  const steps = blocks(
    leaving > 0 && run && patchSteps(input, leaving, run),
    leaving > 0 && copies.length > 0 && 'Others may use these modules, so the patch edits copies:',
    leaving > 0 && copies.length > 0 && foldedIfLong(copies.length, count(copies.length, 'module'), bullets(copies)),
    rows.length > 0 &&
      `**No safe patch exists for these, so they stay in Terraform.** ${code(`${release.stem}.tf.txt`)} has the steps by hand.`,
    rows.length > 0 && foldedIfLong(rows.length, count(rows.length, 'reason'), table(['Left out', 'Why'], rows)),
  );
  return steps || undefined;
}

function patchSteps({ release, apply, others, out }: StepsInput, leaving: number, run: DeploymentRun): string {
  const { id, root } = release.root;
  const { workspace, variables, backendConfig = [] } = run.deployment;
  const fromRoot = (file: string): string =>
    shellWord(posix.relative(run.loader.absolute(root), run.loader.absolute(file)));
  const varFiles = variables.flatMap((source) => ('file' in source ? `-var-file=${fromRoot(source.file)}` : []));
  const backend = backendConfig.map((file) => `-backend-config=${fromRoot(file)}`);
  const program = [...(workspace === undefined ? [] : [`TF_WORKSPACE=${shellWord(workspace)}`]), ...programOf(run)];
  const command = (...args: string[]): string => [...program, ...args].join(' ');
  // Terragrunt runs Terraform in its cache, and the others in the root.
  const planFile = run.unit ? `"$PWD"/${shellWord(posix.join(root, 'release.tfplan'))}` : 'release.tfplan';
  const json = shellWord(posix.join(root, 'release.json'));
  const hasVariables = variables.some((source) => 'name' in source);

  return blocks(
    `The patch makes ${run.unit ? 'the unit' : 'the root'} ${code(root)} forget ${count(leaving, 'resource')}. In the scanned folder, run:`,
    codeBlock('sh', [
      `${apply} &&`,
      `  ${command('init', ...(backend.length > 0 ? ['-reconfigure', ...backend] : []))} &&`,
      `  ${command('plan', ...varFiles, `-out=${planFile}`)} &&`,
      `  ${command('show', '-json', planFile)} > ${json} &&`,
      `  ack-adopt check-plan ${shellWord(out)} --root ${shellWord(id)} --plan ${json}`,
    ]),
    hasVariables && 'Give `plan` the variables that you gave ack-adopt too.',
    others.length > 0 &&
      `The same patch releases ${others.map(code).join(', ')}. Apply it once, and check every plan before you merge.`,
    'If that passes, merge the change and apply it:',
    codeBlock('sh', [command('apply', planFile)]),
  );
}

function programOf({ unit, deployment: { root }, workspace, code: { files } }: DeploymentRun): string[] {
  if (unit) return ['terragrunt', 'run', '--working-dir', shellWord(root), '--'];
  const lock = posix.join(root, '.terraform.lock.hcl');
  const isTofu =
    files.some((file) => /\.tofu(\.json)?$/.test(file)) ||
    (workspace.hasFile(lock) && workspace.skimText(lock).includes('registry.opentofu.org'));
  return [isTofu ? 'tofu' : 'terraform', ...(root === '.' ? [] : [`-chdir=${shellWord(root)}`])];
}
