import { groupBy } from '../model/collections.js';
import { count } from '../text/markdown.js';
import type { Verification, VerifiedObject } from '../verify/index.js';
import { OUTCOMES, type Outcome, type Step } from '../verify/outcomes.js';
import { inert, notShown, paint, paintResult } from './terminal.js';

const MOST_OBJECTS_SHOWN = 20;

const TITLES: Readonly<Record<Outcome, string>> = {
  created: 'created instead of adopted',
  failed: 'failed',
  'not-found': 'not found in AWS',
  differs: 'observing, with differences',
  'not-read': 'not read',
  'difference-unknown': 'observing, difference unknown',
  'awaiting-restart': 'waiting for a controller restart',
  'not-applied': 'not applied',
  'no-difference': 'observing, no difference',
  adopted: 'adopted',
};

export function verificationLines(verification: Verification, before: Step | undefined): string[] {
  const { objects, totals, passed, warnings } = verification;
  const groups = [...groupBy(objects, (object) => `${object.fails} ${titleOf(object)}`).values()];
  const parts = OUTCOMES.filter((outcome) => totals[outcome] > 0).map(
    (outcome) => `${totals[outcome]} ${TITLES[outcome]}`,
  );
  const question = before ? `The check before you ${before}` : 'The verification';
  return [
    ...groups.flatMap(groupLines),
    ...warnings.map((warning) => `${paint('yellow', 'warning')}: ${warning}`),
    `${paint('bold', count(objects.length, 'object'))}${parts.length > 0 ? ': ' : ''}${parts.join('; ')}`,
    `${question} ${paintResult(passed)}.`,
  ];
}

function titleOf({ outcome, refusal }: VerifiedObject): string {
  return refusal && outcome !== 'difference-unknown' ? 'not shown to be safe to promote' : TITLES[outcome];
}

/** Objects with the same explanation and remedy share them. */
function groupLines(objects: readonly VerifiedObject[]): string[] {
  const [first] = objects;
  if (!first) return [];
  const title = `${titleOf(first)} (${objects.length})`;
  const shown = objects.slice(0, MOST_OBJECTS_SHOWN);
  const alike = groupBy(shown, ({ explanation, remedy }) => [explanation, remedy].join(' ').trim());
  const more = objects.length - shown.length;
  return [
    first.fails ? paint('red', `FAILED: ${title}`) : paint('bold', title),
    ...[...alike].flatMap(([text, some]) => [
      ...some.map(({ kind, name, address }) => inert(`  ${kind} ${name} (${address})`)),
      paint('dim', inert(`    ${text}`)),
    ]),
    ...(more > 0 ? [`  ${notShown(more)}`] : []),
    '',
  ];
}
