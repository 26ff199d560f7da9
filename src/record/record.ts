import type { BindingWay } from '../model/account.js';
import type { Blocker, UnreadPart } from '../model/blocker.js';
import type { GitOps } from '../model/gitops.js';
import type { Json } from '../model/json.js';
import type { UnitLabel } from '../model/scope.js';
import { isHeldBackPath } from '../workspace/output-paths.js';

export const RECORD_VERSION = 2;

export const STAGES = ['observing', 'promoted', 'released'] as const;
export type Stage = (typeof STAGES)[number];

export const LAYOUTS = ['flat', 'folders'] as const;
export type LayoutName = (typeof LAYOUTS)[number];

/** `adoption.json`: the migration's memory. Users keep it, so a change here needs a new version and a migration. */
export interface AdoptionRecord {
  readonly gated: boolean;
  /** Absent for `flat`. */
  readonly layout?: LayoutName;
  /** In the `folders` layout, those of the deployments that some run has had in scope. */
  readonly folders?: readonly RecordedFolder[];
  /** The tool that applies the folder. It stays until a run names another, or `none`. */
  readonly gitops?: GitOps;
  /** The folder that the last run scanned, from the output folder. */
  readonly scanned: string;
  /** The last run's flags, with paths from `scanned`. Variables may be secrets, so it has only their names. */
  readonly options: RecordedOptions;
  /** Absent unless the last run passed over objects that were written with other flags. */
  readonly earlierOptions?: readonly EarlierOptions[];
  readonly resources: readonly RecordedResource[];
  readonly sources: readonly RecordedSource[];
  readonly retired: readonly RetiredName[];
  /** Absent where the folder binds no namespace. */
  readonly bindings?: readonly RecordedBinding[];
  /** What the last run on each scanned folder could not read. */
  readonly unread: readonly RecordedPart[];
  /** The digests of the report and scripts that format 1 wrote, until a run replaces them with sealed ones. */
  readonly unsealed: Readonly<Record<string, string>>;
}

export type RecordedOptions = Readonly<Record<string, Json>>;

export interface EarlierOptions {
  readonly options: RecordedOptions;
  /** Each as `SERVICE/KIND/NAME`. */
  readonly objects: readonly string[];
}

export interface RecordedFolder {
  readonly scanned: string;
  readonly deployment: string;
  /** Directly in the output folder. */
  readonly folder: string;
}

/** The role through which the controllers reach an account. All of a record's are bound in the same way. */
export interface RecordedBinding {
  readonly account: string;
  readonly by: BindingWay;
  readonly role: string;
}

/** A file that the last run on a scanned folder read. */
export interface RecordedSource {
  readonly scanned: string;
  readonly file: string;
  readonly digest: string;
}

export interface RecordedPart extends UnreadPart {
  readonly scanned: string;
}

/** A name that has left the folder but may live on in a cluster, and what it stood for. Both are digests. */
export interface RetiredName {
  readonly name: string;
  readonly holder: string;
}

/** A resource as `--json` and the tools show it. */
export interface InventoryRow {
  /** Its name under `deployments:`, or else its root, with any workspace after an `@`. */
  readonly deployment: string;
  readonly root: string;
  readonly address: string;
  readonly type: string;
  /** For a Pulumi resource whose stack is known. */
  readonly urn?: string;
  readonly source: { readonly file: string; readonly line: number };
  readonly verdict: 'ready' | 'observe' | 'needs-discovery' | 'folded' | 'skipped';
  /** Only an object that can be applied has one. */
  readonly stage?: Stage;
  readonly reasons: readonly string[];
  readonly alternative?: string;
  /** The ACK object; for a folded resource, its first parent. */
  readonly service?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly file?: string;
  /** For a member of a kro graph: its id there, and the file of its instance. */
  readonly slot?: string;
  readonly instance?: string;
  /** The addresses of the resources whose objects hold it. */
  readonly parents?: readonly string[];
  readonly adoptionFields?: Readonly<Record<string, string>>;
  /** The name, id, ARN and the like of the AWS resource, as far as they are known. */
  readonly identifiers?: Readonly<Record<string, string>>;
  readonly region?: string;
  readonly account?: string;
  /** For a resource that needs discovery, the AWS CLI command that finds it. */
  readonly command?: string;
  /** It came from a state or an export alone, or from AWS, so a run that does not ask for its deployment leaves it alone. */
  readonly codeless?: true;
  /** For a resource that a tag or an ARN selected: the code's address, its owner, or that nothing manages it. */
  readonly managedBy?: { readonly is: 'code' | 'owner' | 'nothing' | 'unknown'; readonly name?: string };
  /** The decommission steps make the IaC forget it. Whether it has is in `stage`. */
  readonly released?: true;
}

