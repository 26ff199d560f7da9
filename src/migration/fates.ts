import { ignoredDriftText } from '../plan/ack-document.js';
import { specDigestOf } from '../plan/earlier.js';
import type { AckObject, Plan } from '../plan/plan.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { isPermanent, ownFileOf, type RecordedObject } from '../record/record.js';
import type { History, Unseen } from './history.js';

/** What a run does with an object that an earlier one wrote. `fresh` is the object that the source gives for it now. */
export type Fate =
  | { readonly is: 'updated'; readonly fresh: AckObject }
  | { readonly is: 'dropped'; readonly fresh?: undefined }
  | { readonly is: 'released'; readonly fresh?: AckObject }
  /** Its AWS resource has left the source, or AWS. */
  | { readonly is: 'gone'; readonly fresh?: AckObject }
  /** It must not fall back to `needs-discovery/`. */
  | { readonly is: 'unsettled'; readonly fresh: AckObject }
  | { readonly is: 'left'; readonly why: Unseen | 'no-evidence'; readonly fresh?: AckObject };

export interface Fates {
  readonly of: ReadonlyMap<RecordedObject, Fate>;
  /** The manifests and instances that are not written anew, since one of their objects is not to be. */
  readonly staying: ReadonlySet<string>;
}

const EVIDENCE_RANKS = { source: 0, state: 1, discovery: 2 } as const;

export function decideFates(history: History, plan: Plan): Fates {
  const entries = new Map(history.recorded.length === 0 ? [] : plan.entries.map((entry) => [entry.resource.id, entry]));
  const entryFor = new Map(Array.from(plan.earlier, ([id, object]) => [history.entryOf(object), entries.get(id)]));

  function fateOf(object: RecordedObject, isFilePermanent: boolean): Fate {
    const entry = entryFor.get(object);
    const fresh = entry?.object;
    if (history.isReleased(object)) return { is: 'released', fresh };
    if (!fresh) {
      const why = entry && isOutOfScope(entry) ? 'out-of-scope' : history.unseen(object);
      if (why) return { is: 'left', why };
      return { is: history.isPermanent(object) ? 'gone' : 'dropped' };
    }
    if (isUnread(object, fresh, history)) return { is: 'left', why: 'unread', fresh };
    if (history.isPermanent(object) && fresh.findings.some(({ because }) => because === 'absent'))
      return { is: 'gone', fresh };
    if (history.isGated && object.stage === 'promoted' && !mayChangePromoted(object, fresh)) {
      return { is: 'left', why: 'no-evidence', fresh };
    }
    return { is: isFilePermanent && fresh.isHeldBack ? 'unsettled' : 'updated', fresh };
  }

  const of = new Map<RecordedObject, Fate>();
  const staying = new Set<string>();
  for (const objects of history.files.values()) {
    const isFilePermanent = objects.some((object) => history.isPermanent(object));
    for (const object of objects) {
      const fate = fateOf(object, isFilePermanent);
      of.set(object, fate);
      if (fate.is !== 'updated' && fate.is !== 'dropped') staying.add(ownFileOf(object));
    }
  }
  return { of, staying };
}

/** Undefined if the record does not say, as format 1 did not. */
export function hasSameSpec(object: RecordedObject, fresh: AckObject): boolean | undefined {
  if (object.namespace !== fresh.namespace || object.region !== fresh.region) return false;
  if ((object.ignoredDrift ?? '') !== ignoredDriftText(fresh)) return false;
  return object.specDigest === undefined ? undefined : object.specDigest === specDigestOf(fresh.spec);
}

/** A deployment that can never be read in full must still be able to move on, but not for the worse. */
function isUnread(object: RecordedObject, fresh: AckObject, history: History): boolean {
  const deployment = history.deployment(fresh.resource.deployment);
  const reading = deployment ? history.readingOf(deployment) : 'whole';
  if (reading === 'whole' || fresh.findings.some(({ because }) => because === 'requested')) return false;
  if (reading === 'failed') return isPermanent(object) || !object.partial;
  return !object.partial && fresh.evidence === 'source';
}

/** It takes evidence as good as that on which the object was promoted to change it, and discovery or a new writer to demote it. */
function mayChangePromoted(object: RecordedObject, fresh: AckObject): boolean {
  if (fresh.findings.some(({ because }) => because === 'requested' || because === 'other-writer')) return true;
  if (fresh.evidence === 'discovery' || (object.ignoredDrift ?? '') !== ignoredDriftText(fresh)) return true;
  if (!fresh.isWritable) return false;
  const isAsGood = EVIDENCE_RANKS[fresh.evidence] >= EVIDENCE_RANKS[object.evidence ?? 'discovery'];
  return isAsGood && (fresh.evidence === 'state' || hasSameSpec(object, fresh) === true);
}
