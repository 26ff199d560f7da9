import { switchedFiles, withDigests } from '../migration/switches.js';
import { filesWithFixedNames, usesTwins } from '../migration/twins.js';
import { distinct, groupBy } from '../model/collections.js';
import { type Change, changeOf, noChanges, noteStage } from '../record/changes.js';
import { deploymentFolder } from '../record/layout.js';
import { type AdoptionRecord, objectsOf, ownFileOf, type RecordedObject, releasedFiles } from '../record/record.js';
import { objectScope, objectsInScope } from '../record/scopes.js';
import { firstOf } from '../text/first-of.js';
import { type VerifiedObject, type VerifyRequest, verifyAdoption } from '../verify/index.js';
import { APPLY_SCRIPT, inFolder } from '../workspace/output-paths.js';
import { type StageRequest, type StageResult, type Step, takeStep, withObjects } from './folder.js';

type PromoteRequest = StageRequest & Omit<VerifyRequest, 'before' | 'only'>;

const OVERLOOKED = 'A controller overlooks a changed annotation until it restarts or resyncs';
const IN_RELEASED_FILE = "Its file holds a released object, and is the team's to edit.";

/** Makes the `ready` objects in scope writable, each only if it passes the gate. */
export function promote(request: PromoteRequest): Promise<StageResult> {
  return takeStep(request, async (record, folder) => {
    const inScope = objectsInScope(record, request.only);
    const waiting = inScope.filter(({ stage }) => stage !== 'promoted' && stage !== 'released');
    const { objects, warnings } = verifyAdoption({ ...request, directory: folder, only: undefined, before: 'promote' });
    const verified = groupBy(objects, keyOf);
    const released = releasedFiles(record);

    const refused: Change[] = [];
    const cleared = waiting.filter((object) => {
      const reason = released.has(ownFileOf(object)) ? IN_RELEASED_FILE : obstacle(object, verified.get(keyOf(object)));
      if (reason !== undefined) refused.push(changeOf(object, reason));
      return reason === undefined;
    });
    const step = await moved(record, folder, cleared, 'promoted');
    return {
      ...step,
      // Some objects are never ready, and must not fail every promotion of their neighbours.
      passed:
        cleared.length === waiting.filter(({ verdict }) => verdict === 'ready').length &&
        refused.length < inScope.length,
      refused,
      notes:
        cleared.length > 0
          ? [...warnings.map((warning) => `Warning: ${warning}`), howToApply(record, cleared, 'promote')]
          : [],
    };
  });
}

/** Makes the promoted objects in scope read-only. */
export function undoPromotion(request: StageRequest): Promise<StageResult> {
  return takeStep(request, async (record, folder) => {
    const released = releasedFiles(record);
    const inScope = objectsInScope(record, request.only).filter(
      ({ stage }) => stage === 'promoted' || stage === 'released',
    );
    const promoted = inScope.filter((object) => !released.has(ownFileOf(object)));
    const refused = inScope.filter((object) => released.has(ownFileOf(object)));

    const step = await moved(record, folder, promoted, 'observing');
    const becomesGated = promoted.length > 0 && !record.gated;
    return {
      ...step,
      record: becomesGated ? { ...step.record, gated: true } : step.record,
      passed: refused.length === 0,
      refused: refused.map((object) => changeOf(object, IN_RELEASED_FILE)),
      notes: [
        ...(becomesGated
          ? ['The folder is now gated, since the next generate would otherwise make them writable again.']
          : []),
        ...(promoted.length > 0 ? [howToApply(record, promoted, 'read-again')] : []),
      ],
    };
  });
}

function howToApply(record: AdoptionRecord, moving: readonly RecordedObject[], step: 'promote' | 'read-again'): string {
  if (!record.gitops) {
    const folders = distinct(moving.map((object) => deploymentFolder(record, object)));
    const commands = folders.map((folder) => `\`${inFolder(folder, APPLY_SCRIPT)} ${step}\``);
    const does = commands.length > 1 ? 'do' : 'does';
    return `${OVERLOOKED}, so delete the objects and apply them again. ${firstOf(commands, ', ')} ${does} that, given the same --only.`;
  }
  if (!usesTwins(record))
    return `Commit and apply the folder. ${OVERLOOKED}, unless it has the IgnoreFieldDrift gate on.`;
  const fixed = filesWithFixedNames(record);
  const waiting = moving.filter((object) => fixed.has(ownFileOf(object))).map(objectScope);
  const exception = ` But these can have no twin, and change only at their controller's next restart or resync: ${firstOf(waiting, ', ')}.`;
  return `Commit the folder. It takes effect once it is applied with pruning.${waiting.length > 0 ? exception : ''}`;
}

function keyOf({ service, kind, name }: Pick<VerifiedObject, 'service' | 'kind' | 'name'>): string {
  return `${service}/${kind}/${name}`;
}

/** Without a namespace, a manifest may have been applied in several, and then every one of them must pass. */
function obstacle({ verdict, reasons }: RecordedObject, verified: readonly VerifiedObject[] = []): string | undefined {
  if (verdict !== 'ready') return `It is ${verdict}, not ready. ${reasons[0] ?? ''}`.trim();
  if (verified.length === 0) return 'The gate did not judge it.';
  const failed = verified.find(({ fails }) => fails);
  return failed && [failed.explanation, failed.remedy].join(' ').trim();
}

async function moved(
  record: AdoptionRecord,
  folder: string,
  moving: readonly RecordedObject[],
  stage: 'observing' | 'promoted',
): Promise<Omit<Step, 'passed' | 'refused' | 'notes'>> {
  const changes = noChanges();
  const chosen = new Set(moving);
  const objects = objectsOf(record).map((before): RecordedObject => {
    if (!chosen.has(before)) return before;
    const after = { ...before, stage, wasWritable: true } as const;
    noteStage(changes, before, after);
    return after;
  });
  const files = await switchedFiles(
    folder,
    moving.map((object) => [object, stage === 'promoted']),
  );
  return { record: withObjects(record, withDigests(objects, files)), files, changes };
}
