import { isWithinScopes } from '../model/scope.js';
import { isOutOfScope } from '../plan/verdict/skips.js';
import { optionsByObject } from '../record/options.js';
import { type AdoptionRecord, objectsOf, type RecordedObject, type RecordedResource } from '../record/record.js';

/** No run has had it in scope, and a later wave may. */
export function isWaiting(resource: RecordedResource): boolean {
  return isOutOfScope(resource) && !resource.excluded;
}

/** Gives a test of whether repeating an object's run could make writable what a later run observed or left out. */
export function undoesLaterRun(record: AdoptionRecord): (object: RecordedObject) => boolean {
  const optionsOf = optionsByObject(record);
  const observed = objectsOf(record).filter((one) => one.stage !== 'released' && optionsOf(one).observe);
  const heldBack = [...observed, ...record.resources.filter(isWaiting)];
  const answers = new Map<string, boolean>();
  return (object) => {
    if (record.gated || optionsOf(object).observe) return false;
    const { scanned, only = [], exclude } = object;
    const run = JSON.stringify([scanned, only, exclude]);
    const answer =
      answers.get(run) ?? heldBack.some((one) => one.scanned === scanned && isWithinScopes({ only, exclude }, one));
    answers.set(run, answer);
    return answer;
  };
}
