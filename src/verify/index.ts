import path from 'node:path';
import { durationText, MINUTE } from '../evidence/age.js';
import { readClusterFiles } from '../evidence/cluster-files.js';
import { type ClusterObject, isWrittenTo } from '../evidence/cluster-objects.js';
import { KINDS_BY_ID } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import { CLUSTER_FILES, MAX_AGE_MINUTES } from '../model/observation.js';
import type { InventoryRow, RecordedObject } from '../record/record.js';
import { objectsInScope } from '../record/scopes.js';
import { RECORD_FILE } from '../workspace/output-paths.js';
import { refusalOf, withLogRefusal } from './gate.js';
import { openOutput, orUsageError } from './input.js';
import { type Case, isRetained, judge, notApplied } from './judge.js';
import { Manifests } from './manifests.js';
import { type Judgement, OUTCOMES, type Outcome, type Step } from './outcomes.js';
import { appliedAmong, asInFolder, unpruned } from './twins.js';

export interface VerifyRequest {
  /** An output folder, or a scanned folder that holds one. */
  readonly directory: string;
  /** A file with the output of `kubectl get -o json`. A `deployments.json` beside it is read too. */
  readonly objects: string;
  /** Files with the output of `kubectl logs`. */
  readonly logs?: readonly string[];
  /** Only the objects in these scopes are judged. */
  readonly only?: readonly string[];
  /** Passes only if this step of the runbook is shown to be safe. */
  readonly before?: Step;
  /** How long before the files were saved a reading may have been made. */
  readonly maxAgeMinutes?: number;
  readonly allowedFolders?: readonly string[];
}

type FromRecord =
  | 'deployment'
  | 'root'
  | 'address'
  | 'verdict'
  | 'stage'
  | 'service'
  | 'kind'
  | 'name'
  | 'namespace'
  | 'file'
  | 'instance';

export interface VerifiedObject extends Judgement, Pick<InventoryRow, FromRecord> {
  /** It is why the verification did not pass. */
  readonly fails: boolean;
}

export interface Verification {
  readonly passed: boolean;
  readonly totals: Readonly<Record<Outcome, number>>;
  /** The most urgent first. */
  readonly objects: readonly VerifiedObject[];
  readonly warnings: readonly string[];
}

/** Holds an output folder against what was saved from a cluster. No value from those files is in the result. */
export function verifyAdoption(request: VerifyRequest): Verification {
  const { before, maxAgeMinutes = MAX_AGE_MINUTES } = request;
  const { record, folder } = openOutput(request.directory, request.allowedFolders);
  const logFiles = (request.logs ?? []).map((file) => folder.pathOf(file));
  const typed = [request.objects, path.join(request.objects, '..', CLUSTER_FILES.deployments), ...(request.logs ?? [])];
  const files = orUsageError(folder, typed, () => readClusterFiles(folder, folder.pathOf(request.objects), logFiles));
  const { objects: saved, log, deployments } = files;
  const manifests = new Manifests(folder, saved.map(asInFolder));
  const savedAt = saved.reduce((latest, { reconciledAt = 0 }) => Math.max(latest, reconciledAt), log.savedAt);
  const maxAge = maxAgeMinutes * MINUTE;
  const appliedOf = appliedAmong(saved, record);
  const warnings = (before === 'promote' || before === 'merge') && savedAt > 0 ? oldFileWarnings(savedAt, maxAge) : [];

  function gated(subject: Case): Judgement {
    const { resource, object } = subject;
    const judgement = judge(subject);
    // Only a promotion would apply the folder over what has been adopted.
    const isAsked =
      before === 'merge'
        ? isAboutToBeWritten(resource, object)
        : isPromotable(resource) && (before === 'promote' || (!before && !isWrittenTo(object)));
    if (!isAsked) return judgement;
    if (!showsNoWrite(judgement, object)) return withLogRefusal(judgement, subject);
    const manifest = manifests.of(resource, object.namespace);
    const refusal = refusalOf({
      ...subject,
      object: asInFolder(object),
      manifest,
      judgement,
      deployments,
      savedAt,
      maxAge,
    });
    // A merge is now, so files from earlier say nothing about it.
    const [old] = before === 'merge' ? warnings : [];
    return { ...judgement, ...(old && { refusal: 'stale', explanation: old, remedy: 'Save them again.' }), ...refusal };
  }

  const inScope = objectsInScope(record, request.only ?? []);
  // With nothing promoted, there is nothing that the IaC may let go of.
  const isIdle = before === 'release' && !inScope.some(({ stage }) => stage === 'promoted' || stage === 'released');
  // An ungated folder is writable from the start, and its runbook observes those very files.
  const expectsAdoption = before === 'release' || (!before && record.gated);

  const objects = inScope.flatMap((resource) => {
    const kind = KINDS_BY_ID.get(`${resource.service}/${resource.kind}`);
    if (!kind) throw new UsageError(`${RECORD_FILE} names a Kind that this release lacks. Upgrade ack-adopt.`);

    const applied = appliedOf(resource);
    return (applied.length > 0 ? applied : [undefined]).map((object) => {
      const judgement = object
        ? (unpruned(resource, object, applied) ?? gated({ resource, kind, object, log }))
        : notApplied(resource);
      const fails = isIdle || isFailure(resource, judgement, object, before);
      // A twin may outlast its promotion for a moment.
      const isReplaced = applied.some((other) => other.namespace === object?.namespace && isWrittenTo(other));
      if (fails || !expectsAdoption || isReplaced || !isAboutToBeWritten(resource, object)) {
        return verified(resource, judgement, object, fails);
      }
      return verified(resource, notYetAdopted(judgement), object, true);
    });
  });

  if (isIdle) warnings.push('No object in scope is promoted, so the IaC may let go of none.');

  const byOutcome = groupBy(objects, ({ outcome }) => outcome);
  const totals = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, byOutcome.get(outcome)?.length ?? 0]));
  const ranked = OUTCOMES.flatMap((outcome) => byOutcome.get(outcome) ?? []);
  return {
    passed: !objects.some(({ fails }) => fails),
    totals: totals as Verification['totals'],
    objects: ranked.sort((a, b) => Number(b.fails) - Number(a.fails)),
    warnings,
  };
}

