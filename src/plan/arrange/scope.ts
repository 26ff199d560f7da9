import { UsageError } from '../../model/diagnostic.js';
import type { Estate, Resource } from '../../model/estate.js';
import { isWithinScopes, matchesScope, whereaboutsIn } from '../../model/scope.js';
import type { PlanOptions } from '../options.js';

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
    const known = [...estate.units.map((unit) => unit.address), ...estate.deployments.map((root) => root.id)];
    throw new UsageError(`Nothing matches the scope "${unmatched}". Try one of: ${known.slice(0, 20).join(', ')}.`);
  }
  return (resource) => isWithinScopes({ only, exclude }, whereaboutsOf(resource));
}
