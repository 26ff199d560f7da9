import { posix } from 'node:path';
import type { DeploymentRun } from '../../frontends/terraform/run.js';
import { groupBy, remembered } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import type { Group } from '../../plan/plan.js';
import { firstOf } from '../../text/first-of.js';
import { blocks, bullets, code, codeBlock, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import { RELEASE_SCRIPT } from '../../workspace/output-paths.js';
import type { Release } from '../release.js';
import type { Commands } from './commands.js';
import type { RootPatch } from './root-patch.js';

// One patch may serve a thousand deployments, each with steps of its own.
const leavingIn = remembered(({ leaving }: RootPatch) => groupBy(leaving, ({ deployment }) => deployment));
export const leftOutIn = remembered(({ leftOut }: RootPatch) => groupBy(leftOut, ([{ deployment }]) => deployment));
const allLeavingIn = remembered(({ leaving }: RootPatch) => new Set(leaving));

/** How to apply a root's patch to one of the deployments that it releases. `out` is from the scanned folder. */
export function patchSteps(run: DeploymentRun, patch: RootPatch, commands: Commands, out: string): string {
  const { id, root, variables } = run.deployment;
  const leaving = leavingIn(patch);
  const others = [...leaving.keys()].filter((other) => other !== id);
  const copies = patch.copies.map(({ from, to }) => `${code(from)} to ${code(to)}`);
  const script = (step: string): string =>
    code(`${shellWord(posix.join(out, RELEASE_SCRIPT))} ${step} ${shellWord(id)}`);

  return blocks(
    `The patch makes the ${run.unit ? 'unit' : 'root'} ${code(root)} forget ` +
      `${count(leaving.get(id)?.length ?? 0, 'resource')}. In the scanned folder, run ${script('plan')}. ` +
      `It stops unless ${code(commands.adopted)} shows that ACK manages them and the audit that the code is unchanged, and then does this:`,
    codeBlock('sh', [[commands.patch, ...commands.plan, commands.check].join(' &&\n  ')]),
    variables.some((source) => 'name' in source) &&
      `Give \`plan\` the variables that you gave ack-adopt too, for example in ${code('TF_CLI_ARGS_plan')}.`,
    others.length > 0 &&
      `The same patch releases the root's other deployments: ${firstOf(others.map(code), ', ')}. ` +
        'Apply it once, and check every plan before you merge.',
    `If that passes, merge the change, and run ${script('apply')}, or:`,
    codeBlock('sh', [commands.apply]),
    'If you have another root to release, generate again first, or else name both in one call of `plan`.',
    copies.length > 0 && 'Others may use these modules, so the patch edits copies:',
    copies.length > 0 && foldedIfLong(copies.length, count(copies.length, 'module'), bullets(copies)),
  );
}

export function leftOutSteps({ root, stem }: Release, patch: RootPatch): string | undefined {
  const own = leftOutIn(patch).get(root.id) ?? [];
  const rows = Array.from(
    groupBy(own, ([, reason]) => reason),
    ([reason, alike]) => [alike.map(([{ address }]) => code(address)).join(', '), plain(reason)],
  );
  if (rows.length === 0) return undefined;
  return blocks(
    `**No safe patch exists for these, so they stay in Terraform.** ${code(`${stem}.tf.txt`)} has the steps by hand.`,
    foldedIfLong(rows.length, count(rows.length, 'reason'), table(['Left out', 'Why'], rows)),
  );
}

/** No command changes an instance once one of its members is released. `groups` are the deployment's. */
export function splitInstances(
  groups: readonly Group[],
  patch: RootPatch,
  promoted: readonly Resource[],
): string | undefined {
  const [leaves, isPromoted] = [allLeavingIn(patch), new Set(promoted)];
  const stranded = groups
    .filter(({ members }) => members.some(({ resource }) => leaves.has(resource)))
    .flatMap(({ members }) =>
      members.flatMap(({ resource }) => (isPromoted.has(resource) ? [] : code(resource.address))),
    );
  if (stranded.length === 0) return undefined;
  return blocks(
    '**Promote these first, if you ever mean to.** Each shares a graph instance with what the patch releases, and no ' +
      'command changes an instance after that:',
    foldedIfLong(stranded.length, count(stranded.length, 'object'), bullets(stranded)),
  );
}
