import type { UnreadPart } from '../../model/blocker.js';
import { distinct } from '../../model/collections.js';
import { UsageError } from '../../model/diagnostic.js';
import type { Estate, Resource } from '../../model/estate.js';
import { isAtOrBelow, isWithinScopes, matchesScope, whereaboutsIn } from '../../model/scope.js';
import type { PlanOptions } from '../options.js';
import { unreadParts } from '../unread.js';

const MOST_PARTS_NAMED = 3;

/** Which resources `--only` selects. A scope may also name what only an earlier run saw. */
export function scopeFilter(
  { only, exclude = [], earlier }: PlanOptions,
  estate: Estate,
): (resource: Resource) => boolean {
  if (only.length + exclude.length === 0) return () => true;
  const whereaboutsOf = whereaboutsIn(estate);

  const unmatched = [...only, ...exclude].find(
    (scope) =>
      !estate.deployments.some(({ id }) => id === scope) &&
      !estate.resources.some((resource) => matchesScope(scope, whereaboutsOf(resource))) &&
      !earlier.objects.some(({ resourceId, whereabouts }) => resourceId && matchesScope(scope, whereabouts)),
  );
  if (unmatched !== undefined) {
    throw new UsageError(`Nothing matches the scope "${unmatched}"${adviceOn(unmatched, estate)}`);
  }
  return (resource) => isWithinScopes({ only, exclude }, whereaboutsOf(resource));
}

/** An error may hide anything. */
export function isPartInScope(part: UnreadPart, only: readonly string[]): boolean {
  return only.length === 0 || part.kind === 'error' || only.some((scope) => namesPart(scope, part));
}

function namesPart(scope: string, { deployment, root, address = '' }: UnreadPart): boolean {
  const names = address.split('.').filter((_, index) => index % 2 === 1);
  const isInside = address !== '' && isAtOrBelow(scope.replace(/\[.*?\]/g, ''), address);
  return (
    isInside || names.includes(scope) || matchesScope(scope, { deployment, root, address, source: { file: root } })
  );
}

function adviceOn(scope: string, estate: Estate): string {
  const unread = unreadParts(estate);
  const explain = (parts: readonly UnreadPart[]): string[] =>
    [...new Set(parts.map(({ cause, remedy }) => `${cause}. ${remedy}`))].slice(0, MOST_PARTS_NAMED);
  const named = unread.filter((part) => namesPart(scope, part));
  if (named.length > 0) return `, because its code was not read: ${explain(named).join(' ')}`;

  const known = distinct([...estate.units.map((unit) => unit.address), ...estate.deployments.map((root) => root.id)]);
  const doubt = unread.length > 0 ? ` It may be in code that was not read: ${explain(unread).join(' ')}` : '';
  return `. Try one of: ${known.slice(0, 20).join(', ')}.${doubt}`;
}
