import { ackAnnotations, type ClusterObject, ignoredPaths, isWrittenTo } from '../evidence/cluster-objects.js';
import { omissionClasses } from '../mapping/fields.js';
import type { Kind } from '../mapping/kind.js';
import {
  goJson,
  isJsonObject,
  type Json,
  type JsonObject,
  memberAt,
  objectOf,
  parseJsonIfValid,
} from '../model/json.js';

/** Promoting is changing these. */
const STAGE_ANNOTATIONS = ['read-only', 'adopted'];

/** The spec fields and ACK's annotations in which an object in the cluster is not its manifest. */
export function departures(kind: Kind, manifest: JsonObject, object: ClusterObject): string[] {
  const [spec, annotations] = [objectOf(manifest.spec), ackAnnotations(objectOf(manifest.metadata))];
  // A controller that manages an object adds annotations and defaults to it, and writes values back in AWS's form.
  const isManaged = isWrittenTo(object);
  const wouldErase = (field: string): boolean =>
    omissionClasses(kind).get(field) === 'erased' && !isEmpty(object.spec[field]) && !isIgnored(object, field);

  const fields = [...new Set([...Object.keys(spec), ...Object.keys(object.spec)])].filter((field) => {
    const [written, applied] = [memberAt(spec, field), memberAt(object.spec, field)];
    if (!isManaged) return goJson(written) !== goJson(applied);
    return written === undefined ? wouldErase(field) : !isIgnored(object, field) && !isPartOf(written, applied);
  });
  const keys = [...new Set([...annotations.keys(), ...(isManaged ? [] : object.annotations.keys())])].filter(
    (key) => !STAGE_ANNOTATIONS.includes(key) && (annotations.get(key) ?? '') !== (object.annotations.get(key) ?? ''),
  );
  return [...fields.sort(), ...keys.sort().map((key) => `the annotation ${key}`)];
}

function isIgnored({ annotations }: ClusterObject, field: string): boolean {
  return ignoredPaths(annotations).includes(field);
}

/** Whatever the order of lists, and the spelling of documents. */
function isPartOf(part: Json | undefined, whole: Json | undefined): boolean {
  if (isEmpty(part)) return isJsonObject(part) || isEmpty(whole);
  if (isJsonObject(part)) return Object.entries(part).every(([key, one]) => isPartOf(one, memberAt(whole, key)));
  if (Array.isArray(part)) {
    const hasSameLength = Array.isArray(whole) && whole.length === part.length;
    return hasSameLength && part.every((item) => whole.some((other) => isPartOf(item, other)));
  }
  return goJson(meaningOf(part)) === goJson(meaningOf(whole));
}

function meaningOf(json: Json | undefined): Json | undefined {
  return typeof json === 'string' && /^\s*[[{]/.test(json) ? (parseJsonIfValid(json) ?? json) : json;
}

function isEmpty(json: Json | undefined): boolean {
  return (
    json === undefined || json === null || json === '' || (typeof json === 'object' && Object.keys(json).length === 0)
  );
}
