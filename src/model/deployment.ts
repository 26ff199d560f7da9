import type { Json } from './json.js';

/** One `--var`, `--var-file`, or variable from `ack-adopt.yaml`. A string is read as the IaC tool reads its own flag. */
export type VariableSource = { readonly name: string; readonly value: Json } | { readonly file: string };

/** Code with one set of inputs and one state. Files are workspace paths. */
export interface Deployment {
  /** Unique in the estate. The ids of its resources and units start with it. It is never used as a path. */
  readonly id: string;
  /** Its code: a Terraform folder (`.` for the scanned one), a template, or a Pulumi project file, program or export. */
  readonly root: string;
  /** In order of precedence, lowest first. */
  readonly variables: readonly VariableSource[];
  readonly parameterFiles: readonly string[];
  /** Its Terraform state file or Pulumi stack export. */
  readonly state: string | undefined;
  readonly stack: string | undefined;
  /** Applies where the source names no region. */
  readonly region: string | undefined;
  readonly account: string | undefined;
}

/** What the user said about one root, by flag or in `ack-adopt.yaml`. */
export interface RootSettings extends Omit<Deployment, 'id' | 'root' | 'state'> {
  /** Given for this root alone. */
  readonly stateFiles: readonly string[];
}
