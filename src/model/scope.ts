import type { Estate, Resource, Unit } from './estate.js';

/** What `--only` can name a resource by. The record keeps it, since a scope must still match once the source is gone. */
export interface Whereabouts {
  readonly root: string;
  readonly address: string;
  readonly source: { readonly file: string };
  /** The modules, nested stacks or components around it, outermost first. */
  readonly units?: readonly UnitLabel[];
  readonly stack?: string;
}

export interface UnitLabel {
  readonly address: string;
  readonly name: string;
  readonly definition: string;
  /** The file that calls it. */
  readonly file: string;
}

/** The units that hold a resource, outermost first. */
export function unitsAround({ unit }: Pick<Resource, 'unit'>, units: ReadonlyMap<string, Unit>): Unit[] {
  const chain: Unit[] = [];
  for (let current = units.get(unit ?? ''); current; current = units.get(current.parent ?? '')) chain.unshift(current);
  return chain;
}

export function whereaboutsIn(estate: Estate): (resource: Resource) => Whereabouts {
  const units = new Map(estate.units.map((unit) => [unit.id, unit]));
  const stacks = new Map(estate.deployments.map(({ id, stack }) => [id, stack]));
  return (resource) => ({
    root: resource.deployment,
    address: resource.address,
    source: resource.at,
    units: resource.unit === undefined ? undefined : unitsAround(resource, units).map(labelOf),
    stack: stacks.get(resource.deployment),
  });
}

function labelOf({ address, name, definitionName, at }: Unit): UnitLabel {
  return { address, name, definition: definitionName, file: at.file };
}

/** A scope is a module, stack, component, address or path. */
export function matchesScope(scope: string, { root, address, source, units = [], stack }: Whereabouts): boolean {
  if (stack === scope || units.some(({ name, definition }) => name === scope || definition === scope)) return true;

  const path = scope.replace(/^\.\//, '').replace(/\/$/, '');
  const isInFolder = (file: string): boolean => path === '.' || file === path || file.startsWith(`${path}/`);
  return (
    [address, ...units.map((unit) => unit.address)].some((one) => isAtOrBelow(one, path)) ||
    [source.file, root].some(isInFolder)
  );
}

/** No scope at all means everything. */
export function isWithinScopes(only: readonly string[], whereabouts: Whereabouts): boolean {
  return only.length === 0 || only.some((scope) => matchesScope(scope, whereabouts));
}

export function isAtOrBelow(address: string, outer: string): boolean {
  return address === outer || (address.startsWith(outer) && /^[./[]/.test(address.slice(outer.length)));
}
