// The form of data/crossplane-aws.json, which scripts/crossplane/generate.ts writes.

export interface StoredTable {
  /** By the first label of the API group, and the kind: `sqs/Queue`. */
  readonly kinds: Readonly<Record<string, StoredKind>>;
  readonly shapes: readonly Shape[];
}

export interface StoredKind {
  /** Terraform's. */
  readonly type: string;
  /** The argument that the external name sets. Without one, the external name is Terraform's `id`. */
  readonly nameArgument?: string;
  /** The index of each API version's shape, oldest first. A namespaced version starts with `m/`. */
  readonly versions: Readonly<Record<string, number>>;
}

/** The fields of a resource or block, by their Crossplane names. A scalar with a regular name has no entry. */
export type Shape = Readonly<Record<string, StoredField>>;

export interface StoredField {
  /** Terraform's name, if `snakeCase` does not give it. */
  readonly name?: string;
  /** A `secret` names a Kubernetes Secret that holds the value. What is `internal` never reaches Terraform. */
  readonly is?: 'block' | 'list' | 'map' | 'secret' | 'internal';
  /** A block's. */
  readonly shape?: number;
  /** A block, list or map that `atProvider` never shows, so that its absence there says nothing. */
  readonly unobserved?: true;
  readonly reference?: StoredReference;
}

export interface StoredReference {
  /** The key of a kind. */
  readonly to: string;
  /** Terraform's attribute of the target. Without one, it is the external name. */
  readonly attribute?: string;
  /** The fields that name and select the target, if not as `referenceFields` gives them. */
  readonly fields?: readonly [string, string];
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function referenceFields(field: string, isList: boolean): readonly [string, string] {
  return [`${field}${isList ? 'Refs' : 'Ref'}`, `${field}Selector`];
}
