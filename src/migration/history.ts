import { existsSync } from 'node:fs';
import path from 'node:path';
import { addTo, groupBy, remembered } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { type Estate, type EvaluatedDeployment, idOf, type Resource } from '../model/estate.js';
import { isWithinScopes, type Scopes, type Whereabouts } from '../model/scope.js';
import type { Earlier, EarlierObject } from '../plan/earlier.js';
import { parentsAmong } from '../record/parents.js';
import {
  type AdoptionRecord,
  isObject,
  isPermanent,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  type RecordedResource,
  type RecordedSource,
} from '../record/record.js';
import { retiredLookUp } from '../record/retired.js';
import { realPath } from '../workspace/boundary.js';
import { nameInPath } from '../workspace/output-paths.js';

/** The run that the record is held against. */
export interface Run extends Scopes {
  /** The output folder, as an absolute path. */
  readonly folder: string;
  /** The scanned folder, from the output folder. */
  readonly scanned: string;
  readonly gated: boolean;
  readonly estate: Estate;
  /** Of every file that was read, by its path from the scanned folder. */
  readonly digests: ReadonlyMap<string, string>;
  /** Whether a file is state or discovery, which may concern any deployment. */
  isEvidence(file: string): boolean;
}

/** Why a run cannot say whether a resource is still in the source. */
export type Unseen = 'other-folder' | 'out-of-scope' | 'unread';

/** `failed` if some input of a deployment could not be read; `partial` if it may have resources that were not seen. */
export type Reading = 'whole' | 'partial' | 'failed';

/** The record as one run sees it. */
export class History implements Earlier {
  readonly recorded: readonly RecordedObject[];
  /** The objects of each manifest or instance. */
  readonly files: ReadonlyMap<string, readonly RecordedObject[]>;
  readonly objects: readonly EarlierObject[];
  readonly isGated: boolean;
  readonly unread: ReadonlySet<string>;
  readonly isRetired: Earlier['isRetired'];
  readonly #entries = new Map<EarlierObject, RecordedObject>();
  readonly #deployments: ReadonlyMap<string, EvaluatedDeployment>;
  readonly #roots: ReadonlySet<string>;
  readonly #errors: readonly Diagnostic[];
  readonly #resources: ReadonlyMap<string, Resource>;
  readonly #addresses: ReadonlySet<string>;
  readonly #relocated: ReadonlySet<string>;
  readonly #permanent: ReadonlySet<RecordedObject>;
  readonly #folder: string;
  readonly #paths = new Map<string, boolean>();

