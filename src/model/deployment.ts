import type { Json } from './json.js';

/** One `--var`, `--var-file`, or variable from `ack-adopt.yaml`. A string is read as the IaC tool reads its own flag. */
export type VariableSource = { readonly name: string; readonly value: Json } | { readonly file: string };

/** Code with one set of inputs and one state. Files are workspace paths. */
export interface Deployment {
  /** Unique in the estate. The ids of its resources and units start with it. It is never used as a path. */
  readonly id: string;
  /** Its code: a Terraform folder (`.` for the scanned one), a template, or a Pulumi project file, program or export. */
  readonly root: string;
  /** It has an entry under `deployments:` in `ack-adopt.yaml`. */
  readonly isListed?: boolean;
  /** In order of precedence, lowest first. */
  readonly variables: readonly VariableSource[];
  /** The environment that Terragrunt is to see. */
  readonly env?: Readonly<Record<string, Json>>;
  readonly parameterFiles: readonly string[];
  /** Its Terraform state file or Pulumi stack export. */
  readonly state: string | undefined;
  readonly stack: string | undefined;
  /** The Terraform workspace that the user named. */
  readonly workspace?: string;
  /** The files that complete or override its Terraform backend, weakest first. */
  readonly backendConfig?: readonly string[];
  /** Applies where the source names no region. */
  readonly region: string | undefined;
  readonly account: string | undefined;
}

/** What the user said about one deployment, by flag or in `ack-adopt.yaml`. */
export interface DeploymentSettings extends Omit<Deployment, 'id' | 'root' | 'isListed' | 'state'> {
  /** Given for this deployment alone. */
  readonly stateFiles: readonly string[];
  /** The account in its own entry under `deployments:` or `roots:`. Any other is only a default. */
  readonly statedAccount?: string;
}

/** Not a backup, which ends otherwise. */
export function isStateFileName(file: string): boolean {
  return /\.tfstate$/i.test(file);
}

/** A deployment that has no name goes by its root. Two workspaces are two deployments, even in two runs. */
export function unnamedId(root: string, workspace: string | undefined): string {
  return workspace === undefined || workspace === 'default' ? root : `${root === '.' ? '' : root}@${workspace}`;
}

/** A value of `env`, as a process would see it. */
export function environmentText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
