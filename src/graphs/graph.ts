import type { Diagnostic } from '../model/diagnostic.js';
import { type JsonObject, objectOf } from '../model/json.js';
import type { Group } from '../plan/plan.js';

/** The plan's groups as kro graphs. The members of a group that is in none of them become flat manifests. */
export interface Graphs {
  readonly graphs: readonly Graph[];
  readonly fallbacks: readonly Fallback[];
  readonly stays: readonly Stay[];
}

/** An instance whose file stays as it is, on a graph that cannot be updated, until the user moves it. */
export interface Stay {
  readonly group: Group;
  readonly graph: string;
  /** A clause that can follow "because". */
  readonly why: string;
  /** A sentence on how to have the graph updated after all. */
  readonly wayOn?: string;
  /** By resource id: whether the file still gives the member what the source does. */
  readonly current: ReadonlyMap<string, boolean>;
}

/** What earlier runs into the same folder mean for the graphs. */
export interface EarlierGraphs {
  readonly graphs: readonly EarlierGraph[];
  /** The ids of the units that get no new instance, because the file of an earlier one stays. */
  readonly settled: ReadonlySet<string>;
  /** The graph that the group's earlier instance is of. */
  graphOf(group: Group): EarlierGraph | undefined;
  /** The user lets it go to another graph. */
  mayMove(group: Group): boolean;
  /** The graphs that may still have an instance of the group in a cluster, once it is an instance of `graph`. */
  leaves(group: Group, graph: string): readonly LeftGraph[];
  isRetired(space: string, name: string, holder: () => string | undefined): boolean;
  /** How the record names a module. */
  moduleOf(definition: string): string;
}

export interface EarlierGraph {
  readonly name: string;
  readonly kind: string;
  readonly module: string | undefined;
  /** It is in the record's first format, whose schemas had another shape. */
  readonly isOfFirstRelease: boolean;
  /** It has been in the kustomization, so a cluster may have its CRD. */
  readonly mayBeLive: boolean;
  /** An instance that this run leaves alone uses it. */
  readonly hasHeldFiles: boolean;
  readonly hasReleasedInstance: boolean;
  readonly isEdited: boolean;
  /** This run may give its name to another module. */
  readonly isReplaceable: boolean;
  /** Its last instance is moving to another graph, so it takes no new one. */
  readonly isFormer: boolean;
  onDisk(): GraphOnDisk;
}

export interface GraphOnDisk {
  readonly spec: JsonObject;
  /** Those that can be applied, by name. */
  readonly instances: ReadonlyMap<string, JsonObject>;
  /** Those of them that this run leaves alone. */
  readonly held: readonly JsonObject[];
  /** The instances that wait for discovery, and that this run leaves alone too. */
  readonly waiting: readonly JsonObject[];
}

export interface LeftGraph {
  readonly file: string;
  readonly kind: string;
  readonly digest: string;
}

/** A document without its undefined members. */
export function asWritten({ document }: { readonly document: JsonObject }): JsonObject {
  return JSON.parse(JSON.stringify(document));
}

/** How the description of `create` begins in a graph that refuses it. */
export const ONLY_ADOPTS = 'This graph only adopts, because ';

/** A clause that can follow "because". It is read from an RGD's `spec`, which may be an earlier run's. */
export function whyOnlyAdopts(spec: JsonObject): string | undefined {
  const { adopt, create } = objectOf(objectOf(spec.schema).spec);
  if (adopt === undefined) return 'an earlier release wrote it';
  const [, reason] = String(create).split(ONLY_ADOPTS);
  return reason?.replace(/\.( \(rules \w+\))?"$/, '');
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
  /** On replacing the file of an earlier run. The next run no longer knows of it. */
  readonly warning?: Diagnostic;
}

export interface GraphInstance {
  readonly group: Group;
  readonly document: JsonObject;
  /** Each member's id in the graph, by resource id. */
  readonly slots: ReadonlyMap<string, string>;
  /** Set while it moves from other graphs. */
  readonly leaves?: readonly LeftGraph[];
}
