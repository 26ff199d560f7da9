import type { Graph } from '../graphs/graph.js';
import { digestOf } from '../model/digest.js';
import { arrayOf, isJsonObject, type Json, textAt } from '../model/json.js';
import { matchesScope, whereaboutsIn } from '../model/scope.js';
import { ignoredDriftText } from '../plan/ack-document.js';
import { specDigestOf } from '../plan/earlier.js';
import type { AckObject, Plan } from '../plan/plan.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import type { InventoryRow, RecordedObject, RecordedResource } from '../record/record.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import { nameInPath } from '../workspace/output-paths.js';
import type { History } from './history.js';

/** The record's entries for this run. `rows` are in the order of the plan's entries. */
export function entriesFor(
  history: History,
  plan: Plan,
  graphs: readonly Graph[],
  rows: readonly InventoryRow[],
  files: readonly FileToWrite[],
  {
    excludedByRequest: exclude,
    excludedByFile,
  }: Readonly<Record<'excludedByRequest' | 'excludedByFile', readonly string[]>>,
): RecordedResource[] {
  const { scanned, only } = history.run;
  const scopes = { only: only.length > 0 ? only : undefined, exclude: exclude.length > 0 ? exclude : undefined };
  const whereaboutsOf = whereaboutsIn(plan.estate);
  const graphsByName = new Map(graphs.map((graph) => [graph.name, graph]));
  const leaves = new Map(graphs.flatMap(({ instances }) => instances.map((one) => [one.group.name, one.leaves])));
  const digests = new Map([
    ...history.recorded.flatMap(({ file, graph }) => (graph ? [[file, graph.digest] as const] : [])),
    ...files.map(({ path, content }) => [path, digestOf(content)] as const),
  ]);

  return plan.entries.map(({ resource, object }, index): RecordedResource | RecordedObject => {
    const row = rows[index] as InventoryRow;
    const whereabouts = whereaboutsOf(resource);
    const { aliases, units, stack } = whereabouts;
    const scoping = isOutOfScope(row)
      ? { excluded: excludedByFile.some((scope) => matchesScope(scope, whereabouts)) || undefined }
      : scopes;
    const entry = { ...row, scanned, aliases, units, stack, ...scoping };
    if (!object) return entry;

    const { file = '', instance } = row;
    const graph = instance === undefined ? undefined : graphsByName.get(nameInPath(file));
    const referred = [...new Set(namesReferredTo(object.spec))];
    const deployment = history.deployment(resource.deployment);
    return {
      ...entry,
      wave: object.wave,
      digest: digests.get(instance ?? file),
      graph: graph && {
        module: graph.module,
        kind: graph.kind,
        digest: digests.get(file),
        leaves: leaves.get(nameInPath(instance ?? '')),
      },
      specDigest: specDigestOf(object.spec),
      refersTo: referred.length > 0 ? referred : undefined,
      ignoredDrift: ignoredDriftText(object) || undefined,
      evidence: object.evidence,
      blockers: recordedBlockers(object),
      wasWritable: object.isWritable || undefined,
      unconfirmed: object.findings.some(({ because }) => because === 'unconfirmed') || undefined,
      partial: (deployment && history.readingOf(deployment) !== 'whole') || undefined,
    } as RecordedObject;
  });
}

export function recordedBlockers({ blockers }: AckObject): RecordedObject['blockers'] {
  return blockers.length > 0 ? blockers : undefined;
}

function namesReferredTo(json: Json | undefined): string[] {
  if (!isJsonObject(json)) return arrayOf(json).flatMap(namesReferredTo);
  return Object.entries(json).flatMap(([key, value]) =>
    /Refs?$/.test(key) ? [value].flat().flatMap((one) => textAt(one, 'from.name') ?? []) : namesReferredTo(value),
  );
}
