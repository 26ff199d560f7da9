import { accountsRead, type Discovery } from '../model/aws-call.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate, Resource } from '../model/estate.js';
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
  return [{ severity: 'warning', code: 'stale-discovery', message, remedy, printedOnly: true }];
}

/** Resources in an account that discovery did not read are matched with none of its replies. */
export function accountWarnings(discovery: Discovery, { resources }: Estate): Diagnostic[] {
  const read = accountsRead(discovery);
  if (read.length === 0) return [];
  const accountOf = ({ environment }: Resource): string | undefined => printableText(environment.account);
  const unread = [...new Set(resources.flatMap((one) => accountOf(one) ?? []))].filter((id) => !read.includes(id));
  const unplaced = discovery.account === undefined ? resources.filter((one) => accountOf(one) === undefined) : [];
  const where = `the account${read.length > 1 ? 's' : ''} ${read.join(' and ')}`;
  const warnings: Diagnostic[] = [];
  if (unread.length > 0) {
    warnings.push({
      severity: 'warning',
      code: 'discovery-of-another-account',
      message: `Discovery ran in ${where}, so it says nothing of the resources in ${unread.sort().join(' and ')}.`,
      remedy: 'Give their account a profile under `accounts:`, or run discover.sh with its credentials.',
    });
  }
  if (unplaced.length > 0) {
    const deployments = [...new Set(unplaced.map(({ deployment }) => deployment))].join(', ');
    warnings.push({
      severity: 'warning',
      code: 'discovery-without-account',
      message: `Discovery says nothing of ${count(unplaced.length, 'resource')} whose account is not known, in ${deployments}.`,
      remedy: 'Give each deployment its `account` in ack-adopt.yaml, generate, and run the new discover.sh.',
    });
  }
  return warnings;
}
