import type { Diagnostic } from '../model/diagnostic.js';
import { idOf } from '../model/estate.js';
import type { Plan } from '../plan/plan.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { withoutOrphans } from '../record/parents.js';
import {
  type InventoryRow,
  isObject,
  ownFileOf,
  type RecordedObject,
  type RecordedResource,
} from '../record/record.js';
import type { Carried } from './carry-over.js';
import { hasSameSpec } from './fates.js';
import type { History } from './history.js';

/**
 * The rows, but for the new children of a parent whose file stays. Those are in no manifest, so they are skipped, and
 * `check-plan` passes no plan that forgets them.
 */
export function withoutUnwrittenChildren(
  rows: readonly InventoryRow[],
  plan: Plan,
  history: History,
  carried: readonly Carried[],
): { rows: readonly InventoryRow[]; diagnostics: Diagnostic[] } {
  const behind = new Map(
    carried.flatMap(({ before, fate: { fresh } }) => (fresh && !hasSameSpec(before, fresh) ? [[fresh, before]] : [])),
  );
  const diagnostics: Diagnostic[] = [];
  if (behind.size === 0) return { rows, diagnostics };

  const folded = history.record?.resources.filter(({ verdict }) => verdict === 'folded');
  const written = new Set(folded?.map((child) => keyOf(child, history)));
  const checked = rows.map((row, index): InventoryRow => {
    const { deployment, root, address, type, source, verdict } = row;
    const [parent] = plan.entries[index]?.parents.flatMap((one) => behind.get(one) ?? []) ?? [];
    if (verdict !== 'folded' || !parent || written.has(idOf(deployment, address))) return row;
    const reason = `It belongs in ${parent.address}, but ${ownFileOf(parent)} stays as it is, and lacks it.`;
    const remedy = parent.stage === 'released' ? 'Add it to that file by hand.' : 'Generate with fresh discovery.';
    diagnostics.push({ severity: 'warning', code: 'child-not-written', message: `${address}: ${reason}`, remedy });
    return { deployment, root, address, type, source, verdict: 'skipped', reasons: [reason], alternative: remedy };
  });
  return { rows: checked, diagnostics };
}

/**
 * This run's folded and skipped resources, and those of earlier runs that it cannot see or that the IaC has let go of.
 * One that is out of scope has an entry too, so that two branches never add lines at the same place.
 */
export function entriesWithoutObjects(
  history: History,
  fresh: readonly RecordedResource[],
  objects: readonly RecordedObject[],
): RecordedResource[] {
  const others = fresh.filter((resource) => !isObject(resource));
  if (!history.record) return others;

  const earlier = history.record.resources.flatMap((entry): RecordedResource[] => {
    if (isObject(entry) || history.hasMoved(entry)) return [];
    if (entry.verdict === 'folded' && history.isReleased(entry)) return [{ ...entry, stage: 'released' }];
    const id = history.deploymentOf(entry);
    const isRootGone = id !== undefined && !history.deployment(id) && !history.isLost(entry);
    return history.unseen(entry) && !isRootGone ? [entry] : [];
  });
  const entries = new Map(withoutOrphans(earlier, objects).map((entry) => [keyOf(entry, history), entry]));
  for (const resource of others) {
    const key = keyOf(resource, history);
    const before = entries.get(key);
    // Until the release is applied, the state still has the child.
    const stands = isOutOfScope(resource) || (before?.stage && !history.declares(key));
    if (!before || !stands) entries.set(key, resource);
    else if (isOutOfScope(before)) entries.set(key, { ...before, excluded: resource.excluded });
  }
  for (const object of objects) entries.delete(keyOf(object, history));
  return withoutOrphans([...entries.values()], objects);
}

function keyOf(resource: RecordedResource, history: History): string {
  return idOf(
    history.deploymentOf(resource) ?? `${resource.scanned}\n${resource.deployment}\n${resource.stack}`,
    resource.address,
  );
}
