import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Changes } from '../record/changes.js';
import { type AdoptionRecord, isPermanent, ownFileOf, type RecordedObject } from '../record/record.js';
import type { Carried } from './carry-over.js';
import { hasSameSpec } from './fates.js';
import type { History } from './history.js';

const LEFT = {
  'kept-without-evidence': {
    because: 'this run describes them differently, but has no fresh evidence for that',
    remedy: 'Generate with fresh discovery, or make them read-only with `ack-adopt promote --undo`.',
  },
  'kept-unread': {
    because: 'their deployment could not be read in full',
    remedy: 'Mend what the other messages name, or generate with state or discovery.',
  },
  'kept-without-folder': {
    because: 'the source that they came from is no longer where it was',
    remedy: 'If it is gone for good, run `ack-adopt release` or `ack-adopt forget` for them.',
  },
} as const;

/** A writable object that is left alone goes on enforcing its spec, whatever has become of the source. */
export function warningsOfLeft(carried: readonly Carried[], history: History): Diagnostic[] {
  function codeOf({ fate, after }: Carried): keyof typeof LEFT | undefined {
    if (fate.is !== 'left' || after.stage !== 'promoted') return undefined;
    if (fate.why === 'no-evidence')
      return fate.fresh && hasSameSpec(after, fate.fresh) ? undefined : 'kept-without-evidence';
    if (fate.why === 'unread') return 'kept-unread';
    return fate.why === 'other-folder' && !after.codeless && !history.isSourceInPlace(after)
      ? 'kept-without-folder'
      : undefined;
  }

  return [...groupBy(carried, codeOf)].flatMap(([code, alike]): Diagnostic[] => {
    if (!code) return [];
    const message =
      `Writable objects were left unchanged because ${LEFT[code].because}: ${addressesOf(alike)}. ` +
      'If the IaC changes their resources, ACK will change them back.';
    return [{ severity: 'warning', code, message, remedy: LEFT[code].remedy }];
  });
}

/** Options are not carried over, and a run that lacks one may undo what the last run did. */
export function warningsOfOptions(
  { record, run }: History,
  options: AdoptionRecord['options'],
  changes: Changes,
): Diagnostic[] {
  if (record?.scanned !== run.scanned || changes.madeReadOnly.length === 0) return [];
  const differing = Object.keys(record.options).filter(
    (name) => name !== 'gated' && !isDeepStrictEqual(record.options[name], options[name]),
  );
  if (differing.length === 0) return [];
  return [
    {
      severity: 'warning',
      code: 'options-differ',
      message: `This run makes objects read-only, and lacks or changes these options of the last: ${differing.join(', ')}.`,
      remedy:
        'If that was a slip, restore the folder from version control, and generate with the same options as before.',
    },
  ];
}

export function releasedReadOnly(object: RecordedObject): Diagnostic {
  return {
    severity: 'warning',
    code: 'released-read-only',
    message: `A removed block releases ${object.address}, which is read-only, so nothing manages it.`,
    remedy: `Check it against AWS, and make it writable by hand in ${ownFileOf(object)}.`,
  };
}

/** A template outlives its stack, but Terraform manages whatever its code declares, or else creates it again. */
export function warningsOfStillDeclared(carried: readonly Carried[], history: History): Diagnostic[] {
  const declared = carried.filter(({ fate: { is, fresh } }) => {
    if (is !== 'released' || !fresh) return false;
    return (
      history.deployment(fresh.resource.deployment)?.flavour === 'terraform' && history.declares(fresh.resource.id)
    );
  });
  return perDeployment(declared, (deployment, addresses) => ({
    code: 'released-still-declared',
    message: `The code of ${deployment} still declares what is recorded as released: ${addresses}. Terraform and ACK may both write to it.`,
    remedy:
      'Finish the decommission steps. If the release was given up, restore the output folder from version control.',
  }));
}

/** The code records a release, whether or not Terraform has applied it. */
export function warningsOfUnapplied(carried: readonly Carried[], history: History): Diagnostic[] {
  const held = carried.filter(
    ({ before, after }) => before.stage !== 'released' && after.stage === 'released' && history.isOnlyInState(before),
  );
  return perDeployment(held, (deployment, addresses) => ({
    code: 'released-still-in-state',
    message: `The state of ${deployment} still has what a removed block releases: ${addresses}.`,
    remedy:
      'If the release is applied, pull the state again. If not, apply a plan that passes `ack-adopt check-plan`, and ' +
      'keep the removed blocks until then: without them Terraform destroys the resources.',
  }));
}

function perDeployment(
  carried: readonly Carried[],
  words: (deployment: string, addresses: string) => Pick<Diagnostic, 'code' | 'message' | 'remedy'>,
): Diagnostic[] {
  return Array.from(
    groupBy(carried, ({ after }) => after.deployment),
    ([deployment, own]) => ({
      severity: 'warning',
      ...words(deployment === '.' ? 'the root' : deployment, addressesOf(own)),
    }),
  );
}

function addressesOf(carried: readonly Carried[]): string {
  const [example] = carried.map(({ after }) => after.address).sort();
  return `${example}${carried.length > 1 ? ` and ${carried.length - 1} more` : ''}`;
}

/** What a tag or an ARN found had no IaC to leave. Once one has it, two tools write to it. */
export function warningsOfNewOwner(before: RecordedObject, after: RecordedObject, history: History): Diagnostic[] {
  const isWritten = before.stage !== 'observing' && after.stage !== 'observing';
  if (!before.managedBy || !isWritten || before.deployment === after.deployment) return [];
  if (history.deployment(after.deployment)?.flavour === 'live') return [];
  return [
    {
      severity: 'warning',
      code: 'now-in-iac',
      message: `ACK was given ${before.address} as unmanaged, and ${after.deployment} now has it as ${after.address}. Each would undo the other's changes.`,
      remedy:
        'Stop applying that IaC, and have it let go of the resource without deleting it. Or make the object read-only.',
    },
  ];
}

/** Without pruning, the cluster would have both, and they would compete. */
export function warningsOfMove(before: RecordedObject, after: RecordedObject): Diagnostic[] {
  const owner = ({ graph, instance, kind, name, namespace }: RecordedObject): string =>
    `${graph ? `the ${graph.kind} of ${instance}` : `the ${kind} ${name}`}${namespace ? ` in ${namespace}` : ''}`;
  if (!isPermanent(before) || owner(before) === owner(after)) return [];
  return [
    {
      severity: 'warning',
      code: 'object-moved',
      message: `${after.address} was applied as ${owner(before)}, and is now ${owner(after)}.`,
      remedy: `If the former is in a cluster, delete it before you apply ${ownFileOf(after)}. Its AWS resources are retained.`,
    },
  ];
}
