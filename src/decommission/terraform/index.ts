import { posix } from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { Decommissioner, Handover, Source } from '../handover.js';
import type { Release } from '../release.js';
import { instancePaths } from './blocks.js';
import { GUIDE } from './guide.js';
import { TerraformSteps } from './manual-steps.js';
import { RootPatches } from './root-patch.js';
import { stepsOf } from './steps.js';

export const terraform: Decommissioner = {
  guide: GUIDE,
  async handOver(releases, source) {
    const released = new Set(releases.flatMap((release) => release.released));
    const byHand = new TerraformSteps(instancePaths(source.plan.estate, released));
    const patched = await patchesOf(
      releases.filter(({ promoted }) => promoted.length > 0),
      source,
    );
    return releases.map((release) => {
      const { files = [], ...rest } = patched.get(release) ?? {};
      return { ...rest, release, files: [...files, { path: `${release.stem}.tf.txt`, content: byHand.of(release) }] };
    });
  },
};

/** The deployments of one root share its code, and so one patch, which lies with the first that it releases. */
async function patchesOf(releases: readonly Release[], source: Source): Promise<Map<Release, Handover>> {
  const handovers = new Map<Release, Handover>();
  if (releases.length === 0) return handovers;
  const { patchText } = await import('../patch/format.js');
  const patches = new RootPatches(source);

  for (const [root, own] of groupBy(releases, (release) => release.root.root)) {
    const patch = patches.of(root, own);
    const ids = new Set(patch.leaving.map(({ deployment }) => deployment));
    const first = own.find((release) => ids.has(release.root.id));
    const path = `${first?.stem}.patch`;
    const apply = patches.repository.applyCommand(posix.join(source.out, path));
    const notes = [
      `Makes ${[...ids].join(', ')} forget what ACK manages, without destroying it.`,
      'It needs Terraform 1.7 or OpenTofu 1.10, or later. Apply nothing that fails `ack-adopt check-plan`.',
      ...Array.from(patch.leftOut, ([{ address }, reason]) => `Left out: ${address}. ${reason}`),
    ];
    for (const release of own) {
      const others = [...ids].filter((id) => id !== release.root.id);
      handovers.set(release, {
        release,
        files: release === first ? [{ path, content: patchText(notes, patch.edits, patches.repository) }] : [],
        steps: stepsOf({ release, patch, apply, others, out: source.out }),
        leftOut: [...patch.leftOut.keys()].filter(({ deployment }) => deployment === release.root.id),
      });
    }
  }
  return handovers;
}
