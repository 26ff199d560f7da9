import type { Stay } from '../graphs/graph.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { whereaboutsIn } from '../model/scope.js';
import { specDigestOf } from '../plan/earlier.js';
import type { AckObject, Plan } from '../plan/plan.js';
import { asReleased, isApplicable, ownFileOf, type RecordedObject } from '../record/record.js';
import { objectScope } from '../record/scopes.js';
import { nameInPath } from '../workspace/output-paths.js';
import { recordedBlockers } from './entries.js';
import { decideFates, type Fate, hasSameSpec } from './fates.js';
import type { History } from './history.js';

/** An object in a file that stays. At most its `read-only` changes. */
export interface Carried {
  readonly before: RecordedObject;
  readonly after: RecordedObject;
  readonly fate: Fate;
  /** Why it was kept. Undefined if it is up to date all the same. */
  readonly reason: string | undefined;
  readonly warning?: Pick<Diagnostic, 'code' | 'message' | 'remedy'>;
}

const LEFT = {
  'other-folder': 'It came from another scanned folder, stack or workspace.',
  'out-of-scope': 'It is out of scope.',
  unread: 'Its deployment could not be read in full.',
  'no-evidence': 'It is promoted, and there is no fresh evidence for a change.',
} as const;
const GONE = 'The source no longer gives its AWS resource.';
const RELEASED = 'It is released.';
const OUTDATED = 'Its spec has changed, but its instance stays on a graph that cannot be updated.';
const BEHIND =
  'Its file stays as it is for the sake of another member of its graph instance, and is behind the source.';

/** The objects in the `staying` files, and in the instances that stay on an outdated graph. */
export function carryOver(
  history: History,
  plan: Plan,
  staying: ReadonlySet<string>,
  stays: readonly Stay[],
): Carried[] {
  const fates = decideFates(history, plan);
  const whereaboutsOf = whereaboutsIn(plan.estate);
  const names = new Set(stays.map(({ group }) => group.name));
  const current = new Map([...new Set(stays.map((stay) => stay.current))].flatMap((members) => [...members]));
  const instances = new Set(
    history.recorded
      .filter(isApplicable)
      .flatMap(({ instance }) => (instance && names.has(nameInPath(instance)) ? instance : [])),
  );

  /** The entry follows a resource to a new address, even while its file cannot. */
  function placed(object: RecordedObject, { resource }: AckObject): RecordedObject {
    const { file, line } = resource.at;
    return { ...object, ...whereaboutsOf(resource), scanned: history.run.scanned, source: { file, line } };
  }

  return [...staying, ...instances].flatMap((file) => {
    const objects = history.files.get(file) ?? [];
    const isReleasedFile = objects.some((object) => fates.of.get(object)?.is === 'released');
    return objects.map((before): Carried => {
      const fate = fates.of.get(before) ?? { is: 'dropped' };
      const object = fate.fresh && fate.is !== 'left' ? placed(before, fate.fresh) : before;
      if (isReleasedFile) return { before, fate, ...inReleasedFile(object, fate) };
      const { fresh } = fate;
      const isOnOutdated = fresh && instances.has(file);
      const carried = isOnOutdated
        ? onOutdatedGraph(object, fresh, current.get(fresh.resource.id))
        : inStayingFile(object, fate);
      return { before, fate, ...carried };
    });
  });
}

type Outcome = Omit<Carried, 'before' | 'fate'>;

/** Format 1 has no digest of a spec, so `isCurrent` says what expanding the file showed. */
function onOutdatedGraph(object: RecordedObject, fresh: AckObject, isCurrent: boolean | undefined): Outcome {
  const known = isCurrent ? { ...object, specDigest: specDigestOf(fresh.spec) } : object;
  if (hasSameSpec(known, fresh)) return inStayingFile(known, { is: 'updated', fresh });
  return { after: { ...readOnly(object, OUTDATED), kept: undefined }, reason: OUTDATED };
}

