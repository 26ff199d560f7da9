import type { Discovery } from '../model/aws-call.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate } from '../model/estate.js';
import { printableText } from '../model/value.js';
import { count } from '../text/markdown.js';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Rounded down: `16 minutes`, `10 hours`, `90 days`. */
export function durationText(milliseconds: number): string {
  if (milliseconds >= 2 * DAY) return count(Math.floor(milliseconds / DAY), 'day');
  if (milliseconds >= 2 * HOUR) return count(Math.floor(milliseconds / HOUR), 'hour');
  return count(Math.floor(milliseconds / MINUTE), 'minute');
}

/** `evidence` is the plural subject of the warning. */
export function ageWarnings(evidence: string, gatheredAt: number, remedy: string): Diagnostic[] {
  const age = Date.now() - gatheredAt;
  if (age <= DAY) return [];
  const message = `${evidence} are ${durationText(age)} old. ACK would undo whatever has changed in AWS since.`;
  return [{ severity: 'warning', code: 'stale-discovery', message, remedy, dependsOnClock: true }];
}

/** Resources in another account than discovery's are matched with none of its replies. */
export function accountWarnings({ account }: Discovery, { resources }: Estate): Diagnostic[] {
  const accounts = new Set(resources.flatMap(({ environment }) => printableText(environment.account) ?? []));
  const others = [...accounts].filter((other) => other !== account).sort();
  if (account === undefined || others.length === 0) return [];
  return [
    {
      severity: 'warning',
      code: 'discovery-of-another-account',
      message: `Discovery ran in the account ${account}, so it says nothing of the resources in ${others.join(' and ')}.`,
      remedy: 'Run discover.sh with credentials for their account, into a new folder.',
    },
  ];
}
