/** The program that keeps a root's state. CloudFormation's is in AWS, where discovery reads it. */
export type Tool = 'terraform' | 'terragrunt' | 'pulumi' | 'cloudformation';

/** One deployment of a root, as far as the files show it. Files are workspace paths. */
export interface Proposed {
  /** What tells it from the root's others. Absent if the root is deployed once, with nothing to choose. */
  readonly environment?: string;
  readonly workspace?: string;
  readonly stack?: string;
  readonly varFiles?: readonly string[];
  readonly backendConfig?: readonly string[];
  /** Its state is kept where only its tool can read it, and it is known which state that is. */
  readonly pullsState: boolean;
  /** Where it was found, as words that follow "From". */
  readonly source?: string;
}

export interface ProposedRoot {
  readonly root: string;
  readonly tool: Tool;
  /** At least one. */
  readonly deployments: readonly Proposed[];
  /** What the files do not say, each with how to answer it. */
  readonly questions: readonly string[];
}

export interface Named extends Proposed {
  /** Its key under `deployments:`, or else its root. */
  readonly id: string;
  readonly state: string | undefined;
}

export interface NamedRoot extends ProposedRoot {
  readonly deployments: readonly Named[];
}