function inStayingFile(object: RecordedObject, fate: Fate): Outcome {
  if (fate.is === 'left') return { after: object, reason: LEFT[fate.why] };
  if (!isApplicable(object)) return { after: object, reason: BEHIND };
  if (fate.is === 'gone' || !fate.fresh) return gone(object, fate.fresh);

  const { fresh } = fate;
  if (fate.is === 'unsettled' && fresh.verdict === 'needs-discovery') {
    const reason = 'This run knows too little to write it.';
    const message = `${object.address} is kept as it was, read-only. ${reason} ${fresh.findings[0]?.message}`;
    const warning = { code: 'kept-unsettled', message, remedy: fresh.findings[0]?.remedy };
    return { after: readOnly(object, reason), reason, warning };
  }

  const isSame = hasSameSpec(object, fresh);
  if (isSame === undefined && fresh.isWritable) return { after: object, reason: BEHIND };
  if (isSame) {
    const { verdict, isWritable, evidence } = fresh;
    const reasons = fresh.findings.map(({ message, remedy }) => (remedy ? `${message} ${remedy}` : message));
    const stage = isWritable ? 'promoted' : 'observing';
    const wasWritable = object.wasWritable ?? (isWritable || undefined);
    const blockers = recordedBlockers(fresh);
    const after = { ...object, verdict, reasons, blockers, evidence, stage, wasWritable, kept: undefined } as const;
    return { after, reason: undefined };
  }
  // Writable, it would undo whatever the IaC has changed since.
  return {
    after: { ...readOnly(object, BEHIND), kept: undefined },
    reason: BEHIND,
    warning: {
      code: 'kept-behind-source',
      message: `${object.address} is not updated, and is read-only, because ${ownFileOf(object)} is kept for another member.`,
      remedy: 'Generate with the whole instance in scope and with discovery, and settle the members that are kept.',
    },
  };
}

/** Writable, ACK would recreate something that was destroyed on purpose. */
function gone(object: RecordedObject, fresh: AckObject | undefined): Outcome {
  const absence = object.managedBy ? undefined : fresh?.findings.find(({ because }) => because === 'absent');
  const reason = absence?.message ?? GONE;
  const warning = { code: 'kept-without-source', ...whyGone(object, absence?.message) };
  return { after: { ...readOnly(object, reason), kept: true }, reason, warning };
}

/** `absence` is what the evidence says of a resource that the source still declares. */
function whyGone(object: RecordedObject, absence: string | undefined): Pick<Diagnostic, 'message' | 'remedy'> {
  const only = `--only ${objectScope(object)}`;
  if (absence) {
    return {
      message: `${object.address} is still declared, but ${object.name} is kept, read-only. ${absence}`,
      remedy: `Check that the evidence is of this deployment. If it was destroyed, run \`ack-adopt forget\` with ${only}.`,
    };
  }
  return object.managedBy
    ? {
        message: `${object.address} was deleted, or ${object.deployment} no longer selects it, so ${object.name} is kept, read-only.`,
        remedy: `If it was deleted, run \`ack-adopt forget\` with ${only}. To go on managing it, name it with --arn.`,
      }
    : {
        message: `The source no longer gives the ${object.kind} that ${object.address} was, so ${object.name} is kept, read-only.`,
        remedy: `If the IaC has let go of it, run \`ack-adopt release\` with ${only}. If it was destroyed, run \`ack-adopt forget\`.`,
      };
}

function readOnly(object: RecordedObject, reason: string): RecordedObject {
  return { ...object, stage: 'observing', verdict: 'observe', reasons: [reason], blockers: undefined };
}

/** The file is the team's, so all that can be done for a member that is not released yet is to say what it lacks. */
function inReleasedFile(object: RecordedObject, fate: Fate): Outcome {
  if (fate.is === 'released') return { after: asReleased(object), reason: RELEASED };
  if (fate.is === 'left' && fate.why !== 'no-evidence') return { after: object, reason: LEFT[fate.why] };
  const reason = 'Another member of its graph instance is released.';
  if (fate.is !== 'gone' && fate.fresh && hasSameSpec(object, fate.fresh) !== false) return { after: object, reason };
  return {
    after: object,
    reason,
    warning: {
      code: 'released-file-behind-source',
      message: `${object.address} has changed or left the source, but ${ownFileOf(object)} holds a released object and is never rewritten.`,
      remedy: 'Edit that file by hand, or make the member read-only there. Then release the rest of the instance.',
    },
  };
}
