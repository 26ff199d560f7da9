import { releasedEntries } from '../decommission/index.js';
import type { AckObject, Entry, Plan, Verdict } from '../plan/plan.js';
import { managerOf } from '../plan/unmanaged.js';
import type { InventoryRow, Stage } from '../record/record.js';
import type { Manifests } from './manifests.js';

export const VERDICTS: readonly Verdict[] = ['ready', 'observe', 'needs-discovery', 'folded', 'skipped'];

export type Totals = Readonly<Record<Verdict, number>>;

export function totalsOf(resources: readonly { readonly verdict: Verdict }[]): Totals {
  const totals = { ready: 0, observe: 0, 'needs-discovery': 0, folded: 0, skipped: 0 };
  for (const { verdict } of resources) totals[verdict] += 1;
  return totals;
}

/** For a line of totals. A released object is no longer judged, so its verdict would only mislead. */
export function totalsBesideReleased(rows: readonly InventoryRow[]): { totals: Totals; released: number } {
  const open = rows.filter(({ stage }) => stage !== 'released');
  return { totals: totalsOf(open), released: rows.length - open.length };
}

/** Every resource of this run, in the order of the plan's entries. */
export function inventoryOf(plan: Plan, { placements }: Manifests): InventoryRow[] {
  const released = releasedEntries(plan);
  const roots = new Map(plan.estate.deployments.map(({ id, root }) => [id, root]));
  // An export that is its own root stands in for code, but like a state file it is given for one run.
  const given = plan.estate.deployments.filter((one) => one.isCodeless || one.stateFiles.includes(one.root));
  const codeless = new Set(given.map(({ id }) => id));
  return plan.entries.map((entry) => {
    const { resource, verdict, reasons, alternative, object, parents } = entry;
    const holder = object ?? parents[0];
    return {
      deployment: resource.deployment,
      root: roots.get(resource.deployment) ?? resource.deployment,
      address: resource.address,
      type: typeOf(entry),
      urn: resource.urn,
      source: { file: resource.at.file, line: resource.at.line },
      verdict,
      stage: object && stageOf(object),
      service: holder?.kind.service,
      kind: holder?.kind.name,
      name: holder?.name,
      namespace: holder?.namespace,
      ...(holder && placements.get(holder.resource.id)),
      parents: parents.length > 0 ? parents.map((parent) => parent.resource.address) : undefined,
      adoptionFields: object?.adoptionFields,
      identifiers: object && Object.fromEntries(object.facts),
      region: object?.region,
      account: object?.account,
      command: verdict === 'needs-discovery' ? object?.command : undefined,
      released: released.has(entry) || undefined,
      codeless: codeless.has(resource.deployment) || undefined,
      managedBy: managerOf(entry),
      reasons,
      alternative,
    };
  });
}

function stageOf({ isHeldBack, isWritable }: AckObject): Stage | undefined {
  if (isHeldBack) return undefined;
  return isWritable ? 'promoted' : 'observing';
}

/** Pulumi's types keep their own spelling; SAM's are shown as CloudFormation deploys them. */
export function typeOf({ resource }: Entry): string {
  return resource.dialect === 'terraform' || resource.selected
    ? (resource.declaredType ?? resource.type)
    : resource.type;
}
