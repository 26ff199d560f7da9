import { retiredAfter } from '../migration/names-in-use.js';
import { groupBy } from '../model/collections.js';
import { type Change, changeOf, noChanges } from '../record/changes.js';
import { withoutOrphans } from '../record/parents.js';
import { isApplicable, objectsOf, ownFileOf, type RecordedObject } from '../record/record.js';
import { objectsInScope, scopeOf } from '../record/scopes.js';
import { firstOf } from '../text/first-of.js';
import { type StageRequest, type StageResult, takeStep, withObjects } from './folder.js';

const IN_A_CLUSTER =
  'In a cluster, a GitOps tool that prunes now deletes these objects; without pruning they stay until you delete them. ' +
  'Either way deletion-policy: retain leaves the AWS resources as they are, and ACK stops managing them.';

const STALE_STEPS =
  'The report and the decommission steps may still list them. Generate again before you follow those.';

/** Drops the objects in scope from the record and the folder. */
export function forget(request: StageRequest): Promise<StageResult> {
  return takeStep(request, (record) => {
    const inScope = new Set(objectsInScope(record, request.only));
    const before = objectsOf(record);
    const files = groupBy(before, ownFileOf);
    const fellowsOf = (object: RecordedObject): RecordedObject[] =>
      (files.get(ownFileOf(object)) ?? []).filter((other) => !inScope.has(other));

    const refused: Change[] = [];
    const leaving = new Set(inScope);
    for (const object of inScope) {
      const fellows = fellowsOf(object);
      // Only generate can take a member out of an instance, and only if the source lacks it and the file may change.
      if (fellows.length === 0 || (object.kept && fellows.every(({ stage }) => stage !== 'released'))) continue;
      leaving.delete(object);
      refused.push(
        changeOf(
          object,
          `Its instance has other members. Forget all of ${scopeOf(object)} with --only ${ownFileOf(object)}.`,
        ),
      );
    }

    const after = before.filter((object) => !leaving.has(object));
    const { resources, ...rest } = withObjects(record, after);
    const folders = new Set([record.scanned, ...after.map(({ scanned }) => scanned)]);
    const next = {
      ...rest,
      resources: withoutOrphans(resources, after),
      sources: record.sources.filter(({ scanned }) => folders.has(scanned)),
      retired: retiredAfter(record.retired, before, after),
    };
    const gone = [...leaving];
    return {
      record: next,
      files: [],
      changes: { ...noChanges(), removed: gone.map((object) => changeOf(object)) },
      passed: refused.length === 0,
      refused,
      notes: [
        ...(gone.some(isApplicable) ? [IN_A_CLUSTER, STALE_STEPS] : []),
        ...danglingReferences(gone, after),
        ...(gone.some((object) => fellowsOf(object).length > 0)
          ? ['A forgotten member stays in its instance, read-only, until you generate again.']
          : []),
        ...(gone.some(({ kept, stage }) => !kept && stage !== 'released')
          ? ['What is still in the source comes back with the next generate that has it in scope.']
          : []),
      ],
    };
  });
}

/** ACK stops reconciling an object whose `*Ref` field does not resolve. */
function danglingReferences(gone: readonly RecordedObject[], staying: readonly RecordedObject[]): string[] {
  const names = new Set(gone.map(({ name }) => name));
  const referrers = staying
    .filter(({ stage, releasedReadOnly }) => stage === 'promoted' || (stage === 'released' && !releasedReadOnly))
    .flatMap(({ address, refersTo = [] }) => {
      const lost = refersTo.filter((name) => names.has(name));
      return lost.length > 0 ? `${address} (${lost.join(', ')})` : [];
    });
  if (referrers.length === 0) return [];
  return [
    `These writable objects name a forgotten one in a *Ref field: ${firstOf(referrers, ', ')}. ` +
      'ACK cannot reconcile them once it has left the cluster, so keep it there until they no longer name it.',
  ];
}
