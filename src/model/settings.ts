import type { Json } from './json.js';

/** One `--var`, `--var-file`, or variable from `ack-adopt.yaml`. A string is read as the IaC tool reads its own flag. */
export type VariableSource = { readonly name: string; readonly value: Json } | { readonly file: string };

/** What the user said about one root, by flag or in `ack-adopt.yaml`. Files are workspace paths. */
export interface RootSettings {
  /** In order of precedence, lowest first. */
  readonly variables: readonly VariableSource[];
  readonly parameterFiles: readonly string[];
  /** Given for this root alone. */
  readonly stateFiles: readonly string[];
  readonly stack: string | undefined;
  /** Applies where the source names no region. */
  readonly region: string | undefined;
  readonly account: string | undefined;
}
