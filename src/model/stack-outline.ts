import type { Span } from './span.js';

/** What deleting a CloudFormation stack concerns, whatever its conditions say. */
export interface StackOutline {
  /** The tool that wrote its templates, which are then not the thing to edit. */
  readonly madeBy?: 'cdk' | 'serverless';
  /** The files that its templates are written in, each with the nested stacks whose own templates were read. */
  readonly sources: ReadonlyMap<string, ReadonlySet<string>>;
  readonly declared: readonly DeclaredResource[];
  readonly unretainable: readonly Unretainable[];
  readonly imports: readonly StackImport[];
}

/** Any resource but a nested stack whose template was read. */
export interface DeclaredResource {
  readonly logicalId: string;
  readonly nesting: readonly string[];
  readonly type: string;
  readonly at: Span;
  readonly isRetained: boolean;
  readonly generatedBy?: string;
}

/** Something to which SAM does not pass on a resource's `DeletionPolicy`. */
export interface Unretainable {
  /** A noun phrase. */
  readonly what: string;
  readonly remedy: string;
  /** The addresses of the resources that no edit of the source can retain. */
  readonly addresses: readonly string[];
  readonly at: Span;
}

export interface StackImport {
  /** Undefined if it is not known. */
  readonly name: string | undefined;
  /** The ids of the scanned deployments that may export it. */
  readonly exporters: readonly string[];
}

/** A Pulumi provider of AWS, and the tags that it leaves alone. */
export interface ProviderOutline {
  /** Its logical name. The default provider has none. */
  readonly name: string | undefined;
  /** Undefined if the setting is not known. */
  readonly ignoreTags: { readonly keys: readonly string[]; readonly keyPrefixes: readonly string[] } | undefined;
}
