import { existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy, remembered } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { type Estate, type EvaluatedDeployment, idOf } from '../model/estate.js';
import { isWithinScopes } from '../model/scope.js';
import type { Earlier, EarlierObject } from '../plan/earlier.js';
import {
  type AdoptionRecord,
  isPermanent,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  type RecordedResource,
} from '../record/record.js';
import { retiredLookUp } from '../record/retired.js';
import { realPath } from '../workspace/boundary.js';
import { nameInPath } from '../workspace/output-paths.js';

/** The run that the record is held against. */
export interface Run {
  /** The output folder, as an absolute path. */
  readonly folder: string;
  /** The scanned folder, from the output folder. */
  readonly scanned: string;
  readonly only: readonly string[];
  readonly gated: boolean;
  readonly estate: Estate;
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
  readonly #errors: readonly Diagnostic[];
  readonly #folder: string;
  readonly #paths = new Map<string, boolean>();

  constructor(
    readonly record: AdoptionRecord | undefined,
    readonly run: Run,
  ) {
    this.#deployments = new Map(run.estate.deployments.map((deployment) => [deployment.id, deployment]));
    this.#errors = run.estate.diagnostics.filter(({ severity }) => severity === 'error');
    this.#folder = realPath(run.folder);
    this.isGated = run.gated;
    this.isRetired = retiredLookUp(record?.retired ?? []);
    this.recorded = record ? objectsOf(record) : [];
    this.files = groupBy(this.recorded, ownFileOf);
    for (const objects of this.files.values()) {
      const permanent = objects.some((object) => isPermanent(object) || this.isReleased(object));
      const isReplaceable = !permanent && objects.every((object) => this.unseen(object) === undefined);
      for (const object of objects) this.#entries.set(this.#forPlanner(object, permanent, isReplaceable), object);
    }
    const wereRead = new Set(this.recorded.filter(({ partial }) => !partial).map((object) => this.rootOf(object)));
    const unread = run.estate.deployments.filter((one) => wereRead.has(one.id) && this.readingOf(one) === 'failed');
    this.unread = new Set(unread.map(({ id }) => id));
    this.objects = [...this.#entries.keys()];
  }

  entryOf(object: EarlierObject | undefined): RecordedObject | undefined {
    return object && this.#entries.get(object);
  }

  /** Its root as this run names it. A root is the same one whichever folder above it is scanned. */
  rootOf({ scanned, root }: RecordedResource): string | undefined {
    if (scanned === this.run.scanned) return root;
    const fromHere = path.relative(this.#absolute(this.run.scanned), this.#absolute(scanned, root));
    return this.#deployments.get(fromHere.split(path.sep).join('/') || '.')?.id;
  }

  unseen(resource: RecordedResource): Unseen | undefined {
    const root = this.rootOf(resource);
    if (root === undefined) return 'other-folder';
    if (!isWithinScopes(this.run.only, { ...resource, root })) return 'out-of-scope';
    const deployment = this.#deployments.get(root);
    // A file that is too broken to be recognised gives no deployment at all.
    const isUnread = deployment
      ? this.readingOf(deployment) !== 'whole'
      : this.#exists(resource.scanned, root) && this.#exists(resource.scanned, resource.source.file);
    return isUnread || (!deployment && this.#errors.some(({ at }) => !at)) ? 'unread' : undefined;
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
  isReleased(object: RecordedObject): boolean {
    if (object.stage === 'released' || object.stage === undefined) return object.stage === 'released';
    return this.deployment(this.rootOf(object))?.releases?.(object.address) ?? false;
  }

  #forPlanner(object: RecordedObject, isPermanent: boolean, isReplaceable: boolean): EarlierObject {
    const { address, name, namespace, instance, account, region, specDigest } = object;
    const root = this.rootOf(object);
    const deployment = this.deployment(root);
    return {
      resourceId: root && idOf(root, address),
      whereabouts: { ...object, root: root ?? object.root },
      kind: `${object.service}/${object.kind}`,
      name,
      namespace,
      instance: instance && nameInPath(instance),
      facts: new Map(Object.entries(object.identifiers ?? {})),
      account,
      region,
      confirmedSpec: object.unconfirmed ? undefined : specDigest,
      isPromoted: object.stage === 'promoted',
      isKept: object.kept === true,
      isPermanent,
      isReplaceable,
      mayMove:
        root === undefined
          ? !this.#exists(object.scanned, object.root)
          : !deployment || this.readingOf(deployment) !== 'failed',
    };
  }

  #absolute(...paths: string[]): string {
    return path.resolve(this.#folder, ...paths);
  }

  #exists(scanned: string, file: string): boolean {
    const target = this.#absolute(scanned, file);
    const exists = this.#paths.get(target) ?? existsSync(target);
    this.#paths.set(target, exists);
    return exists;
  }
}

/** The scanned folder as the record names it: from the output folder, once links are followed. */
export function scannedFrom(folder: string, directory: string): string {
  return path.relative(realPath(folder), realPath(directory)).split(path.sep).join('/') || '.';
}
