import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { digestOf } from '../model/digest.js';
import { idOf } from '../model/estate.js';
import { CLUSTER_FILES } from '../model/observation.js';
import type { Scopes } from '../model/scope.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { blockerText, type RankedBlocker, rankBlockers } from '../record/blockers.js';
import { deploymentFolder } from '../record/layout.js';
import { optionsByObject } from '../record/options.js';
import {
  type AdoptionRecord,
  isMoving,
  isObject,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  type RecordedOptions,
  type RecordedPart,
  type RecordedResource,
} from '../record/record.js';
import { objectScope } from '../record/scopes.js';
import { flagsFor, onlyFlags } from '../request/flags.js';
import { shellWord } from '../text/shell.js';
import { realPath } from '../workspace/boundary.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { CLUSTER_SCRIPT, DISCOVER_FILE, REPORT_FILE } from '../workspace/output-paths.js';
import { type FolderRequest, openRecord } from './folder.js';
import { isWaiting, undoesLaterRun } from './held-back.js';
import { SuggestedScopes } from './suggested-scopes.js';

export interface DeploymentStatus {
  readonly deployment: string;
  /** The scanned folder, from the output folder, and the root in it. */
  readonly scanned: string;
  readonly root: string;
  readonly stages: Readonly<Record<'observing' | 'promoted' | 'released', number>>;
  /** Objects that cannot be applied yet, and so have no stage. */
  readonly needsDiscovery: number;
  /** Those of the observing objects that the source no longer gives. */
  readonly kept: number;
  /** Those of the released objects that were read-only then, and whose file has not been edited since. */
  readonly unmanaged: number;
  /** Resources that no run has had in scope. */
  readonly outOfScope: number;
  /** The reason that keeps the most objects from being `ready`. */
  readonly blocker?: { readonly reason: string; readonly objects: number; readonly example: string };
  /** The root causes, the worst first. */
  readonly blockers: readonly RankedBlocker[];
  /** Absent when everything is released. */
  readonly next?: Next;
  /** What the objects that the first blocker does not hold back can do. */
  readonly meanwhile?: Next;
}

interface Next {
  readonly why: string;
  readonly command: string;
}

/** What the record has of one deployment. It may have no resource, if none could be read. */
interface Recorded {
  readonly scanned: string;
  readonly resources: readonly RecordedResource[];
  readonly blockers: readonly RankedBlocker[];
}

export interface Status {
  readonly gated: boolean;
  readonly deployments: readonly DeploymentStatus[];
}

/** The command that repeats the run which wrote an object, with its scopes unless others are given. */
type Repeat = (object?: RecordedObject, overrides?: RecordedOptions, scopes?: Partial<Scopes>) => string;

/** What the steps of all deployments draw on. */
interface Folder {
  readonly record: AdoptionRecord;
  /** A path in the output folder, from the working directory. */
  shown(...paths: string[]): string;
  optionsOf(object: RecordedObject): RecordedOptions;
  readonly suggested: SuggestedScopes;
  undoesLaterRun(object: RecordedObject): boolean;
}

type Steps = Pick<DeploymentStatus, 'next' | 'meanwhile'>;

const GENERATE = 'ack-adopt generate';
const ADDS_GATE =
  'A later run observed or left out resources in its scope, so generate has --gated: from then on, only promote makes an object writable.';
const LIFTS_OBSERVE =
  'This command leaves out --observe, so it writes the ready objects writable. Add --gated to leave that to promote.';