  constructor(
    readonly record: AdoptionRecord | undefined,
    readonly run: Run,
  ) {
    this.#deployments = new Map(run.estate.deployments.map((deployment) => [deployment.id, deployment]));
    this.#roots = new Set(run.estate.deployments.map(({ root }) => root));
    this.#errors = run.estate.diagnostics.filter(({ severity }) => severity === 'error');
    this.#folder = realPath(run.folder);
    this.isGated = run.gated;
    this.isRetired = retiredLookUp(record?.retired ?? []);
    this.recorded = record ? objectsOf(record) : [];
    this.files = groupBy(this.recorded, ownFileOf);
    this.#resources = new Map(record ? run.estate.resources.map((resource) => [resource.id, resource]) : []);
    this.#addresses = new Set(Array.from(this.#resources.values(), ({ address }) => address));
    this.#relocated = this.#foldersWithThisSource();

    const live = this.recorded.filter((object) => isPermanent(object) || this.isReleased(object));
    const referred = new Set(live.flatMap(({ refersTo = [] }) => refersTo));
    this.#permanent = new Set([
      ...live,
      ...this.recorded.filter((object) => object.stage && referred.has(object.name)),
    ]);
    const absentChildren = this.#absentChildren();
    for (const objects of this.files.values()) {
      const permanent = objects.some((object) => this.isPermanent(object));
      const isReplaceable = !permanent && objects.every((object) => this.unseen(object) === undefined);
      for (const object of objects) {
        const earlier = { ...this.#forPlanner(object), isPermanent: permanent, isReplaceable };
        this.#entries.set({ ...earlier, absentChildren: absentChildren.get(object) ?? [] }, object);
      }
    }
    this.unread = this.#unreadDeployments();
    this.objects = [...this.#entries.keys()];
  }

  entryOf(object: EarlierObject | undefined): RecordedObject | undefined {
    return object && this.#entries.get(object);
  }

  /**
   * Its deployment's id in this run. Undefined if this run is not about it: its folder is not scanned, or its root is now
   * deployed as another stack, in another workspace or under other names. A root is the same one whichever folder above it is scanned.
   */
  deploymentOf(resource: RecordedResource): string | undefined {
    const { scanned, deployment, root } = resource;
    if (this.#isScanned(resource)) {
      const current = this.#deployments.get(deployment);
      if (resource.codeless && !(current && (current.covers?.(resource) ?? true))) return undefined;
      const { stack = resource.stack } = current ?? {};
      if (stack !== (resource.stack ?? stack)) return undefined;
      const isSuperseded = !this.#deployments.has(deployment) && this.#roots.has(root);
      return isSuperseded && (deployment !== root || (isObject(resource) && isPermanent(resource)))
        ? undefined
        : deployment;
    }
    const fromHere = path.relative(this.#absolute(this.run.scanned), this.#absolute(scanned, root));
    return deployment === root ? this.#deployments.get(fromHere.split(path.sep).join('/') || '.')?.id : undefined;
  }

  unseen(resource: RecordedResource): Unseen | undefined {
    const id = this.deploymentOf(resource);
    if (id === undefined) return 'other-folder';
    if (!isWithinScopes(this.run, this.#whereaboutsOf(resource))) return 'out-of-scope';
    const deployment = this.#deployments.get(id);
    if (!deployment) return this.isLost(resource) ? 'unread' : undefined;
    const reading = this.readingOf(deployment);
    // A state lists what the code that was not read has deployed too.
    const isSeen = deployment.stateFiles.length > 0 || this.#resources.has(idOf(id, resource.address));
    return reading === 'whole' || (reading === 'partial' && isSeen) ? undefined : 'unread';
  }

  /** A file that is too broken to be recognised gives no deployment at all, only a message. */
  isLost(resource: RecordedResource): boolean {
    const id = this.deploymentOf(resource);
    if (id === undefined || this.#deployments.has(id) || this.#roots.has(resource.root)) return false;
    const files = [resource.source.file, resource.root];
    return this.run.estate.diagnostics.some(({ severity, at }) =>
      at ? files.includes(at.file) : severity === 'error',
    );
  }

  /** It has been writable or is released, or such an object names it in a `*Ref` field. */
  isPermanent(object: RecordedObject): boolean {
    return this.#permanent.has(object);
  }

  isSourceInPlace({ scanned, source }: RecordedResource): boolean {
    const target = this.#absolute(scanned, source.file);
    const exists = this.#paths.get(target) ?? existsSync(target);
    this.#paths.set(target, exists);
    return exists;
  }

  /** Its source is no longer where it was, and this run has its address. */
  hasMoved(resource: RecordedResource): boolean {
    return (
      this.deploymentOf(resource) === undefined &&
      this.#addresses.has(resource.address) &&
      !this.isSourceInPlace(resource)
    );
  }

  /** Whether the code, and not only the state, has the resource with this id. */
  declares(id: string): boolean {
    return this.#resources.get(id)?.attributes !== undefined;
  }

  /** Whether this run's state has it, and the code does not. */
  isOnlyInState(resource: RecordedResource): boolean {
    const id = idOf(this.deploymentOf(resource) ?? '', resource.address);
    return this.#resources.has(id) && !this.declares(id);
  }

  readonly readingOf = remembered(({ id, files, incomplete, unreadInputs }: EvaluatedDeployment): Reading => {
    const own = new Set(files);
    const concernsIt = ({ at, subject }: Diagnostic): boolean =>
      subject ? subject.startsWith(idOf(id, '')) : !at || own.has(at.file) || this.run.isEvidence(at.file);
    if (unreadInputs?.length || this.#errors.some(concernsIt)) return 'failed';
    return incomplete.length > 0 ? 'partial' : 'whole';
  });

  deployment(id: string | undefined): EvaluatedDeployment | undefined {
    return this.#deployments.get(id ?? '');
  }

  /** By an earlier command, or by what the source says now. What could never be applied is nobody's to take over. */
  isReleased(resource: RecordedResource): boolean {
    if (resource.stage === 'released') return true;
    const couldBeApplied = resource.stage !== undefined || resource.verdict === 'folded';
    return couldBeApplied && (this.deployment(this.deploymentOf(resource))?.releases?.(resource.address) ?? false);
  }

  #unreadDeployments(): Set<string> {
    const known = new Set(this.recorded.map((object) => this.deploymentOf(object)));
    const wereRead = new Set(
      this.recorded.filter(({ partial }) => !partial).map((object) => this.deploymentOf(object)),
    );
    // Without the template that nests them, nested templates look like new roots.
    const hasLostRoot = this.recorded.some((object) => this.isLost(object));
    const isUnread = (deployment: EvaluatedDeployment): boolean =>
      known.has(deployment.id) ? wereRead.has(deployment.id) && this.readingOf(deployment) === 'failed' : hasLostRoot;
    return new Set(this.run.estate.deployments.filter(isUnread).map(({ id }) => id));
  }

  /** By parent: the addresses of folded resources that are still in AWS for all we know, but not in this run's code. */
  #absentChildren(): Map<RecordedObject, string[]> {
    const absent = new Map<RecordedObject, string[]>();
    const parentsOf = parentsAmong(this.recorded);
    for (const child of this.record?.resources.filter(({ verdict }) => verdict === 'folded') ?? []) {
      const id = this.deploymentOf(child);
      if (this.hasMoved(child) || (id !== undefined && this.declares(idOf(id, child.address)))) continue;
      const isUnseen = id === undefined || this.unseen(child) === 'unread';
      if (isUnseen || this.isReleased(child))
        for (const parent of parentsOf(child)) addTo(absent, parent, child.address);
    }
    return absent;
  }

  /** The scanned folders whose every file has left its place and is here, unchanged: one of the two folders was moved. */
  #foldersWithThisSource(): Set<string> {
    const sources = groupBy(this.record?.sources ?? [], ({ scanned }) => scanned);
    const isHere = ({ scanned, file, digest }: RecordedSource): boolean =>
      this.run.digests.get(file) === digest && !existsSync(this.#absolute(scanned, file));
    return new Set([...sources].flatMap(([scanned, files]) => (files.every(isHere) ? scanned : [])));
  }

  #isScanned({ scanned }: RecordedResource): boolean {
    return scanned === this.run.scanned || this.#relocated.has(scanned);
  }

  #whereaboutsOf(resource: RecordedResource): Whereabouts {
    const deployment = this.deployment(this.deploymentOf(resource));
    return deployment ? { ...resource, deployment: deployment.id, root: deployment.root } : resource;
  }

  #forPlanner(object: RecordedObject): Omit<EarlierObject, 'isPermanent' | 'isReplaceable' | 'absentChildren'> {
    const { address, name, namespace, instance, account, region, specDigest } = object;
    const id = this.deploymentOf(object);
    const deployment = this.deployment(id);
    return {
      resourceId: id && idOf(id, address),
      whereabouts: this.#whereaboutsOf(object),
      kind: `${object.service}/${object.kind}`,
      name,
      namespace,
      instance: instance && nameInPath(instance),
      facts: new Map(Object.entries(object.identifiers ?? {})),
      account,
      region,
      confirmedSpec: object.unconfirmed ? undefined : specDigest,
      ignoredDrift: object.ignoredDrift ?? '',
      isPromoted: object.stage === 'promoted',
      isReleased: this.isReleased(object),
      isKept: object.kept === true,
      wasDiscovered: object.evidence === 'discovery',
      hasSource: object.codeless && object.stack ? true : this.isSourceInPlace(object),
      mayMove:
        id === undefined
          ? this.#isScanned(object) || !this.isSourceInPlace(object)
          : !this.isLost(object) && (!deployment || this.readingOf(deployment) !== 'failed'),
    };
  }

  #absolute(...paths: string[]): string {
    return path.resolve(this.#folder, ...paths);
  }
}

/** The scanned folder as the record names it: from the output folder, once links are followed. */
export function scannedFrom(folder: string, directory: string): string {
  return path.relative(realPath(folder), realPath(directory)).split(path.sep).join('/') || '.';
}
