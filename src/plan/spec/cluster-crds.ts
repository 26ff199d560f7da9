import { isReferenceField, propertyOf, type Schema } from '../../catalog/schema.js';
import type { Value } from '../../model/value.js';

/** A spec without the fields that the user's own CRD lacks, whose paths are added to `dropped`. */
export function withinSchema(value: Value, schema: Schema, dropped: Set<string>, path = ''): Value {
  if (value.is === 'list') {
    return { ...value, items: value.items.map((item) => withinSchema(item, schema.items ?? {}, dropped, path)) };
  }
  if (value.is !== 'map' || !schema.properties) return value;

  const entries = new Map<string, Value>();
  for (const [field, child] of value.entries) {
    const childPath = path === '' ? field : `${path}.${field}`;
    const childSchema = propertyOf(schema, field);
    if (childSchema) entries.set(field, withinSchema(child, childSchema, dropped, childPath));
    else dropped.add(childPath);
  }
  return { ...value, entries };
}

/** The outermost paths that the user's own CRD has and ours lacks. A `*Ref` only stands in for another field. */
export function unknownFields(theirs: Schema, ours: Schema, path = ''): string[] {
  const [theirItem, ourItem] = [theirs.items ?? theirs.additionalProperties, ours.items ?? ours.additionalProperties];
  if (theirItem && ourItem) return unknownFields(theirItem, ourItem, path);
  if (theirs.type !== undefined && ours.type !== undefined && theirs.type !== ours.type) return [path];

  return Object.entries(theirs.properties ?? {}).flatMap(([field, schema]) => {
    const childPath = path === '' ? field : `${path}.${field}`;
    const known = propertyOf(ours, field);
    if (known) return unknownFields(schema, known, childPath);
    return isReferenceField(field, schema) ? [] : [childPath];
  });
}
