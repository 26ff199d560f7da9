import { schemaAt } from '../../catalog/schema.js';
import { valueAt, withValueAt } from '../../mapping/combine.js';
import type { Json, JsonObject } from '../../model/json.js';
import { mapValue, type Value } from '../../model/value.js';
import type { AckObject } from '../../plan/plan.js';
import { printableSpec, type ReferenceTarget, referenceFieldOf } from '../../plan/spec/printable.js';
import { childJson, withJsonAt } from '../json.js';
import { PER_INSTANCE } from './origin.js';
import { MISSING } from './placeholder.js';
import type { SiblingFacts } from './sibling-facts.js';

/** The spec that a member's template must expand to, and the values that say how it came about. */
export interface ExpectedSpec {
  readonly json: JsonObject;
  readonly value: Value;
}

/**
 * The flat spec, but for two things. What waits only for a sibling has that sibling's placeholder, except in the
 * `keptFlat` fields, and what the user must still supply is `MISSING`.
 */
export function expectedSpecOf(
  object: AckObject,
  siblings: SiblingFacts,
  objects: ReadonlyMap<string, AckObject>,
  keptFlat: ReadonlySet<string>,
): ExpectedSpec {
  function pointerTo({ resource }: { readonly resource: string }): ReferenceTarget | undefined {
    const other = objects.get(resource);
    if (!other || other.namespace !== object.namespace) return undefined;
    return { kind: other.kind, from: { name: other.name }, unsettled: undefined };
  }

  const fields = new Map(
    Array.from(object.fields, ([field, value]) => [field, keptFlat.has(field) ? value : siblings.fill(value)]),
  );
  const isFlat = [...fields].every(([field, value]) => value === object.fields.get(field));
  const spec = isFlat ? object.spec : printableSpec(object.kind, fields, pointerTo).spec;
  return { json: withMissing(spec, object), value: withOwnNames(mapValue(fields), object) };
}

/** What the source alone says of one field. Undefined unless that is known. */
export function declaredFieldOf(
  object: AckObject,
  field: string,
  siblings: SiblingFacts,
): { json: Json; value: Value } | undefined {
  const declared = object.declared.get(field);
  const value = declared && siblings.fill(declared);
  const json = value && printableSpec(object.kind, new Map([[field, value]]), () => undefined).spec[field];
  return value && json !== undefined ? { json, value } : undefined;
}

function withMissing(spec: JsonObject, { kind, verdict }: AckObject): JsonObject {
  if (verdict !== 'needs-discovery') return spec;
  const keyPaths = kind.identity.key.flatMap((fact) => kind.facts[fact]?.spec ?? []);
  const at = (path: string): Json | undefined => path.split('.').reduce<Json | undefined>(childJson, spec);
  const missing = [...(kind.crd.spec.required ?? []), ...keyPaths].filter((path) => {
    const pointer = referenceFieldOf(kind, path, kind.crd.spec);
    return at(path) === undefined && !(pointer && at(pointer.field)) && schemaAt(kind.crd.spec, path);
  });
  return missing.reduce((json, path) => withJsonAt(json, path, MISSING), spec);
}

/** A name that only evidence gives was generated for this instance, so no template may hold it. */
function withOwnNames(spec: Value, { kind }: AckObject): Value {
  return kind.identity.key.reduce((result, fact) => {
    const path = kind.facts[fact]?.spec;
    const name = path === undefined ? undefined : valueAt(result, path);
    const isGenerated = name?.is === 'string' && !name.at && !name.from;
    return path && isGenerated ? withValueAt(result, path, { ...name, from: PER_INSTANCE }) : result;
  }, spec);
}
