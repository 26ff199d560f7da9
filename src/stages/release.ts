import { groupBy } from '../model/collections.js';
import { type Change, changeOf, noChanges } from '../record/changes.js';
import {
  asReleased,
  isApplicable,
  isMoving,
  isPermanent,
  objectsOf,
  ownFileOf,
  type RecordedObject,
} from '../record/record.js';
import { objectsInScope, scopeOf } from '../record/scopes.js';
import { withoutSourcesOf } from '../record/sources.js';
import { count } from '../text/markdown.js';
import { type StageRequest, type StageResult, takeStep, withObjects } from './folder.js';

/** Records that the IaC has let go of the objects in scope. It changes no manifest, and no later run will. */
export function release(request: StageRequest): Promise<StageResult> {
  return takeStep(request, (record) => {
    const inScope = new Set(objectsInScope(record, request.only).filter(({ stage }) => stage !== 'released'));
    const files = groupBy(objectsOf(record), ownFileOf);

    const refused: Change[] = [];
    const leaving = [...inScope].filter((object) => {
      const reason = obstacle(object, files.get(ownFileOf(object)) ?? [], inScope, request.force ?? false);
      if (reason !== undefined) refused.push(changeOf(object, reason));
      return reason === undefined;
    });

    const chosen = new Set(leaving);
    const objects = objectsOf(record).map(
      (object): RecordedObject => (chosen.has(object) ? asReleased(object) : object),
    );
    const sources = withoutSourcesOf(leaving, record.sources);
    return {
      record: { ...withObjects(record, objects), sources },
      files: [],
      changes: { ...noChanges(), released: leaving.map((object) => changeOf(object)) },
      passed: refused.length === 0,
      refused,
      notes: notesOn(leaving),
    };
  });
}

function obstacle(
  object: RecordedObject,
  inSameFile: readonly RecordedObject[],
  inScope: ReadonlySet<RecordedObject>,
  force: boolean,
): string | undefined {
  if (!isApplicable(object)) return 'It needs discovery, so no cluster can have taken it over.';
  if (inSameFile.some((other) => other.stage !== 'released' && !inScope.has(other))) {
    return `Its instance has other members, and a released file never changes. Release all of ${scopeOf(object)} with --only ${ownFileOf(object)}.`;
  }
  // Without a source, no run can finish the move.
  if (isMoving(object) && !force && !inSameFile.some(({ kept }) => kept)) {
    return `Its instance is suspended between two graphs, so nothing would manage it. Finish with generate --moved ${ownFileOf(object)}.`;
  }
  const hasBeenTakenOver = ({ stage, kept }: RecordedObject): boolean => stage !== 'observing' || kept === true;
  if (force || (inSameFile.some(hasBeenTakenOver) && inSameFile.some(isPermanent))) return undefined;
  return 'It is not promoted, so nothing would manage it. Promote it first, or release it read-only with --force.';
}

function notesOn(leaving: readonly RecordedObject[]): string[] {
  if (leaving.length === 0) return [];
  const readOnly = leaving.filter(({ stage }) => stage === 'observing').length;
  return [
    'Their files are now yours to edit, and no run will change them. If the IaC still has them, finish the decommission steps.',
    ...(readOnly > 0
      ? [`Nothing manages ${count(readOnly, 'read-only object')} among them until you make that writable by hand.`]
      : []),
  ];
}
