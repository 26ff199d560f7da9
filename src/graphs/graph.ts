import type { Diagnostic } from '../model/diagnostic.js';
import type { JsonObject } from '../model/json.js';
import type { Group } from '../plan/plan.js';

/** The plan's groups as kro graphs. The members of a group that is in none of them become flat manifests. */
export interface Graphs {
  readonly graphs: readonly Graph[];
  readonly fallbacks: readonly Fallback[];
  /** The ids of the units whose instance files stay as they are, since nothing in them changed but their graph would. */
  readonly unchanged: readonly string[];
}

/** What earlier runs into the same folder mean for the graphs. */
export interface EarlierGraphs {
  readonly graphs: readonly EarlierGraph[];
  /** The ids of the units that get no new instance, because the file of an earlier one stays. */
  readonly settled: ReadonlySet<string>;
  /** The graph that the group's earlier instance is of. */
  graphOf(group: Group): EarlierGraph | undefined;
  /** Its earlier instance has the same members, and none is known to have another spec. */
  isUnchanged(group: Group): boolean;
  isRetired(space: string, name: string, holder: () => string | undefined): boolean;
  /** How the record names a module. */
  moduleOf(definition: string): string;
}

export interface EarlierGraph {
  readonly name: string;
  readonly kind: string;
  readonly module: string | undefined;
  /** Set while an instance that this run leaves alone uses it: its `spec` on disk, which must then stay as it is. */
  readonly pinned: JsonObject | undefined;
  /** Set if it has a promoted instance in a gated folder: its `spec` on disk, which a new instance must not change. */
  readonly closed: JsonObject | undefined;
  /** This run may give its name to another module. */
  readonly isReplaceable: boolean;
}

/** The audit's check of a graph. It is handed in, so that the two share no code. Each fault is a sentence. */
export type GraphAudit = (
  rgd: JsonObject,
  instances: readonly JsonObject[],
  heldBack: readonly JsonObject[],
) => { readonly faults: readonly string[] };

/** The spaces in which a graph's name and its Kind are unique. */
export const GRAPH_NAMES = 'graph';
export const GRAPH_KINDS = 'graph-kind';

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
  /** The module that it stands for, as the record names it. */
  readonly module: string;
  /** Its file is an earlier run's, and is not to be written. */
  readonly isPinned: boolean;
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