/** Commands are written to be run from `workingDirectory`. */
export function statusOf(request: FolderRequest, workingDirectory: string): Status {
  const { folder, record } = openRecord(request);
  const shown = (...paths: string[]): string =>
    path.relative(realPath(workingDirectory), path.resolve(realPath(folder), ...paths)) || '.';
  const keyOf = ({ scanned, deployment }: RecordedPart | RecordedResource): string => `${scanned}\n${deployment}`;
  const [byDeployment, unread] = [groupBy(record.resources, keyOf), groupBy(record.unread, keyOf)];
  const places = new Map([...record.resources, ...record.unread].map((one) => [keyOf(one), one]));
  const whole = {
    record,
    shown,
    optionsOf: optionsByObject(record),
    suggested: new SuggestedScopes(record.resources),
    undoesLaterRun: undoesLaterRun(record),
  };

  const deployments = Array.from(places, ([key, { scanned, deployment, root }]): DeploymentStatus => {
    const resources = byDeployment.get(key) ?? [];
    const objects = resources.filter(isObject);
    const blockers = rankBlockers(objects.filter(isBlocked), unread.get(key) ?? []);
    const at = (wanted: RecordedObject['stage']): number => objects.filter(({ stage }) => stage === wanted).length;
    return {
      deployment,
      scanned,
      root,
      stages: { observing: at('observing'), promoted: at('promoted'), released: at('released') },
      needsDiscovery: at(undefined),
      kept: objects.filter(({ kept }) => kept).length,
      unmanaged: objects.filter((object) => isUnmanaged(object, folder)).length,
      outOfScope: resources.filter(isOutOfScope).length,
      blocker: blockerOf(objects),
      blockers,
      ...stepsFor({ scanned, resources, blockers }, whole),
    };
  });
  return { gated: record.gated, deployments };
}

function isUnmanaged(object: RecordedObject, folder: string): boolean {
  return object.releasedReadOnly === true && digestOf(textOnDisk(folder, ownFileOf(object)) ?? '') === object.digest;
}

function isBlocked({ verdict, stage }: RecordedObject): boolean {
  return verdict !== 'ready' && stage !== 'released';
}

function blockerOf(objects: readonly RecordedObject[]): DeploymentStatus['blocker'] {
  const reasons = objects
    .filter(isBlocked)
    .flatMap(({ reasons, address }) => reasons.map((reason) => ({ reason, address })));
  const [most] = [...groupBy(reasons, ({ reason }) => reason).values()].sort((a, b) => b.length - a.length);
  return most?.[0] && { reason: most[0].reason, objects: most.length, example: most[0].address };
}

function stepsFor(recorded: Recorded, folder: Folder): Steps {
  const addsGate = recorded.resources.filter(isObject).some(folder.undoesLaterRun);
  const { next, meanwhile } = firstSteps(recorded, folder, addsGate);
  const explained = (step: Next | undefined): Next | undefined =>
    step && addsGate && `${step.why} ${step.command}`.includes(GENERATE)
      ? { ...step, why: `${step.why} ${ADDS_GATE}` }
      : step;
  return { next: explained(next), meanwhile: explained(meanwhile) };
}

function firstSteps({ scanned, resources, blockers }: Recorded, folder: Folder, addsGate: boolean): Steps {
  const { record, shown, optionsOf, suggested } = folder;
  const isGated = record.gated || addsGate;
  const objects = resources.filter(isObject);
  const out = shellWord(shown());
  const generate: Repeat = (object, overrides = {}, { only = [], exclude = [] } = object ?? {}) => {
    const ofLastRun = scanned === record.scanned ? record.options : {};
    // Unless the folder is gated, a run without `observe` makes objects writable.
    const options = {
      ...(object ? optionsOf(object) : ofLastRun),
      ...(isGated && { observe: false }),
      ...(addsGate && { gated: true }),
      ...overrides,
    };
    const flags = flagsFor({ ...options, exclude }, (file) => shown(scanned, file));
    return [GENERATE, shellWord(shown(scanned)), '--out', out, ...flags, ...onlyFlags(only)].join(' ');
  };
  const kept = objects.find((object) => object.kept);
  if (kept) return { next: forKept(kept, objects, out) };
  const moving = objects.find(isMoving);
  if (moving) {
    const why = `${ownFileOf(moving)} is suspended between two graphs. Apply the folder, and finish its move once the old instance has left the cluster.`;
    return { next: { why, command: `${generate(moving)} --moved ${shellWord(ownFileOf(moving))}` } };
  }

  const blocked = objects.filter(isBlocked);
  const [model = objects[0]] = blocked;
  const onward = nextStage(objects, folder, generate);
  const [first] = blockers;
  if (first && first.kind !== 'discovery') {
    const why = `${blockerText(first)} Then generate again.`;
    return { next: { why, command: generate(model) }, meanwhile: onward };
  }
  // Format 1 recorded no blockers.
  const isUndiscovered = !record.options.discovered && blocked.some(({ specDigest }) => specDigest === undefined);
  if (first || isUndiscovered) {
    const results = path.relative(path.resolve(shown(scanned)), path.resolve(shown('ack-discovery')));
    const why = 'Read what is deployed, with read-only AWS credentials.';
    // The script is that of the last run, which may have been another wave's.
    const wave = model && waveOf(model);
    const hasWaves = objectsOf(record).some((object) => waveOf(object) !== wave);
    const discover = `${shellWord(`./${shown(DISCOVER_FILE)}`)} ${shellWord(shown('ack-discovery'))}`;
    const command = [...(hasWaves ? [generate(model)] : []), discover, generate(model, { discovered: results })].join(
      ' && ',
    );
    return { next: { why, command }, meanwhile: onward };
  }
  if (onward) return { next: onward };
  if (model && blocked.length > 0) {
    const settle = `Settle the reasons in ${shown(deploymentFolder(record, model), REPORT_FILE)}, and generate again.`;
    const why = optionsOf(model).observe && !isGated ? `${settle} ${LIFTS_OBSERVE}` : settle;
    return { next: { why, command: generate(model, { observe: false }) } };
  }
  const waiting = resources.find(isWaiting);
  if (!waiting) return {};
  return {
    next: { why: 'Start the next wave.', command: generate(model, {}, { only: [suggested.toStart(waiting)] }) },
  };
}

