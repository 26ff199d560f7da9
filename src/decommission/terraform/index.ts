import { posix } from 'node:path';
import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import { groupBy } from '../../model/collections.js';
import { blocks, code } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';
import { realPath } from '../../workspace/boundary.js';
import type { FileToWrite } from '../../workspace/output-changes.js';
import type { Decommissioner, Handover, Source } from '../handover.js';
import { patchText } from '../patch/format.js';
import { Repository } from '../patch/repository.js';
import type { Release } from '../release.js';
import { instancePaths } from './blocks.js';
import { type Commands, commandsFor } from './commands.js';
import { RELEASED_FILE } from './file-edits.js';
import { GUIDE } from './guide.js';
import { IGNORE_TAGS_FILE, ignoreTagsEdits } from './ignore-tags.js';
import { TerraformSteps } from './manual-steps.js';
import { type RootPatch, RootPatches } from './root-patch.js';
import { releaseScript } from './script.js';
import { leftOutIn, leftOutSteps, patchSteps, splitInstances } from './steps.js';

/** A deployment's part in its root's patch. */
interface Patched extends Omit<Handover, 'release'> {
  readonly commands?: Commands;
}

export const terraform: Decommissioner = {
  guide: GUIDE,
  handOver(releases, source) {
    const repository = new Repository(source.workspace);
    const released = new Set(releases.flatMap((release) => release.released));
    const byHand = new TerraformSteps(instancePaths(source.plan.estate, released), source.workspace);
    const patched = patchesOf(releases, source, repository);
    const tags = tagSteps(source, repository);
    const commands = [...patched.values()].flatMap((one) => one.commands ?? []);
    const shared = [
      ...tags.files,
      ...(commands.length > 0 ? [releaseScript(commands, scannedFrom(source), source.out)] : []),
    ];

    return releases.map((release, index) => {
      const { files = [], steps, leftOut } = patched.get(release) ?? {};
      const manual = { path: `${release.stem}.tf.txt`, content: byHand.of(release) };
      return {
        release,
        files: [...files, manual, ...(index === 0 ? shared : [])],
        steps: blocks(tags.stepsFor(release.root.root), steps) || undefined,
        leftOut,
      };
    });
  },
};

/** The deployments of one root share its code, and so one patch, which lies with the first that it releases. */
function patchesOf(releases: readonly Release[], source: Source, repository: Repository): Map<Release, Patched> {
  const patched = new Map<Release, Patched>();
  const promoting = releases.filter(({ promoted }) => promoted.length > 0);
  if (promoting.length === 0) return patched;
  const patches = new RootPatches(source, repository);
  const { out, plan } = source;
  const groups = groupBy(plan.groups, ({ unit }) => unit.deployment);

  for (const [root, own] of groupBy(promoting, (release) => release.root.root)) {
    const patch = patches.of(root, own);
    const ids = new Set(patch.leaving.map(({ deployment }) => deployment));
    const first = own.find((release) => ids.has(release.root.id));
    const path = `${first?.stem}.patch`;
    const applying = {
      patch: repository.applyCommand(posix.join(out, path), patch.edits),
      isPatched: `grep -qsF ${shellWord(patch.mark)} ${shellWord(posix.join(root, RELEASED_FILE))}`,
    };
    for (const release of own) {
      const run = ids.has(release.root.id) ? rootModuleOf(release.root)?.site.run : undefined;
      const name = `release-${posix.basename(release.stem)}`;
      const commands = run && commandsFor(run, { ...applying, name, holders: release.holders, out });
      patched.set(release, {
        files: release === first ? [{ path, content: patchText(notesOn(patch, ids), patch.edits, repository) }] : [],
        steps: blocks(
          splitInstances(groups.get(release.root.id) ?? [], patch, release.promoted),
          run && commands && patchSteps(run, patch, commands, out),
          leftOutSteps(release, patch),
        ),
        leftOut: (leftOutIn(patch).get(release.root.id) ?? []).map(([resource]) => resource),
        commands,
      });
    }
  }
  return patched;
}

function notesOn({ leftOut }: RootPatch, deployments: ReadonlySet<string>): string[] {
  return [
    `Makes ${[...deployments].join(', ')} forget what ACK manages, without destroying it.`,
    'It needs Terraform 1.7 or OpenTofu 1.10, or later. Apply nothing that fails `ack-adopt check-plan`.',
    ...Array.from(leftOut, ([{ address }, reason]) => `Left out: ${address}. ${reason}`),
  ];
}

function tagSteps(
  { plan, workspace, out }: Source,
  repository: Repository,
): { files: FileToWrite[]; stepsFor(root: string): string } {
  const settings = ignoreTagsEdits(plan.estate, workspace, repository);
  const edits = [...settings.values()].flatMap((one) => one.edits);
  const notes = ["Makes every root's AWS providers ignore ACK's tags. Apply it once, before the first promotion."];
  const command = code(repository.applyCommand(posix.join(out, IGNORE_TAGS_FILE), edits));
  return {
    files: edits.length > 0 ? [{ path: IGNORE_TAGS_FILE, content: patchText(notes, edits, repository) }] : [],
    stepsFor(root) {
      const { edits: own = [], byHand = [] } = settings.get(root) ?? {};
      return blocks(
        own.length > 0 &&
          `Before you promote, have Terraform ignore ACK's tags. In the scanned folder, run ${command}.`,
        byHand.length > 0 && `Add \`ignore_tags\` by hand to the providers at ${byHand.map(code).join(', ')}.`,
      );
    },
  };
}

function scannedFrom({ workspace, out }: Source): string {
  const withSlashes = (folder: string): string => realPath(workspace.absolute(folder)).replaceAll('\\', '/');
  return posix.relative(withSlashes(out), withSlashes('.'));
}
