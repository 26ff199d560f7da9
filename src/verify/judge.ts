import {
  type ClusterObject,
  failureOf,
  isReadOnly,
  isSynced,
  isWrittenTo,
  mayBeEditedSinceRead,
} from '../evidence/cluster-objects.js';
import type { ControllerLog } from '../evidence/controller-log.js';
import type { Kind } from '../mapping/kind.js';
import { textAt } from '../model/json.js';
import { type InventoryRow, isPermanent, type RecordedObject } from '../record/record.js';
import { isHeldBackPath } from '../workspace/output-paths.js';
import { fieldDifferences } from './differences.js';
import { failureFrom } from './failures.js';
import type { FieldDifference, Judgement } from './outcomes.js';

/** A generated object, and what the cluster made of it. */
export interface Case {
  readonly resource: RecordedObject;
  readonly kind: Kind;
  readonly object: ClusterObject;
  readonly log: ControllerLog;
}

const NOT_FOUND = /(read-only|adopted) resource not found/;
const JUST_ADOPTED = 'adopted resource, requeuing';
/** MSK and EKS say this in a Recoverable condition after an update; MSK even when it only added ACK's tags. */
const WAITS_FOR_UPDATE = 'has started asynchronously updating';
export const SAVE_LOGS = "Save the controllers' logs after the objects, with the commands in the report.";
export const READ_AGAIN = 'Get a fresh reading, as the report shows under "Read again", and save the files anew.';
const APPLY_AFRESH = 'Delete the object and apply it again, or restart the controller.';

export function judge(subject: Case): Judgement {
  const { object } = subject;
  const error = errorOf(subject);
  if (wasCreated(subject)) return created(subject);
  if (!isRetained(object)) return NOT_RETAINED;
  if (error !== undefined) return NOT_FOUND.test(error) ? notFound(subject) : failureFrom(error);
  if (object.reconciledAt === undefined) return NOT_READ;
  // One that has been writable may be read-only again. Any other was adopted against its annotation.
  const isHeld = isWrittenTo(object) || (object.isManaged && !isPermanent(subject.resource));
  return misplaced(subject) ?? (isHeld ? managed(subject) : observed(subject));
}

export function isRetained({ annotations }: ClusterObject): boolean {
  return annotations.get('deletion-policy') === 'retain';
}

export function notApplied({ verdict, file = '', instance }: InventoryRow): Judgement {
  const explanation = 'It is not among the saved objects.';
  if (verdict === 'needs-discovery' || isHeldBackPath(instance ?? file)) {
    return { outcome: 'not-applied', explanation, remedy: 'Leave it so until discovery has settled it.' };
  }
  const remedy = instance
    ? `Apply ${instance}. If it is applied, kubectl describe -f ${instance} says what kro is waiting for.`
    : `Apply ${file}.`;
  return { outcome: 'not-applied', explanation, remedy };
}

const NOT_RETAINED: Judgement = {
  outcome: 'failed',
  explanation: 'It lacks deletion-policy: retain, so deleting it may delete the AWS resource.',
  remedy: 'Annotate it with services.k8s.aws/deletion-policy=retain before anything else.',
};

const NOT_READ: Judgement = {
  outcome: 'not-read',
  explanation: 'The controller has not read it: it is not in AWS, or the controller has not come to it.',
  remedy: `Check that the controller runs and watches the namespace. ${SAVE_LOGS}`,
};

function errorOf({ object, log }: Case): string | undefined {
  const { conditions } = object;
  // Only the reason of this condition names the operation that failed.
  const synced = conditions.get('ACK.ResourceSynced')?.text ?? '';
  const failure = failureOf(object);
  if (failure && !failure.text.includes(WAITS_FOR_UPDATE)) return `${failure.text} ${synced}`;

  // A controller that only observes carries on without its references.
  const references = conditions.get('ACK.ReferencesResolved');
  if (references && references.status !== 'True' && !isReadOnly(object)) return references.text;
  return log.errorSince(object) ?? (synced.includes('operation error') ? synced : undefined);
}

/** The finalizer also comes just before an attempt to create, and goes again if AWS refuses. */
function wasCreated(subject: Case): boolean {
  const { object } = subject;
  const exists = isSynced(object) || heldId(subject) !== undefined;
  return object.isManaged && !isAdopted(object) && exists;
}

function isAdopted({ annotations }: ClusterObject): boolean {
  return annotations.get('adopted') === 'true';
}

/** The identifier in the object's status, and whether it is the one that the IaC deployed. */
function heldId({ resource, kind, object }: Case): { id: string; isOurs: boolean } | undefined {
  for (const fact of [...kind.identity.key, 'arn', 'id']) {
    const path = kind.facts[fact]?.status;
    const id = path === undefined ? undefined : textAt(object.status, path);
    if (id !== undefined) return { id, isOurs: id === resource.identifiers?.[fact] };
  }
  return undefined;
}

