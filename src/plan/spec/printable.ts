import { isReferenceField, propertyOf, type Schema } from '../../catalog/schema.js';
import { entriesOf, itemsOf } from '../../mapping/combine.js';
import { confidentialOf, referencesOf } from '../../mapping/fields.js';
import type { Kind } from '../../mapping/kind.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { compareText, type Json, type JsonObject, toJson } from '../../model/json.js';
import { mapValue, type Reason, type Reference, type Value } from '../../model/value.js';

/** A place in the spec that a manifest cannot fill. */
export interface Gap {
  readonly path: string;
  readonly why: Reason;
  /** The manifest holds a `*Ref` there, and the controller would wait for its target. */
  readonly isPointer?: boolean;
}

/** The object that a reference leads to, as a `*Ref` field names it. */
export interface ReferenceTarget {
  readonly kind: Kind;
  /** Undefined if no `*Ref` may lead there. */
  readonly from: JsonObject | undefined;
  /** Why a manifest that points to it is not settled. */
  readonly unsettled: Reason | undefined;
}

interface Printable {
  readonly spec: JsonObject;
  readonly gaps: readonly Gap[];
}

const SECRET: Reason = {
  cause: 'secret',
  message: 'its value is a secret, or may be one',
  remedy: 'Keep the object read-only, or stop marking the value as secret in the source.',
};

const SECRET_ENVIRONMENT: Reason = {
  ...SECRET,
  remedy:
    'Keep the object read-only. If only state, a look-up or discovery knows the value and it is no secret, ' +
    'pass --write-environment.',
};

function isEnvironment(kind: Kind, path: string): boolean {
  const confidential = confidentialOf(kind);
  return confidential?.isEnvironment === true && confidential.path === path;
}

/**
 * The spec as a manifest can hold it. A list or map with an unknown or secret part is left out whole, since the
 * controller would take what remains for all that there should be.
 */
export function printableSpec(
  kind: Kind,
  fields: Fields,
  targetOf: (reference: Reference) => ReferenceTarget | undefined,
): Printable {
  const gaps: Gap[] = [];
  let holes = 0;

  function leaveOut(path: string, why: Reason): undefined {
    gaps.push({ path, why });
    holes += 1;
    return undefined;
  }

  function print(value: Value, schema: Schema, path: string): Json | undefined {
    if (value.secret) return leaveOut(path, isEnvironment(kind, path) ? SECRET_ENVIRONMENT : SECRET);
    if (value.is === 'unknown') return leaveOut(path, value.why);
    if (value.is === 'map' && schema.properties) return printStruct(value, schema, path);

    const before = holes;
    const member = schema.items ?? schema.additionalProperties ?? {};
    const printMember = (one: Value): Json => print(one, member, path) ?? null;
    let json: Json;
    if (value.is === 'list') json = itemsOf(value).map(printMember);
    else if (value.is === 'map') json = Object.fromEntries(sorted(value).map(([key, one]) => [key, printMember(one)]));
    else json = toJson(value);
    return holes === before ? json : undefined;
  }

  function printStruct(value: Value, schema: Schema, path: string): JsonObject | undefined {
    const before = holes;
    const struct: Record<string, Json> = {};
    for (const [field, child] of sorted(value)) {
      const childPath = path === '' ? field : `${path}.${field}`;
      const pointer = pointerFor(child, childPath, schema);
      const json = pointer ? undefined : print(child, propertyOf(schema, field) ?? {}, childPath);
      if (pointer?.json !== undefined) struct[pointer.field] = pointer.json;
      else if (json !== undefined) struct[field] = json;
    }

    const missing = (schema.required ?? []).filter((field) => !Object.hasOwn(struct, field));
    // The verdict deals with the spec's own required fields.
    if (path === '') return struct;
    if (missing.length > 0 && holes === before) {
      return leaveOut(path, { cause: 'computed', message: `the CRD requires its ${missing.join(' and ')}` });
    }
    const isHollow = holes > before && Object.keys(struct).length === 0;
    return missing.length > 0 || isHollow ? undefined : struct;
  }

  /** A field and its `*Ref` exclude each other, so a list is either all literals or all pointers. */
  function pointerFor(value: Value, path: string, siblings: Schema): { field: string; json?: Json } | undefined {
    const pointer = referenceFieldOf(kind, path, siblings);
    const items = value.is === 'list' ? value.items : [value];
    if (!pointer || value.secret || !items.some((item) => item.is === 'unknown')) return undefined;

    const targets = items.map((item) => item.refersTo && targetOf(item.refersTo));
    if (!targets.every((target): target is ReferenceTarget => target?.kind.id === pointer.kind)) return undefined;
    const barred = targets.find(({ from }) => !from)?.unsettled;
    if (barred) return { field: pointer.field, json: leaveOut(path, barred) };
    const why = targets.find((target) => target.unsettled)?.unsettled;
    if (why) gaps.push({ path, why, isPointer: true });
    const pointers = targets.map(({ from = {} }) => ({ from }));
    return {
      field: pointer.field,
      json: propertyOf(siblings, pointer.field)?.items ? pointers : (pointers[0] ?? null),
    };
  }

  return { spec: printStruct(mapValue(fields), kind.crd.spec, '') ?? {}, gaps };
}

/** The `*Ref` sibling of a spec path, and the Kind that it points to: `subnetIDs` has `subnetRefs`. */
export function referenceFieldOf(
  kind: Kind,
  path: string,
  siblings: Schema,
): { kind: string; field: string } | undefined {
  const target = referencesOf(kind).get(path);
  if (target === undefined) return undefined;

  const name = path.slice(path.lastIndexOf('.') + 1);
  const stem = name
    .replace(/ies$/, 'y')
    .replace(/s$/, '')
    .replace(/(ID|ARN|Name)$/, '');
  const field = [`${stem}Ref`, `${stem}Refs`, `${name}Ref`].find((candidate) =>
    isReferenceField(candidate, propertyOf(siblings, candidate) ?? {}),
  );
  return field === undefined ? undefined : { kind: target, field };
}

function sorted(value: Value): [string, Value][] {
  return entriesOf(value).sort(([a], [b]) => compareText(a, b));
}
