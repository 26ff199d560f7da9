import type { CrdFacts } from '../catalog/schema.js';
import type { Kind } from '../mapping/kind.js';
import type { Discovery } from '../model/aws-call.js';
import type { Observation } from '../model/observation.js';
import type { Earlier } from './earlier.js';

/** What the user chose for one deployment. */
export interface RootChoices {
  readonly observe: boolean;
  readonly trustSource: boolean;
  readonly flat: boolean;
  /** Confidential values that only evidence knows may be written to manifests. */
  readonly writeEnvironment: boolean;
  /** The controllers' `IgnoreFieldDrift` gate is on. */
  readonly ignoreDrift: boolean;
  /** The fields that git owns from now on, whoever else wrote them, by resource address. */
  readonly takeOver: ReadonlyMap<string, readonly string[]>;
  /** For the objects whose account has none of its own. */
  readonly namespace: string | undefined;
  readonly accountNamespaces?: ReadonlyMap<string, string>;
  /** Facts given by hand, by resource address. */
  readonly identifiers: ReadonlyMap<string, GivenIdentifier>;
}

export function chosenNamespace(choices: RootChoices, account: string | undefined): string | undefined {
  return choices.accountNamespaces?.get(account ?? '') ?? choices.namespace;
}

/** An import id or physical id, or facts by name or by `adoption-fields` key. */
export type GivenIdentifier = string | Readonly<Record<string, string>>;

export interface PlanOptions {
  readonly kinds: readonly Kind[];
  readonly discovery: Discovery;
  readonly observations: readonly Observation[];
  choicesFor(deployment: string): RootChoices;
  /** Modules, stacks, components or paths. Empty for everything. */
  readonly only: readonly string[];
  readonly exclude?: readonly string[];
  readonly earlier: Earlier;
  /** No object becomes writable, as if the folder were gated. */
  readonly promotesNothing?: boolean;
  /** The CRDs of the user's own cluster, when given. */
  readonly clusterCrds: readonly CrdFacts[] | undefined;
}
