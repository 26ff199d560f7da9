import { own } from '../../../model/collections.js';
import type { Json } from '../../../model/json.js';
import { readPackageJson } from '../../../package-files.js';
import { type Form, fold, type StoredTable, type StoredType, snakeCase } from './names.js';

/** The fields of a resource or of one of its blocks. */
export type Shape = StoredTable['shapes'][number];

export interface Field {
  /** Terraform's. */
  readonly name: string;
  readonly form: Form | undefined;
  readonly shape: Shape;
}

export interface AwsType extends Omit<StoredType, 'shape'> {
  readonly token: string;
  /** Terraform's. */
  readonly name: string;
  readonly shape: Shape;
}

const TABLE = readPackageJson<StoredTable>('data/pulumi-aws.json');
const TOKEN = /^aws:(\w+)\/\w+:(\w+)$/;
const TOKEN_BY_CLASS = new Map(Object.keys(TABLE.tokens).map((token) => [fold(token.replace(TOKEN, '$1.$2')), token]));

export function tokenOfClass(module: string, className: string): string | undefined {
  return TOKEN_BY_CLASS.get(fold(`${module}.${className}`));
}

/** A class that is newer than the table gets the conventional name. Undefined for another provider's token. */
export function awsType(token: string): AwsType | undefined {
  const [, module, className] = TOKEN.exec(token) ?? [];
  if (!module || !className) return undefined;
  const name = own(TABLE.tokens, token) ?? `aws_${module}_${snakeCase(className)}`;
  const stored = own(TABLE.types, name);
  return { ...stored, token, name, shape: TABLE.shapes[stored?.shape ?? -1] ?? {} };
}

export function fieldOf(shape: Shape, pulumiName: string): Field {
  const [name = snakeCase(pulumiName), form, inner = -1] = own(shape, fold(pulumiName)) ?? [];
  return { name, form, shape: TABLE.shapes[inner] ?? {} };
}

/** The Terraform names of the shape's blocks. */
export function blocksOf(shape: Shape): string[] {
  return Object.values(shape).flatMap(([name, form]) => (form === 'block' ? [name] : []));
}

/** `path` is below the package: `iam.ManagedPolicy.ReadOnlyAccess`. */
export function constantOf(path: string): Json | undefined {
  return own(TABLE.constants, fold(path));
}
