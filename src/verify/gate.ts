import { durationText } from '../evidence/age.js';
import { ignoredPaths, isSynced, isWrittenTo, mayBeEditedSinceRead } from '../evidence/cluster-objects.js';
import type { ControllerDeployment } from '../evidence/controller-deployments.js';
import { isWithin } from '../mapping/targets.js';
import { type JsonObject, textAt } from '../model/json.js';
import { CLUSTER_FILES } from '../model/observation.js';
import { checkServices, controllersFor } from './controllers.js';
import { departures } from './departures.js';
import { type Case, READ_AGAIN, SAVE_LOGS } from './judge.js';
import type { Judgement, Refusal } from './outcomes.js';

/** What the gate needs beside the object and the log. */
export interface Candidate extends Case {
  /** What promoting would apply. */
  readonly manifest: JsonObject | undefined;
  readonly judgement: Judgement;
  /** Undefined if they were not saved. */
  readonly deployments: readonly ControllerDeployment[] | undefined;
  /** In milliseconds, like `maxAge`. */
  readonly savedAt: number;
  readonly maxAge: number;
}

type Refused = Required<Pick<Judgement, 'refusal' | 'explanation' | 'remedy'>>;
type Check = (candidate: Candidate) => Refused | undefined;

/**
 * Why a reading that shows nothing to write is still no ground for promoting. An object that ACK already manages is past
 * the gate, unless the folder would change it.
 */
export function refusalOf(candidate: Candidate): Refused | undefined {
  const checks: readonly Check[] = isWrittenTo(candidate.object)
    ? [otherSpec]
    : [otherSpec, otherResource, unfinished, logNotWhole, stale, driftNotIgnored, unfitController];
  for (const check of checks) {
    const refusal = check(candidate);
    if (refusal) return refusal;
  }
  return undefined;
}

/** A log that is not whole mostly leaves the difference unknown, so the object never gets as far as the other checks. */
export function withLogRefusal(judgement: Judgement, { object, log }: Case): Judgement {
  const isForTheLog = judgement.outcome === 'difference-unknown' && isSynced(object) && !mayBeEditedSinceRead(object);
  return isForTheLog && !log.isWholeFor(object) ? { ...judgement, refusal: 'log-not-whole' } : judgement;
}

function refused(refusal: Refusal, explanation: string, remedy: string): Refused {
  return { refusal, explanation, remedy };
}

function otherSpec({ kind, manifest, object, resource }: Candidate): Refused | undefined {
  const file = resource.instance ?? resource.file;
  if (!manifest) {
    const remedy = 'Check the folder with ack-adopt audit, and save the objects again, of every Kind.';
    return refused('other-spec', `What ${file} would apply for it cannot be told.`, remedy);
  }
  const changed = departures(kind, manifest, object).join(', ');
  if (changed) {
    const remedy = 'Apply the file read-only, as the step Observe does, and verify again.';
    return refused('other-spec', `The cluster's object differs from ${file} in ${changed}.`, remedy);
  }
  // Without the time of the edit, only a logged difference of this generation has led here.
  if (isWrittenTo(object) || object.editedAt === undefined || !mayBeEditedSinceRead(object)) return undefined;
  return refused('other-spec', 'It was edited, and nothing shows that the controller has read it since.', READ_AGAIN);
}

function otherResource({ resource, kind, object: { status } }: Candidate): Refused | undefined {
  if (resource.account === undefined) {
    const explanation = 'The account that it belongs in is unknown, so the controller may have read a namesake.';
    return refused('other-resource', explanation, 'Generate again with --account, or with discovery.');
  }
  const applyAgain = 'Delete the object and apply it again.';
  // Another account has been judged a failure already.
  if (textAt(status, 'ackResourceMetadata.ownerAccountID') === undefined) {
    return refused('other-resource', 'Its status does not say in which account it was read.', applyAgain);
  }
  const region = textAt(status, 'ackResourceMetadata.region');
  if (!kind.foundInAnyRegion && region !== resource.region) {
    return refused('other-resource', `It was not read in ${resource.region ?? 'a known region'}.`, applyAgain);
  }
  const other = kind.identity.key.find((fact) => {
    const path = kind.facts[fact]?.status;
    const [read, ours] = [path && textAt(status, path), resource.identifiers?.[fact]];
    // Route 53 puts a path before an id.
    return read && ours && !`/${read}`.endsWith(`/${ours}`) && !`/${ours}`.endsWith(`/${read}`);
  });
  if (other === undefined) return undefined;
  return refused('other-resource', `The controller read a resource with another ${other} than the IaC's.`, applyAgain);
}

function unfinished({ object }: Candidate): Refused | undefined {
  const references = object.conditions.get('ACK.ReferencesResolved');
  if (references && references.status !== 'True') {
    const explanation = 'It was compared without the objects that it refers to, which were missing or not synced.';
    return refused('unfinished', explanation, `Settle those. ${READ_AGAIN}`);
  }
  if (isSynced(object)) return undefined;
  return refused('unfinished', 'It is not synced, so AWS may still be changing it.', 'Wait, and verify again.');
}

function logNotWhole({ object, log }: Candidate): Refused | undefined {
  if (log.isWholeFor(object)) return undefined;
  return refused('log-not-whole', "Its controller's log is not known to be whole, or ends too early.", SAVE_LOGS);
}

function stale({ object: { reconciledAt = 0 }, savedAt, maxAge }: Candidate): Refused | undefined {
  const age = savedAt - reconciledAt;
  if (age <= maxAge) return undefined;
  const explanation = `The reading is old: it was made ${durationText(age)} before the files were saved, and the limit is ${durationText(maxAge)}.`;
  return refused('stale', explanation, READ_AGAIN);
}

/** With the feature gate off the annotation does nothing, and while the field matches AWS the log cannot show that. */
function driftNotIgnored({ object, judgement: { differences = [] }, deployments }: Candidate): Refused | undefined {
  const paths = ignoredPaths(object.annotations);
  if (paths.length === 0) return undefined;
  const turnOn = `Turn the controller's IgnoreFieldDrift gate on. ${READ_AGAIN}`;
  const compared = paths.find((path) => differences.some(({ field }) => isWithin(field, path)));
  if (compared)
    return refused('drift-not-ignored', `The controller compared ${compared}, which it was told to ignore.`, turnOn);

  const controllers = controllersFor(deployments ?? [], object);
  if (
    controllers.length > 0 &&
    controllers.every(({ gatesOn, isRolledOut }) => isRolledOut && gatesOn.has('IgnoreFieldDrift'))
  ) {
    return undefined;
  }
  const save = `Save ${CLUSTER_FILES.deployments} beside the objects, with the commands in the report.`;
  const explanation =
    'Nothing shows that its controller runs with IgnoreFieldDrift on, so it might undo what others write.';
  return refused('drift-not-ignored', explanation, deployments ? turnOn : save);
}

/** What `check-controllers` would fail. A service without a running Deployment is taken to be an EKS capability's. */
function unfitController({ object, deployments = [] }: Candidate): Refused | undefined {
  if (!deployments.some(({ service, isScaledToZero }) => service === object.service && !isScaledToZero))
    return undefined;
  const problems = checkServices(deployments, [object]).flatMap((check) => check.problems);
  if (problems.length === 0) return undefined;
  return refused('unfit-controller', `Its controller is not fit to adopt it: ${problems.join(' ')}`, READ_AGAIN);
}
