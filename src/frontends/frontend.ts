import type { Discovery } from '../model/aws-call.js';
import type { Deployment } from '../model/deployment.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate } from '../model/estate.js';
import type { Workspace } from '../workspace/workspace.js';

export interface FrontendInput {
  readonly workspace: Workspace;
  readonly discovery: Discovery;
  /** Given by `--state`, for no root in particular. */
  readonly stateFiles: readonly string[];
  /** Whether the user gave options for this very root, and so says that it is one. */
  isNamed(root: string): boolean;
  /** Awaiting it reports progress, and throws if the run was cancelled. */
  startReading(name: string): Promise<void>;
}

/** Gives undefined, and loads no parser, if the scan shows nothing of its flavour. */
export type FrontendLoader = (input: FrontendInput) => Promise<Frontend | undefined>;

/**
 * Reads one flavour of IaC. It serves one run, which calls its methods in the order below.
 * Bad input becomes a diagnostic, and stops no other deployment.
 */
export interface Frontend {
  /** What is a root can depend on values, so it may try candidates as they would be deployed. */
  find(deploymentsOf: DeploymentsOf): Promise<Found>;
  /** Its tool can deploy one root in several workspaces. */
  readonly hasWorkspaces?: boolean;
  /** Absent if its tool keeps no state in files. */
  readonly states?: StateFiles;
  /** Lets deployments that read each other's values find each other, before any is evaluated. */
  link?(deployments: readonly Deployment[]): void;
  evaluate(deployment: Deployment): Promise<Estate>;
  /** Takes all its deployments together, and settles what concerns more than one. */
  finish(estate: Estate): Estate;
}

export type DeploymentsOf = (roots: readonly string[]) => readonly Deployment[];

export interface Found {
  readonly roots: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Says why code that could pass for a root was not read as one. */
export function notRoot(root: string, because: string, file = root): Diagnostic {
  return {
    severity: 'note',
    code: 'not-a-root',
    message: `${root} was not read as a root, because ${because}.`,
    remedy: 'If it is also deployed by itself, name it under `roots:` in ack-adopt.yaml.',
    at: { file, line: 1 },
  };
}

/** What a front end can tell about state files. Who gets which is decided in `deployments/`. */
export interface StateFiles {
  /** False for another tool's state. Throws an `InputError`. */
  accepts(file: string): boolean;
  /** The one account that all of an accepted file's resources are in, if it shows that. */
  accountOf?(file: string): string | undefined;
  /** The deployments have the states that were named for them, and no others yet. */
  matcher(deployments: readonly Deployment[]): StateMatcher;
  /** The state that its tool would use if none were given. Throws an `InputError`. */
  defaultFor?(deployment: Deployment): string | undefined;
}

/**
 * The deployments that a `--state` file fits best: none if it can be read without code, and undefined if it is another
 * tool's. Throws an `InputError` if it is of no use.
 */
export type StateMatcher = (file: string) => readonly Deployment[] | undefined;
