import type { Flavour } from '../model/estate.js';
import { formatSpan } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { oneLine } from '../text/one-line.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { retainList } from './cloudformation.js';
import { type Release, releasesOf } from './release.js';
import { TerraformSteps } from './terraform.js';
import { instancePaths } from './terraform-blocks.js';

/** One file of steps for each root that releases something. The user reviews and follows them by hand. */
export function decommissionFiles(plan: Plan): FileToWrite[] {
  const releases = releasesOf(plan);
  const terraform = new TerraformSteps(
    instancePaths(plan.estate, new Set(releases.flatMap(({ released }) => released))),
  );
  const writers: Record<Flavour, (release: Release) => string> = {
    terraform: (release) => terraform.of(release),
    cloudformation: retainList,
    pulumi: urnList,
  };
  return releases.map((release) => ({ path: release.file, content: writers[release.root.flavour](release) }));
}

function urnList({ released }: Release): string {
  const header = ['# Each resource below needs the option retainOnDelete, deployed, before its code is deleted.'];
  if (released.some(({ urn }) => urn === undefined)) {
    header.push('# A URN is shown only where the stack is known: generate with --stack or --state.');
  }
  const lines = released.map(({ urn, address, at }) => oneLine(`${urn ?? address}  # ${formatSpan(at)}`));
  return `${[...header, '', ...lines].join('\n')}\n`;
}
