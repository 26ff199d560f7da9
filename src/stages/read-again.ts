import { filesWithFixedNames, usesTwins } from '../migration/twins.js';
import { UsageError } from '../model/diagnostic.js';
import { changeOf, noChanges } from '../record/changes.js';
import { ownFileOf, type RecordedObject, releasedFiles } from '../record/record.js';
import { objectsInScope } from '../record/scopes.js';
import { type StageRequest, type StageResult, takeStep } from './folder.js';

const KEEPS_ITS_NAME = 'It cannot be given another name, so it is read again only at a restart or resync.';

/** Gives the observing objects in scope new twins, which the controllers read as soon as they are applied. */
export function readAgain(request: StageRequest): Promise<StageResult> {
  return takeStep(request, (record) => {
    if (!usesTwins(record)) {
      throw new UsageError(
        'This folder has no twins, which take `gitops:` in ack-adopt.yaml. The report has other ways, under "Read again".',
      );
    }
    const fixed = new Set([...filesWithFixedNames(record), ...releasedFiles(record)]);
    const observing = objectsInScope(record, request.only).filter(({ stage }) => stage === 'observing');
    const isFixed = (object: RecordedObject): boolean => fixed.has(ownFileOf(object));
    const renamed = observing.filter((object) => !isFixed(object));
    return {
      record,
      files: [],
      reread: new Set(renamed.map(ownFileOf)),
      changes: { ...noChanges(), changed: renamed.map((object) => changeOf(object)) },
      passed: renamed.length === observing.length,
      refused: observing.filter(isFixed).map((object) => changeOf(object, KEEPS_ITS_NAME)),
      notes: renamed.length > 0 ? ['Commit the folder. The controllers read them once it is applied.'] : [],
    };
  });
}
