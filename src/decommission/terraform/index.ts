import type { Decommissioner } from '../handover.js';
import { instancePaths } from './blocks.js';
import { GUIDE } from './guide.js';
import { TerraformSteps } from './manual-steps.js';

export const terraform: Decommissioner = {
  guide: GUIDE,
  handOver(releases, { plan }) {
    const released = new Set(releases.flatMap((release) => release.released));
    const steps = new TerraformSteps(instancePaths(plan.estate, released));
    return releases.map((release) => ({
      release,
      files: [{ path: `${release.stem}.tf.txt`, content: steps.of(release) }],
    }));
  },
};