function created(subject: Case): Judgement {
  const held = heldId(subject);
  if (held?.isOurs) {
    return {
      outcome: 'created',
      explanation: `It was created, not adopted, under the identifier that the IaC has: ${held.id}.`,
      remedy: 'Either it was gone from AWS, or the call was taken as a repeat. Check its settings and its data.',
    };
  }
  return {
    outcome: 'created',
    explanation: `It was created instead of adopted. The duplicate is ${held?.id ?? 'named in its spec'}.`,
    remedy: 'Delete the object, then the duplicate in AWS. Check the gates, account, region and adoption-fields.',
    duplicate: held?.id,
  };
}

function notFound({ object }: Case): Judgement {
  const remedy = object.isManaged
    ? 'It was deleted in AWS after its adoption. Restore it there, or delete the object.'
    : "Do not promote it: ACK would create it. Check its identifier, its region and the controller's account.";
  return { outcome: 'not-found', explanation: 'The controller did not find it in AWS.', remedy };
}

function misplaced({ resource, object }: Case): Judgement | undefined {
  const account = textAt(object.status, 'ackResourceMetadata.ownerAccountID');
  if (account === undefined || resource.account === undefined || account === resource.account) return undefined;
  return {
    outcome: 'failed',
    explanation: `The controller found it in another account than ${resource.account}.`,
    remedy: 'Delete the object, and apply it in a namespace whose controller role is in that account.',
  };
}

function managed({ kind, object, log }: Case): Judgement {
  if (!isAdopted(object)) return NOT_READ;
  if (isReadOnly(object)) {
    return {
      outcome: 'failed',
      explanation: 'It is read-only, yet it was adopted, so the ReadOnlyResources gate may be off.',
      remedy: 'Delete the object, turn the gate on, and check the resource in AWS for changes.',
    };
  }

  const differences = fieldDifferences(kind, object, log.firstUpdates(object));
  const written = fieldsThatWrite(differences);
  if (written) {
    const remedy =
      'Check these fields in AWS; the log has their earlier values. Then delete the object and apply it again.';
    return { outcome: 'adopted', explanation: `It is adopted, and ACK overwrote ${written}.`, remedy, differences };
  }
  if (object.conditions.get('ACK.ResourceSynced')?.text.includes(JUST_ADOPTED)) {
    return {
      outcome: 'awaiting-restart',
      explanation: 'It is adopted, but its Synced condition still shows the pass that adopted it.',
      remedy: "The controller's next restart or resync sets it. Until then, references to it do not resolve.",
    };
  }
  const explanation = isSynced(object) ? 'It is adopted and synced.' : 'It is adopted, and not yet synced.';
  return { outcome: 'adopted', explanation };
}

function observed({ resource, kind, object, log }: Case): Judgement {
  const logged = log.lastDifferences(object);
  const differences = logged && fieldDifferences(kind, object, logged);
  const written = fieldsThatWrite(differences ?? []);

  if (!isReadOnly(object)) {
    const outlook = written ? ` Then ACK will overwrite ${written}.` : '';
    const explanation = `It is no longer read-only, but that takes effect at a restart or resync.${outlook}`;
    const remedy = written ? 'Make it read-only again at once.' : APPLY_AFRESH;
    return { outcome: 'awaiting-restart', explanation, remedy, differences };
  }
  if (!differences) return differenceUnknown(object);
  if (written) {
    const explanation = `It is observed, and ACK would overwrite ${written}.`;
    const remedy = 'Do not promote it. Generate again, with fresh discovery or with these files in its place.';
    return { outcome: 'differs', explanation, remedy, differences };
  }

  const remedy = resource.verdict === 'ready' ? 'Promote it.' : 'Settle its reasons in the report, then promote it.';
  if (differences.length === 0) {
    return { outcome: 'no-difference', explanation: 'It is observed, and matches AWS.', remedy, differences };
  }
  const fields = differences.map(({ field }) => field).join(', ');
  const explanation = `It is observed, and differs only where ACK writes nothing: ${fields}.`;
  return { outcome: 'differs', explanation, remedy, differences };
}

function differenceUnknown(object: ClusterObject): Judgement {
  const unknown = (cause: string, remedy: string): Judgement => ({
    outcome: 'difference-unknown',
    explanation: `It is observed, but ${cause}, so its difference is unknown.`,
    remedy,
  });
  if (!isSynced(object)) return unknown('not synced', 'See why with kubectl describe, then verify again.');
  if (mayBeEditedSinceRead(object)) return unknown('it may have been edited since it was read', READ_AGAIN);
  return unknown('no whole log covers its last reconcile', `${SAVE_LOGS} If they start too late, get a fresh reading.`);
}

/** Empty if there are none. */
function fieldsThatWrite(differences: readonly FieldDifference[]): string {
  return differences.flatMap(({ field, writes }) => (writes ? field : [])).join(', ');
}
