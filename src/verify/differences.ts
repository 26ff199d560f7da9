import type { ClusterObject } from '../evidence/cluster-objects.js';
import { declaredFields, tagsPathOf, withheldPaths } from '../mapping/fields.js';
import type { Kind } from '../mapping/kind.js';
import { specPathOf } from '../mapping/logged-path.js';
import { belongsInManifest, GRAPH_TAGS, tagsIn } from '../mapping/tags.js';
import { isWithin } from '../mapping/targets.js';
import { compareText, fromJson, type Json, memberAt } from '../model/json.js';
import type { Difference } from '../model/observation.js';
import type { FieldDifference } from './outcomes.js';

/** The fields in which an object differs from AWS, leaving out the tags that AWS and ACK look after themselves. */
export function fieldDifferences(
  kind: Kind,
  object: ClusterObject,
  differences: readonly Difference[],
): FieldDifference[] {
  const writesByField = new Map<string, boolean>();
  for (const difference of differences) {
    const path = specPathOf(kind, difference.path);
    const field = path.join('.') || 'spec';
    if (leadsToTags(kind, field) && hasSameTags(difference)) continue;
    writesByField.set(field, writesByField.get(field) || causesWrite(kind, object, path, difference));
  }
  return Array.from(writesByField, ([field, writes]) => ({ field, writes })).sort((a, b) =>
    compareText(a.field, b.field),
  );
}

function leadsToTags(kind: Kind, field: string): boolean {
  const tags = tagsPathOf(kind);
  return tags !== undefined && isWithin(tags, field);
}

/** Whatever a Kind does not declare harmless is taken to write. */
function causesWrite(kind: Kind, { spec }: ClusterObject, path: readonly string[], difference: Difference): boolean {
  const { desired, live } = difference;
  const [field = ''] = path;
  const { ifOmitted, compared } = declaredFields(kind).get(field) ?? {};
  if (ifOmitted === 'ignored') return false;
  if (path.length === 1 && typeof compared === 'function' && compared(itemsIn(desired), itemsIn(live))) return false;
  const covers = (withheld: string): boolean => isWithin(path.join('.'), withheld);
  // The controller may log a default of its own for a withheld field, as it does for a VPC's default rules.
  if ([...withheldPaths(kind).keys()].some(covers)) return desired !== null && Object.hasOwn(spec, field);
  return ifOmitted !== 'kept' || Object.hasOwn(spec, field);
}

/** An empty list is logged as null. */
function itemsIn(list: Json): Json[] {
  return [list ?? []].flat();
}

function hasSameTags({ desired, live }: Difference): boolean {
  const [ours, theirs] = [usersTags(desired), usersTags(live)];
  return ours.size === theirs.size && [...ours].every(([key, value]) => theirs.get(key) === value);
}

function usersTags(json: Json): Map<string, string> {
  // A bucket's are one level down.
  const tags = memberAt(json, 'tagSet') ?? json;
  return new Map([...tagsIn(fromJson(tags))].filter(([key]) => isUsersTag(key)));
}

function isUsersTag(key: string): boolean {
  return belongsInManifest(key) && !GRAPH_TAGS.some((tag) => tag === key);
}
