import { servicesWithKind } from '../catalog/catalog.js';
import { UsageError } from '../model/diagnostic.js';
import { matchesScope } from '../model/scope.js';
import {
  type AdoptionRecord,
  isApplicable,
  objectsOf,
  ownFileOf,
  type RecordedObject,
  releasedFiles,
} from './record.js';

/** A mistyped scope must not pass for an empty one. */
export function objectsInScope(record: Pick<AdoptionRecord, 'resources'>, only: readonly string[]): RecordedObject[] {
  const objects = objectsOf(record);
  // A script may name thousands of files, so they are not tried on every object.
  const [given, files] = [new Set(only), new Set(objects.map(ownFileOf))];
  const scopes = only.filter((scope) => !files.has(scope));
  const unmatched = scopes.find((scope) => !objects.some((object) => isNamedBy(scope, object)));
  if (unmatched !== undefined) {
    const known = [...new Set(objects.map(scopeOf))].slice(0, 20).join(', ');
    throw new UsageError(`No object in the folder matches the scope "${unmatched}". Try one of: ${known}.`);
  }
  for (const scope of scopes) {
    const [first, ...others] = new Set(objects.filter((object) => scope === kindAndName(object)).map(objectScope));
    if (others.length > 0) {
      throw new UsageError(`Several services have a ${scope}. Give one of: ${[first, ...others].join(', ')}.`);
    }
  }
  if (only.length === 0) return objects;
  return objects.filter((object) => given.has(ownFileOf(object)) || scopes.some((scope) => isNamedBy(scope, object)));
}

/** The files in scope that can be applied and are not released. A file is applied whole, so a scope must not split one. */
export function openFilesInScope(record: AdoptionRecord, only: readonly string[]): string[] {
  const inScope = new Set(objectsInScope(record, only));
  const released = releasedFiles(record);
  const files = new Set(
    [...inScope]
      .filter(isApplicable)
      .map(ownFileOf)
      .filter((file) => !released.has(file)),
  );
  const split = objectsOf(record).find((object) => files.has(ownFileOf(object)) && !inScope.has(object));
  if (split) {
    const file = ownFileOf(split);
    throw new UsageError(`${file} is applied whole, and the scope leaves out ${split.address}. Give --only ${file}.`);
  }
  return [...files].sort();
}

/** The graphs that only the instances in these files use. */
export function ownGraphsOf(record: AdoptionRecord, files: readonly string[]): string[] {
  const given = new Set(files);
  const applicable = objectsOf(record).filter(isApplicable);
  const shared = new Set(graphsOf(applicable.filter((object) => !given.has(ownFileOf(object)))));
  return graphsOf(applicable)
    .filter((graph) => !shared.has(graph))
    .sort();
}

export function graphsOf(objects: readonly RecordedObject[]): string[] {
  return [...new Set(objects.flatMap(({ file, instance }) => (instance === undefined ? [] : file)))];
}

/** Besides what `generate` takes: `Kind/name` and `service/Kind/name`. */
function isNamedBy(scope: string, object: RecordedObject): boolean {
  const named = kindAndName(object);
  return [named, `${object.service}/${named}`].includes(scope) || matchesScope(scope, object);
}

/** An address may stand for two objects, a kept one and the one that replaced it. This stands for one. */
export function objectScope(object: RecordedObject): string {
  const isShared = servicesWithKind(object.kind).length > 1;
  return isShared ? `${object.service}/${kindAndName(object)}` : kindAndName(object);
}

function kindAndName({ kind, name }: RecordedObject): string {
  return `${kind}/${name}`;
}

/** The scope that names an object's module, or the object if it is in none. */
export function scopeOf({ units, address }: Pick<RecordedObject, 'units' | 'address'>): string {
  return units?.[0]?.address ?? address;
}
