/**
 * How Pulumi's shape of an argument differs from Terraform's.
 * - `block`: objects with fields of their own. Pulumi drops the list when it holds at most one.
 * - `object`: one such object, in both.
 * - `list`: Pulumi takes the only item of a list of plain values.
 * - `json`: Pulumi also takes the document itself in place of its text.
 */
export type Form = 'block' | 'object' | 'list' | 'json';

export type StoredField = readonly [terraformName: string, form?: Form, shape?: number];

export interface StoredType {
  readonly shape: number;
  readonly secrets?: readonly string[];
  readonly defaults?: Readonly<Record<string, string | number | boolean>>;
}

/** The content of data/pulumi-aws.json. */
export interface StoredTable {
  readonly sources: readonly string[];
  /** From Pulumi's token to Terraform's type. */
  readonly tokens: Readonly<Record<string, string>>;
  readonly types: Readonly<Record<string, StoredType>>;
  /** By folded Pulumi name, only the fields that `snakeCase` does not fully describe. */
  readonly shapes: readonly Readonly<Record<string, StoredField>>[];
  /** By folded path below the package: `iam.managedpolicy.readonlyaccess`. */
  readonly constants: Readonly<Record<string, string | Readonly<Record<string, string>>>>;
}

/** The same for a name's TypeScript and Python spellings. */
export function fold(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

/** Undoes Pulumi's camel case, and the underscore that Python adds to a keyword. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace(/^_|_$/g, '');
}

/** The entry of that name, in either language's spelling. */
export function entryNamed<T>(entries: ReadonlyMap<string, T>, name: string): T | undefined {
  const folded = fold(name);
  for (const [key, entry] of entries) if (fold(key) === folded) return entry;
  return undefined;
}

/** `BucketArn` for both `bucketArn` and `bucket_arn`. */
export function capitalised(name: string): string {
  return name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
}
