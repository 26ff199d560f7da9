import { releasedEntries } from '../decommission/index.js';
import type { AckObject, Entry, Plan, Verdict } from '../plan/plan.js';
import { type AdoptionRecord, type InventoryRow, objectsOf, type Stage } from '../record/record.js';
import { shellWord } from '../text/shell.js';
import type { Manifests } from './manifests.js';

export const VERDICTS: readonly Verdict[] = ['ready', 'observe', 'needs-discovery', 'folded', 'skipped'];

export type Totals = Readonly<Record<Verdict, number>>;

export function totalsOf(resources: readonly { readonly verdict: Verdict }[]): Totals {
  const totals = { ready: 0, observe: 0, 'needs-discovery': 0, folded: 0, skipped: 0 };
  for (const { verdict } of resources) totals[verdict] += 1;
  return totals;
}

/** Every resource of this run, in the order of the plan's entries. */
export function inventoryOf(plan: Plan, { placements }: Manifests): InventoryRow[] {
  const released = releasedEntries(plan);
  const roots = new Map(plan.estate.deployments.map(({ id, root }) => [id, root]));
  return plan.entries.map((entry) => {
    const { resource, verdict, reasons, alternative, object, parents } = entry;
    const holder = object ?? parents[0];
    return {
      deployment: resource.deployment,
      root: roots.get(resource.deployment) ?? resource.deployment,
      address: resource.address,
      type: typeOf(entry),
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
  return resource.dialect === 'terraform' ? (resource.declaredType ?? resource.type) : resource.type;
}

/** The one thing to do next. `script` is how the reader reaches `discover.sh`. */
export function nextStep({ objects, diagnostics }: Plan, record: AdoptionRecord, script = './discover.sh'): string {
  const recorded = objectsOf(record);
  if (objects.length === 0 && diagnostics.some(({ severity }) => severity === 'error')) {
    return 'Mend the errors in the input, and generate again.';
  }
  if (recorded.length === 0) return 'Nothing here can be adopted by ACK. The report says why.';
  const done = new Set(recorded.flatMap(({ stage, kind, name }) => (stage === 'released' ? `${kind}/${name}` : [])));
  const open = objects.filter(({ kind, name }) => !done.has(`${kind.name}/${name}`));
  if (open.length === 0)
    return 'This run has nothing to adopt. `ack-adopt status` says what is next for the earlier ones.';
  const unsettled = open.filter(({ verdict }) => verdict !== 'ready');
  const wantsDiscovery = ({ evidence, candidates, findings }: AckObject): boolean =>
    evidence !== 'discovery' &&
    candidates.length === 0 &&
    findings.some(({ remedy }) => !remedy?.startsWith('Generate'));

  if (unsettled.some(wantsDiscovery) && !objects.some(({ evidence }) => evidence === 'discovery')) {
    const results = shellWord(script.replace(/discover\.sh$/, 'ack-discovery'));
    return `Run \`${shellWord(script)} ${results}\` with read-only AWS credentials, then generate again with \`--discovered ${results}\`.`;
  }
  if (unsettled.some(({ verdict }) => verdict === 'needs-discovery')) {
    return 'Settle what the report lists under Requires Discovery. The rest can be applied meanwhile.';
  }
  return 'Meet the Prerequisites in the report, then follow its section Verify and roll back.';
}