/** Everything about a resource stands in its own entry, so that work on two modules changes different lines. */
export interface RecordedResource extends InventoryRow {
  /** The folder that it was found in, from the output folder. */
  readonly scanned: string;
  readonly aliases?: readonly string[];
  readonly units?: readonly UnitLabel[];
  readonly stack?: string;
  /** The scopes of the run that wrote it. */
  readonly only?: readonly string[];
  /** That run's `--exclude` flags. What `ack-adopt.yaml` excludes is not among them, since a flag would outrank the file. */
  readonly exclude?: readonly string[];
  /** It is out of scope because `ack-adopt.yaml` excludes it. */
  readonly excluded?: true;
  /** It is promoted, but no safe patch makes the IaC forget it. */
  readonly leftOut?: true;
}

export interface RecordedObject extends RecordedResource {
  readonly verdict: 'ready' | 'observe' | 'needs-discovery';
  readonly service: string;
  readonly kind: string;
  readonly name: string;
  readonly file: string;
  readonly wave: number;
  /** Of its manifest, or of its instance. */
  readonly digest: string;
  readonly graph?: RecordedGraph;
  /** Format 1 had neither. */
  readonly specDigest?: string;
  readonly evidence?: 'discovery' | 'state' | 'source';
  /** Its `ignore-field-drift` annotation. */
  readonly ignoredDrift?: string;
  /** The names of the objects in its `*Ref` fields. */
  readonly refersTo?: readonly string[];
  readonly blockers?: readonly Blocker[];
  /** The number of the twin that stands for its file in a cluster. Absent if it has its own name there. */
  readonly twin?: number;
  readonly wasWritable?: true;
  /** It was read-only when it was released. */
  readonly releasedReadOnly?: true;
  /** The source no longer gives its AWS resource. */
  readonly kept?: true;
  /** Its spec has changed since anything but this record gave its identifier. */
  readonly unconfirmed?: true;
  /** Its deployment could not be read in full even when it was written. */
  readonly partial?: true;
}

export interface RecordedGraph {
  /** The module that it stands for, from the output folder. Format 1 did not say. */
  readonly module?: string;
  readonly kind: string;
  readonly digest: string;
  /** It has no applicable instance now, but had one, so a cluster may have its CRD. */
  readonly wasListed?: true;
  /** While the instance moves: the graphs that it comes from, which must stay until kro has deleted it there. */
  readonly leaves?: readonly FormerGraph[];
}

export interface FormerGraph {
  readonly file: string;
  readonly kind: string;
  readonly digest: string;
}

export function formerGraphs(objects: readonly RecordedObject[]): FormerGraph[] {
  return [...new Map(objects.flatMap(({ graph }) => graph?.leaves ?? []).map((one) => [one.file, one])).values()];
}

/** Its instance is suspended between two graphs, and `--moved` would resume it. */
export function isMoving({ graph, stage }: RecordedObject): boolean {
  return graph?.leaves !== undefined && stage !== 'released';
}

/** The graphs that a cluster needs: those with an instance that can be applied, or that is moving away. */
export function listedGraphs(objects: readonly RecordedObject[]): string[] {
  const inUse = objects.filter((object) => object.graph && isApplicable(object));
  return [...new Set([...inUse, ...formerGraphs(objects)].map(({ file }) => file))].sort();
}

export function isObject(resource: RecordedResource): resource is RecordedObject {
  return resource.verdict !== 'folded' && resource.verdict !== 'skipped';
}

export function objectsOf({ resources }: Pick<AdoptionRecord, 'resources'>): RecordedObject[] {
  return resources.filter(isObject);
}

/** The file whose applying brings the object about. It is replaced or left as a whole. */
export function ownFileOf({ instance, file }: RecordedObject): string {
  return instance ?? file;
}

export function isApplicable(object: RecordedObject): boolean {
  return !isHeldBackPath(ownFileOf(object));
}

/** A cluster may depend on it, so only `forget` takes it out of the folder. */
export function isPermanent({ wasWritable, stage }: RecordedObject): boolean {
  return wasWritable === true || stage === 'released';
}

/** The manifests and instances that hold a released object, and so are never written again. */
export function releasedFiles(record: AdoptionRecord): Set<string> {
  return new Set(objectsOf(record).flatMap((object) => (object.stage === 'released' ? ownFileOf(object) : [])));
}

/** The digest of each manifest, instance and graph, by path. */
export function manifestDigests(record: AdoptionRecord): Map<string, string> {
  const digests = new Map(formerGraphs(objectsOf(record)).map(({ file, digest }) => [file, digest]));
  for (const object of objectsOf(record)) {
    digests.set(ownFileOf(object), object.digest);
    if (object.graph) digests.set(object.file, object.graph.digest);
  }
  return digests;
}

export function asReleased(object: RecordedObject): RecordedObject {
  return {
    ...object,
    stage: 'released',
    kept: undefined,
    ...(object.stage === 'observing' && { releasedReadOnly: true }),
  };
}