/** For the objects that nothing holds back. */
function nextStage(
  objects: readonly RecordedObject[],
  { record, shown, suggested }: Folder,
  generate: Repeat,
): Next | undefined {
  const out = shellWord(shown());
  if (objects.some(({ verdict, stage }) => verdict === 'ready' && stage === 'observing')) {
    if (record.gitops) {
      const [{ deployment }] = objects as [RecordedObject];
      const isAlone = objectsOf(record).every((object) => object.deployment === deployment);
      const only = onlyFlags(isAlone ? [] : [idOf(deployment, '.')]);
      return {
        why: 'Commit the folder. Once it is applied, promote what passes the gate, and commit again.',
        command: [shellWord(`./${shown(CLUSTER_SCRIPT)}`), 'promote', ...only].join(' '),
      };
    }
    const saved = (file: string): string => shellWord(shown(CLUSTER_FILES.folder, file));
    return {
      why: "Apply the folder, save the cluster's objects and logs as the report shows, and promote what passes the gate.",
      command: `ack-adopt promote ${out} --objects ${saved(CLUSTER_FILES.objects)} --logs ${saved(CLUSTER_FILES.log)}`,
    };
  }

  // The folder holds the steps of one wave at a time.
  const [promoted] = groupBy(
    objects.filter(({ stage }) => stage === 'promoted'),
    waveOf,
  ).values();
  if (!promoted) return undefined;
  const steps = generate(promoted[0]);
  return {
    why: `Once ACK holds them, follow their decommission steps, which \`${steps}\` writes. Then record that the IaC has let go.`,
    command: `ack-adopt release ${out} ${onlyFlags(suggested.toRelease(promoted)).join(' ')}`,
  };
}

function waveOf({ only = [], exclude = [] }: RecordedObject): string {
  return `${only.join('\n')}\n\n${exclude.join('\n')}`;
}

function forKept(kept: RecordedObject, objects: readonly RecordedObject[], out: string): DeploymentStatus['next'] {
  const file = ownFileOf(kept);
  if (kept.managedBy) {
    return {
      why: `${kept.address} is no longer selected. Forget it if it was deleted, or name it with --arn to go on managing it.`,
      command: `ack-adopt forget ${out} --only ${objectScope(kept)}`,
    };
  }
  const gone = [`${kept.address} is kept, read-only.`, ...kept.reasons].join(' ');
  const isReplaced = (object: RecordedObject): boolean => object.address === kept.address;
  if (objects.some((object) => !object.kept && (ownFileOf(object) === file || isReplaced(object)))) {
    return {
      why: `${gone} If it was destroyed, forget it and generate again. Otherwise release it, with any other member of its instance.`,
      command: `ack-adopt forget ${out} --only ${objectScope(kept)}`,
    };
  }
  return {
    why: `${gone} Release it if the IaC has let go of it, or forget it if it was destroyed.`,
    command: `ack-adopt release ${out} --only ${file}`,
  };
}
