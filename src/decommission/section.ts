import { formatSpan } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { blocks, code, count, foldedIfLong, plain, table } from '../text/markdown.js';
import { fromOwnFolder } from '../workspace/output-paths.js';
import { DECOMMISSIONERS, flavourOfSteps } from './flavours.js';
import type { Handover } from './handover.js';
import { type Referrer, referrersOf } from './referrers.js';
import type { Release } from './release.js';

/** The report's last section, without its heading. */
export function decommissionSection(plan: Plan, handovers: readonly Handover[]): string {
  const releases = handovers.map(({ release }) => release);
  const deployments = new Set(plan.objects.map(({ resource }) => resource.deployment));
  const roots = [
    ...releases.map(({ root }) => root),
    ...plan.estate.deployments.filter(({ id }) => deployments.has(id)),
  ];
  const flavours = new Set(roots.map(flavourOfSteps));
  const hasTerraform = flavours.has('terraform');
  const guides = Array.from(DECOMMISSIONERS, ([flavour, { guide }]) => (flavours.has(flavour) ? guide : undefined));
  if (releases.length === 0) return blocks('Nothing can be released yet, because no object can be applied.', ...guides);
  return blocks(
    'These steps make the IaC forget each adopted or folded resource without deleting it. **Release only objects that ' +
      'are promoted and synced.** ACK does not manage a read-only object, so nothing would. `./cluster.sh adopted` ' +
      'fails until the cluster shows that it manages every promoted one.',
    foldedIfLong(releases.length, count(releases.length, 'root'), overview(handovers)),
    ...releases.flatMap(gapsOf),
    ...guides,
    ...handovers.flatMap(({ release, steps }) => (steps ? [`### Releasing ${code(release.root.id)}`, steps] : [])),
    referrers(referrersOf(plan, releases), hasTerraform),
    '### Last',
    `${hasTerraform ? 'A `removed` block records a release by itself. Without one, once' : 'Once'} the IaC has let go, run ` +
      '`ack-adopt release . --only SCOPE` before you generate again; `.` is everything. Otherwise that run finds the ' +
      'resources gone, and makes their objects read-only.',
  );
}

function overview(handovers: readonly Handover[]): string {
  const rows = handovers.map(({ release: { root, stem, resources, released, unready }, files }) => [
    code(root.id),
    String(released.length),
    String(resources.length - released.length),
    unready > 0 ? `**${unready}**` : '0',
    files
      .filter(({ path }) => path.startsWith(`${stem}.`))
      .map(({ path }) => `[${plain(path)}](${fromOwnFolder(path)})`)
      .join(', '),
  ]);
  return table(['Root', 'To release', 'Not adopted', 'Objects not yet `ready`', 'Steps'], rows);
}

function gapsOf({ root: { id, incomplete } }: Release): string[] {
  const [reason] = incomplete;
  return reason === undefined ? [] : [`${code(id)} may hold more than its steps list, because ${plain(reason)}.`];
}

function referrers(all: readonly Referrer[], hasTerraform: boolean): string | undefined {
  if (all.length === 0) return undefined;
  const rows = all.map(({ address, at, targets, hasMore }) => [
    code(address),
    code(formatSpan(at)),
    targets.map((target) => code(target.address)).join(', ') + (hasMore ? ' and more' : ''),
  ]);
  return blocks(
    '### What stays and refers to something released',
    `${hasTerraform ? 'A Terraform patch sees to these. By hand, replace' : 'In code that stays, replace'} each reference with ` +
      'a look-up or with its value, which is under `identifiers` in `adoption.json`.',
    foldedIfLong(rows.length, count(rows.length, 'declaration'), table(['Stays', 'Source', 'Refers to'], rows)),
  );
}
