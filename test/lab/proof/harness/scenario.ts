/**
 * What `generate` is given besides the source.
 * - `state`: Terraform's state, or CloudFormation's list of the stack's resources.
 * - `discovery`: what discover.sh saved, with the state withheld.
 * - `trust-source`: `--trust-source`, with the state for identifiers.
 * - `logs`: the state, and the objects and controller logs saved while observing.
 */
export const EVIDENCE = ['discovery', 'state', 'state+discovery', 'trust-source', 'logs', 'none'] as const;
export type Evidence = (typeof EVIDENCE)[number];

export interface Run {
  readonly evidence: Evidence;
  /** Modules and nested stacks become graphs. Otherwise `--flat` is passed. */
  readonly kro?: boolean;
  /** The addresses that must not be `ready`, each with a pattern for its reasons. All others must be. */
  readonly notReady?: Readonly<Record<string, RegExp>>;
  /**
   * What the user does about other writers: pass `--ignore-drift` and turn its gate on, or paste each `takeOver`
   * entry that the report offers.
   */
  readonly writers?: 'ignore-drift' | 'takeOver';
  /** Further arguments of `generate`. */
  readonly flags?: readonly string[];
}

export interface SetUpContext {
  /** The AWS CLI, in the scenario's region. Returns the parsed reply. */
  aws<Reply = unknown>(...args: string[]): Promise<Reply>;
  /** The id that the IaC deployed for an address. */
  idOf(address: string): string;
}

/** What another writer does to one field, some time after the adoption. */
export interface LaterChange {
  readonly address: string;
  /** The spec path, as the report names it. */
  readonly field: string;
  make(context: SetUpContext): Promise<unknown>;
  /** The arguments of an AWS CLI call that shows the field, and nothing that changes by itself. */
  read(context: Pick<SetUpContext, 'idOf'>): string;
}

export interface Scenario {
  readonly name: string;
  /** From the repository's root. It is copied, never changed. */
  readonly folder: string;
  /** CloudFormation's root template is `template.yaml`. */
  readonly flavour: 'terraform' | 'cloudformation';
  /** By default eu-west-1. The controllers' own is us-east-1. */
  readonly region?: string;
  /** The IaC tool needs the proxy's patches too, as when moto leaves a resource in creation for ever. */
  readonly deploysThroughProxy?: boolean;
  /** The root's resources that Terraform must not update. The product is not shown their `ignore_changes`. */
  readonly neverUpdated?: readonly string[];
  /** Runs before the deployment, for what the IaC expects to find. */
  readonly before?: (context: Pick<SetUpContext, 'aws'>) => Promise<unknown>;
  /** Runs after the deployment, for drift behind the IaC's back. */
  readonly setUp?: (context: SetUpContext) => Promise<unknown>;
  /** One for each field that has another writer. The phase "a week later" then takes the place of the roll-back. */
  readonly aWeekLater?: readonly LaterChange[];
  /** Addresses whose deployed id cannot be compared with the object's, each with the reason. */
  readonly uncheckedIds?: Readonly<Record<string, string>>;
  /** They share one deployment where that is sound. Put the flat ones first. */
  readonly runs: readonly Run[];
}