/** But for a merge, the outcome rests on the files alone, so that it is the same whenever they are checked. */
function oldFileWarnings(savedAt: number, maxAge: number): string[] {
  const age = Date.now() - savedAt;
  if (age <= maxAge) return [];
  return [`The files were saved ${durationText(age)} ago. ACK would undo whatever has changed in AWS since.`];
}

/** Whatever else is wrong with it keeps its remedy. */
function notYetAdopted(judgement: Judgement): Judgement {
  const isOnlyLate =
    ['no-difference', 'differs', 'difference-unknown'].includes(judgement.outcome) && !judgement.refusal;
  return {
    ...judgement,
    explanation: `It is promoted in the folder, but ACK does not manage it yet, so do not release it. ${judgement.explanation}`,
    ...(isOnlyLate && { remedy: 'Merge or apply the promotion, and verify again.' }),
  };
}

function verified(
  resource: RecordedObject,
  judgement: Judgement,
  object: ClusterObject | undefined,
  fails: boolean,
): VerifiedObject {
  const { deployment, root, address, verdict, stage, service, kind, name, file, instance } = resource;
  const namespace = object?.namespace ?? resource.namespace;
  return {
    deployment,
    root,
    address,
    verdict,
    stage,
    service,
    kind,
    name,
    namespace,
    file,
    instance,
    ...judgement,
    fails,
  };
}

function isFailure(
  resource: RecordedObject,
  judgement: Judgement,
  object: ClusterObject | undefined,
  before: Step | undefined,
): boolean {
  if (before === 'delete') return object !== undefined && !isRetained(object);
  const { outcome, differences, refusal } = judgement;
  const isRefused = !object || !showsNoWrite(judgement, object) || refusal !== undefined;
  // No other trouble may stop a merge, which might be its remedy.
  if (before === 'merge') return isAboutToBeWritten(resource, object) && isRefused;
  if (outcome === 'created' || outcome === 'failed') return true;
  if (before === 'release') return object !== undefined && isWrittenTo(object) && !showsNoWrite(judgement, object);
  if (!isPromotable(resource)) return false;
  if (before === 'promote') return isRefused;
  return differences?.some(({ writes }) => writes) ?? false;
}

/** The folder has it writable, and the cluster does not yet. A released object may have moved elsewhere. */
function isAboutToBeWritten({ stage, wasWritable }: RecordedObject, object: ClusterObject | undefined): boolean {
  if (!object) return stage === 'promoted';
  return !isWrittenTo(object) && (stage === 'promoted' || (stage === 'released' && wasWritable === true));
}

function isPromotable({ verdict, stage }: InventoryRow): boolean {
  return verdict === 'ready' && stage !== 'released';
}

/** It was adopted or compared with AWS, and nothing was or would be written. */
function showsNoWrite({ outcome, differences }: Judgement, object: ClusterObject): boolean {
  if (differences) return !differences.some(({ writes }) => writes);
  return isWrittenTo(object) && (outcome === 'adopted' || outcome === 'awaiting-restart');
}
