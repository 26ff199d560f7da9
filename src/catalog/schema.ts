import { own } from '../model/collections.js';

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

export function propertyOf(schema: Schema | undefined, name: string): Schema | undefined {
  return own(schema?.properties, name) ?? schema?.additionalProperties;
}

/** Follows a dotted path, stepping through lists. The empty path is the schema itself. */
export function schemaAt(schema: Schema, path: string): Schema | undefined {
  let current: Schema | undefined = schema;
  for (const name of path === '' ? [] : path.split('.')) {
    current = propertyOf(current?.items ?? current, name);
  }
  return current;
}

/** `vpcRef`, `subnetRefs`: a pointer to another ACK object, standing in for a sibling field. */
export function isReferenceField(name: string, schema: Schema): boolean {
  return /Refs?$/.test(name) && (schema.items ?? schema).properties?.from !== undefined;
}
