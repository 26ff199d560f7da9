import { type ClusterObject, isReadOnly } from '../evidence/cluster-objects.js';
import { groupBy } from '../model/collections.js';
import { isJsonObject, type Json, objectOf, textAt } from '../model/json.js';
import { type AdoptionRecord, objectsOf, type RecordedObject } from '../record/record.js';
import { nameInCluster, twinPrefixIn } from '../record/twins.js';
import type { Judgement } from './outcomes.js';

type Named = Pick<ClusterObject, 'service' | 'kind' | 'name'>;

/** Finds what a cluster has for an object, under its own name and as any twin, since it may be a commit behind. */
export function appliedAmong(
  saved: readonly ClusterObject[],
  record: AdoptionRecord,
): (resource: RecordedObject) => ClusterObject[] {
  const recorded = new Set(objectsOf(record).map(keyOf));
  const byName = groupBy(saved, (object) =>
    keyOf(
      recorded.has(keyOf(object)) ? object : { ...object, name: object.name.slice(twinPrefixIn(object.name).length) },
    ),
  );
  // A manifest without a namespace may have been applied to any, or to several.
  return (resource) =>
    (byName.get(keyOf(resource)) ?? []).filter(({ namespace }) => (resource.namespace ?? namespace) === namespace);
}

/** The object with its own name in its JSON, and its siblings' in its references. Its `name`, which the log uses, stays. */
export function asInFolder(object: ClusterObject): ClusterObject {
  const prefix = twinPrefixIn(object.name);
  if (prefix === '') return object;
  function renamed(json: Json, key: string): Json {
    if (Array.isArray(json)) return json.map((item) => renamed(item, key));
    if (!isJsonObject(json)) return json;
    const name = textAt(json, 'name');
    if ((key === 'metadata' || key === 'from') && name?.startsWith(prefix))
      return { ...json, name: name.slice(prefix.length) };
    return Object.fromEntries(Object.entries(json).map(([inner, value = null]) => [inner, renamed(value, inner)]));
  }
  const json = objectOf(renamed(object.json, ''));
  return { ...object, json, spec: objectOf(json.spec) };
}

/** An undo leaves the writable object in charge until it is pruned. */
export function unpruned(
  resource: RecordedObject,
  object: ClusterObject,
  applied: readonly ClusterObject[],
): Judgement | undefined {
  const wanted = nameInCluster(resource);
  if (object.name === wanted || isReadOnly(object)) return undefined;
  const isReplaced = applied.some(({ name, namespace }) => name === wanted && namespace === object.namespace);
  if (resource.stage !== 'observing' && !isReplaced) return undefined;
  return {
    outcome: 'failed',
    explanation: `The cluster still has it writable as ${object.name}, which the folder has replaced with ${wanted}.`,
    remedy: 'Merge the folder, and have your GitOps tool prune. The AWS resource is retained.',
  };
}

function keyOf({ service, kind, name }: Named): string {
  return `${service}/${kind}/${name}`;
}
