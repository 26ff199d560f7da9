import { outputFolderIn } from '../audit/folder.js';
import { type ClusterObject, clusterObjectsIn } from '../evidence/cluster-objects.js';
import { ControllerLog } from '../evidence/controller-log.js';
import { KINDS } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { InputError, UsageError } from '../model/diagnostic.js';
import { LIMITS } from '../model/limits.js';
import { readRecord } from '../record/read.js';
import type { AdoptionRecord, InventoryRow } from '../record/record.js';
import { objectsInScope } from '../record/scopes.js';
import { checkAllowed } from '../workspace/boundary.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { Workspace } from '../workspace/workspace.js';
import { isRetained, judge, notApplied } from './judge.js';
import { type Judgement, OUTCOMES, type Outcome, type Step } from './outcomes.js';

export interface VerifyRequest {
  /** An output folder, or a scanned folder that holds one. */
  readonly directory: string;
  /** A file with the output of `kubectl get -o json`. */
  readonly objects: string;
  /** Files with the output of `kubectl logs`. */
  readonly logs?: readonly string[];
  /** Only the objects in these scopes are judged. */
  readonly only?: readonly string[];
  /** Passes only if this step of the runbook is shown to be safe. */
  readonly before?: Step;
  readonly allowedFolders?: readonly string[];
}

type FromRecord =
  'root' | 'address' | 'verdict' | 'stage' | 'service' | 'kind' | 'name' | 'namespace' | 'file' | 'instance';

export interface VerifiedObject extends Judgement, Pick<InventoryRow, FromRecord> {
  /** It is why the verification did not pass. */
  readonly fails: boolean;
}

export interface Verification {
  readonly passed: boolean;
  readonly totals: Readonly<Record<Outcome, number>>;
  /** The most urgent first. */
  readonly objects: readonly VerifiedObject[];
}

const UNSEEN: readonly Outcome[] = ['not-applied', 'not-found', 'not-read', 'difference-unknown'];

/** Holds an output folder against what was saved from a cluster. No value from those files is in the result. */
export function verifyAdoption(request: VerifyRequest): Verification {
  const { record, saved, log } = readInput(request);
  const kinds = new Map(KINDS.map((kind) => [kind.id, kind]));
  const savedByName = groupBy(saved, nameOf);

  const objects = objectsInScope(record, request.only ?? []).flatMap((resource) => {
    const kind = kinds.get(`${resource.service}/${resource.kind}`);
    if (!kind) throw new UsageError(`${RECORD_FILE} names a Kind that this release lacks. Upgrade ack-adopt.`);

    // A manifest without a namespace may have been applied to any, or to several.
    const applied = (savedByName.get(nameOf(resource)) ?? []).filter(
      ({ namespace }) => (resource.namespace ?? namespace) === namespace,
    );
    if (applied.length === 0) return verified(resource, notApplied(resource), undefined, request.before);
    return applied.map((object) => verified(resource, judge({ resource, kind, object, log }), object, request.before));
  });

  const byOutcome = groupBy(objects, ({ outcome }) => outcome);
  const totals = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, byOutcome.get(outcome)?.length ?? 0]));
  const ranked = OUTCOMES.flatMap((outcome) => byOutcome.get(outcome) ?? []);
  return {
    passed: !objects.some(({ fails }) => fails),
    totals: totals as Verification['totals'],
    objects: ranked.sort((a, b) => Number(b.fails) - Number(a.fails)),
  };
}

function nameOf({ service, kind, name }: Pick<InventoryRow, 'service' | 'kind' | 'name'>): string {
  return `${service}/${kind}/${name}`;
}

function verified(
  resource: InventoryRow,
  judgement: Judgement,
  object: ClusterObject | undefined,
  before: Step | undefined,
): VerifiedObject {
  const { root, address, verdict, stage, service, kind, name, file, instance } = resource;
  const namespace = object?.namespace ?? resource.namespace;
  const fails =
    before === 'delete' ? object !== undefined && !isRetained(object) : isFailure(resource, judgement, before);
  return { root, address, verdict, stage, service, kind, name, namespace, file, instance, ...judgement, fails };
}

function isFailure(resource: InventoryRow, { outcome, differences }: Judgement, before: Step | undefined): boolean {
  if (outcome === 'created' || outcome === 'failed') return true;
  if (resource.verdict !== 'ready' || resource.stage === 'released') return false;
  if (differences?.some(({ writes }) => writes)) return true;
  return before === 'promote' && UNSEEN.includes(outcome);
}

function readInput(request: VerifyRequest): { record: AdoptionRecord; saved: ClusterObject[]; log: ControllerLog } {
  const { directory, objects, logs = [], allowedFolders } = request;
  checkAllowed(directory, allowedFolders);
  const workspace = new Workspace(outputFolderIn(directory), allowedFolders);
  const record = workspace.hasFile(RECORD_FILE) ? readRecord(workspace.directory) : undefined;
  if (!record) throw new UsageError(`${directory} holds no ${RECORD_FILE}. Give the folder that generate wrote.`);

  try {
    const objectsFile = workspace.pathOf(objects);
    const saved = clusterObjectsIn(workspace.readJson(objectsFile), objectsFile);
    const texts = logs.map((file) => workspace.readText(workspace.pathOf(file), LIMITS.evidenceFileBytes));
    return { record, saved, log: new ControllerLog(texts) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new UsageError(`${error.message} ${error.diagnostic.remedy}`);
  }
}
