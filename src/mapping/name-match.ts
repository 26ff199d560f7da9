import { isReferenceField, type Schema } from '../catalog/schema.js';
import { remembered } from '../model/collections.js';
import type { Value } from '../model/value.js';

const DOCUMENT_FIELD = /(policy|document|pattern|definition)$/i;

/** The CRD field that an attribute names, ignoring case, underscores and the plural of a repeated block. */
export function fieldNamed(attribute: string, schema: Schema): string | undefined {
  return fieldsByName(schema).get(normalise(attribute));
}

/** Names can mislead: a role's `Policies` are documents in CloudFormation and ARNs in ACK. */
export function shapesAgree(value: Value, field: string, schema: Schema): boolean {
  if (value.is === 'unknown' || value.is === 'null') return true;
  if (value.is === 'list') {
    if (schema.type === 'object') return value.items.length <= 1 && value.items.every(isMapOrUnknown);
    const { items } = schema;
    return value.items.every((item) => items !== undefined && shapesAgree(item, '', items));
  }
  if (schema.items) return shapesAgree(value, '', schema.items);
  if (value.is === 'map') return schema.type === 'object' || (schema.type === 'string' && DOCUMENT_FIELD.test(field));
  return schema.type !== 'object';
}

function isMapOrUnknown(value: Value): boolean {
  return value.is === 'map' || value.is === 'unknown';
}

const fieldsByName = remembered((schema: Schema): ReadonlyMap<string, string> => {
  const fields = Object.entries(schema.properties ?? {}).filter(([name, field]) => !isReferenceField(name, field));
  const singulars = fields
    .filter(([, field]) => field.type === 'array')
    .map(([name]) => [normalise(name).replace(/ies$/, 'y').replace(/s$/, ''), name] as const);
  return new Map([...singulars, ...fields.map(([name]) => [normalise(name), name] as const)]);
});

function normalise(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
