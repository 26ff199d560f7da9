import { addTo } from './collections.js';
import { addressesOf, type Estate, idOf, type Resource, type Unit } from './estate.js';

/** What `--only` can name a resource by. The record keeps it, since a scope must still match once the source is gone. */
export interface Whereabouts {
  readonly deployment: string;
  readonly root: string;
  readonly address: string;
  readonly aliases?: readonly string[];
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
  const deployments = new Map(estate.deployments.map((deployment) => [deployment.id, deployment]));
  return (resource) => ({
    deployment: resource.deployment,
    root: deployments.get(resource.deployment)?.root ?? resource.deployment,
    address: resource.address,
    aliases: resource.aliases,
    source: resource.at,
    units: resource.unit === undefined ? undefined : unitsAround(resource, units).map(labelOf),
    stack: deployments.get(resource.deployment)?.stack,
  });
}

function labelOf({ address, name, definitionName, at }: Unit): UnitLabel {
  return { address, name, definition: definitionName, file: at.file };
}

/** A scope is a deployment, module, stack, component, address or path. `DEPLOYMENT::SCOPE` keeps it to one deployment. */
export function matchesScope(scope: string, whereabouts: Whereabouts): boolean {
  const { deployment, root, source, units = [], stack } = whereabouts;
  if (scope.startsWith(idOf(deployment, '')))
    return matchesScope(scope.slice(idOf(deployment, '').length), whereabouts);
  if (deployment === scope || stack === scope) return true;
  if (units.some(({ name, definition }) => name === scope || definition === scope)) return true;

  const path = pathIn(scope);
  const isInFolder = (file: string): boolean => path === '.' || file === path || file.startsWith(`${path}/`);
  return (
    [...addressesOf(whereabouts), ...units.map((unit) => unit.address)].some((one) => isAtOrBelow(one, path)) ||
    [source.file, root].some(isInFolder)
  );
}

function pathIn(scope: string): string {
  return scope.replace(/^\.\//, '').replace(/\/$/, '');
}

/** For trying many scopes on many resources. The index only narrows the search: `matchesScope` decides. */
export function scopeSearch<T extends Whereabouts>(
  all: readonly T[],
): (scope: string, isWanted: (one: T) => boolean) => boolean {
  const byName = new Map<string, T[]>([['.', [...all]]]);
  for (const one of all) for (const name of namesOf(one)) addTo(byName, name, one);
  return (scope, isWanted) =>
    [scope, pathIn(scope), ...startsOf(scope, /(?=::)/g)].some((name) =>
      byName.get(name)?.some((one) => isWanted(one) && matchesScope(scope, one)),
    );
}

function namesOf(whereabouts: Whereabouts): Set<string> {
  const { deployment, root, source, units = [], stack = deployment } = whereabouts;
  const paths = [...addressesOf(whereabouts), ...units.map(({ address }) => address), source.file, root];
  const labels = units.flatMap(({ name, definition }) => [name, definition]);
  return new Set([deployment, stack, ...labels, ...paths, ...paths.flatMap((path) => startsOf(path, /[./[]/g))]);
}

/** What stands before each separator. */
function startsOf(text: string, separator: RegExp): string[] {
  return Array.from(text.matchAll(separator), ({ index }) => text.slice(0, index));
}

/** `--only` and `--exclude`. With neither, everything is in scope. */
export interface Scopes {
  readonly only: readonly string[];
  readonly exclude?: readonly string[];
}

export function isWithinScopes({ only, exclude = [] }: Scopes, whereabouts: Whereabouts): boolean {
  const matches = (scope: string): boolean => matchesScope(scope, whereabouts);
  return (only.length === 0 || only.some(matches)) && !exclude.some(matches);
}

export function isAtOrBelow(address: string, outer: string): boolean {
  return address === outer || (address.startsWith(outer) && /^[./[]/.test(address.slice(outer.length)));
}
