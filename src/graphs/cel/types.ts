import type { Schema } from '../../catalog/schema.js';
import type { InputType } from '../../model/estate.js';
import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';

const DECLARED = { string: 'string', number: 'integer', bool: 'boolean' } as const;

/** The type that all the samples have. `hint` settles what they leave open, such as the items of an empty list. */
export function schemaOf(samples: readonly Json[], hint?: Schema): Schema | undefined {
  if (samples.length === 0) return hint;
  if (samples.every((sample) => typeof sample === 'string')) return { type: 'string' };
  if (samples.every((sample) => typeof sample === 'boolean')) return { type: 'boolean' };
  if (samples.every((sample) => typeof sample === 'number')) {
    return { type: hint?.type !== 'number' && samples.every(Number.isSafeInteger) ? 'integer' : 'number' };
  }
  if (samples.every(Array.isArray)) {
    const items = schemaOf(samples.flat(), hint?.items ?? { type: 'string' });
    return items && { type: 'array', items };
  }
  return samples.every(isJsonObject) ? objectSchemaOf(samples, hint) : undefined;
}

/** A CRD's struct keeps only the fields that are in use. */
function objectSchemaOf(samples: readonly JsonObject[], hint: Schema | undefined): Schema {
  if (!hint?.properties) {
    const values = samples.flatMap((sample) => Object.values(sample).map((value) => value ?? null));
    const member = schemaOf(values, hint?.additionalProperties ?? { type: 'string' });
    const isFreeForm = hint?.type === 'object' && !hint.additionalProperties;
    return member && !isFreeForm ? { type: 'object', additionalProperties: member } : { type: 'object' };
  }
  const properties = Object.entries(hint.properties).flatMap(([name, property]) => {
    const values = samples.map((sample) => sample[name]).filter((value) => value !== undefined);
    return values.length > 0 ? [[name, schemaOf(values, property) ?? property] as const] : [];
  });
  return properties.length > 0 ? { type: 'object', properties: Object.fromEntries(properties) } : { type: 'object' };
}

export function declaredSchema(type: InputType | undefined): Schema | undefined {
  if (!type || type.is === 'any' || type.is === 'object') return undefined;
  if (type.is === 'list') return { type: 'array', items: declaredSchema(type.of) };
  if (type.is === 'map') return { type: 'object', additionalProperties: declaredSchema(type.of) ?? { type: 'string' } };
  return { type: DECLARED[type.is] };
}

/** A string, integer or boolean, or a list or map of one of them. */
export function isSimple(schema: Schema): boolean {
  const { type } = schema.items ?? schema.additionalProperties ?? schema;
  return type === 'string' || type === 'integer' || type === 'boolean';
}
