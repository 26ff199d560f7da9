import { UsageError } from '../../model/diagnostic.js';
import type { Estate, Resource, Unit } from '../../model/estate.js';

/** The units that hold a resource, outermost first. */
export function unitsAround({ unit }: Pick<Resource, 'unit'>, units: ReadonlyMap<string, Unit>): Unit[] {
  const chain: Unit[] = [];
  for (let current = units.get(unit ?? ''); current; current = units.get(current.parent ?? '')) chain.unshift(current);
  return chain;
}

/** Which resources `--only` selects: by module, stack, component, address or path. */
export function scopeFilter(only: readonly string[], estate: Estate): (resource: Resource) => boolean {
  if (only.length === 0) return () => true;
  const units = new Map(estate.units.map((unit) => [unit.id, unit]));
  const stacks = new Map(estate.deployments.map(({ id, stack }) => [id, stack]));

  function matches(scope: string, resource: Resource): boolean {
    const chain = unitsAround(resource, units);
    const names = chain.flatMap((unit) => [unit.name, unit.definitionName]);
    if (names.includes(scope) || stacks.get(resource.deployment) === scope) return true;

    const path = scope.replace(/^\.\//, '').replace(/\/$/, '');
    const isBelow = (place: string): boolean => place === path || /^[./[]/.test(suffixAfter(place, path));
    const isInFolder = (file: string): boolean => path === '.' || file === path || file.startsWith(`${path}/`);
    return (
      [resource.address, ...chain.map((unit) => unit.address)].some(isBelow) ||
      [resource.at.file, resource.deployment].some(isInFolder)
    );
  }

  const unmatched = only.find((scope) => !estate.resources.some((resource) => matches(scope, resource)));
  if (unmatched !== undefined) {
    const known = [...estate.units.map((unit) => unit.address), ...estate.deployments.map(({ id }) => id)];
    throw new UsageError(`Nothing matches the scope "${unmatched}". Try one of: ${known.slice(0, 20).join(', ')}.`);
  }
  return (resource) => only.some((scope) => matches(scope, resource));
}

function suffixAfter(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : '';
}
