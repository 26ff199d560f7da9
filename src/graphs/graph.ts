import type { Diagnostic } from '../model/diagnostic.js';
import type { JsonObject } from '../model/json.js';
import type { Group } from '../plan/plan.js';

/** The plan's groups as kro graphs. The members of a group that is in none of them become flat manifests. */
export interface Graphs {
  readonly graphs: readonly Graph[];
  readonly fallbacks: readonly Fallback[];
}

/** A module that cannot be a graph. */
export interface Fallback {
  /** The ids of its instances. */
  readonly units: readonly string[];
  readonly diagnostic: Diagnostic;
}

/** One ResourceGraphDefinition. */
export interface Graph {
  /** Its `metadata.name`; unique. */
  readonly name: string;
  /** The kind of its instances, and that kind's plural. */
  readonly kind: string;
  readonly plural: string;
  readonly document: JsonObject;
  readonly instances: readonly GraphInstance[];
  /** The instance fields that were worked out ahead and no longer follow the module's inputs, each with the reason. */
  readonly precomputed: readonly { readonly field: string; readonly reason: string }[];
}

export interface GraphInstance {
  readonly group: Group;
  readonly document: JsonObject;
  /** Each member's id in the graph, by resource id. */
  readonly slots: ReadonlyMap<string, string>;
}
