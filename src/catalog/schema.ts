import { own } from '../model/collections.js';
import type { Json } from '../model/json.js';

/** The part of a CRD's OpenAPI schema that says what fits. */
export interface Schema {
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  readonly format?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly immutable?: true;
}

export interface CrdFacts {
  readonly service: string;
  readonly kind: string;
  readonly plural: string;
  readonly apiVersion: string;
  readonly spec: Schema;
  readonly status: Schema;
}

/** The ACK service that an `apiVersion` belongs to, if any. */
export function serviceOf(apiVersion: Json | undefined): string | undefined {
  return /^([a-z0-9]+)\.services\.k8s\.aws\//.exec(String(apiVersion))?.[1];
}

export function propertyOf(schema: Schema | undefined, name: string): Schema | undefined {
  return own(schema?.properties, name) ?? schema?.additionalProperties;
}

/** Follows a dotted path, stepping through lists. The empty path is the schema itself. */
export function schemaAt(schema: Schema, path: string): Schema | undefined {
  if (path === '') return schema;
  const dot = path.indexOf('.');
  const field = propertyOf(schema.items ?? schema, dot < 0 ? path : path.slice(0, dot));
  return field && dot >= 0 ? schemaAt(field, path.slice(dot + 1)) : field;
}

/** `vpcRef`, `subnetRefs`: a pointer to another ACK object, standing in for a sibling field. */
export function isReferenceField(name: string, schema: Schema): boolean {
  return /Refs?$/.test(name) && (schema.items ?? schema).properties?.from !== undefined;
}
