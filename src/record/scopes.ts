import { servicesWithKind } from '../catalog/catalog.js';
import { UsageError } from '../model/diagnostic.js';
import { matchesScope } from '../model/scope.js';
import { type AdoptionRecord, objectsOf, ownFileOf, type RecordedObject } from './record.js';

/** A mistyped scope must not pass for an empty one. */
export function objectsInScope(record: Pick<AdoptionRecord, 'resources'>, only: readonly string[]): RecordedObject[] {
  const objects = objectsOf(record);
  const unmatched = only.find((scope) => !objects.some((object) => isNamedBy(scope, object)));
  if (unmatched !== undefined) {
    const known = [...new Set(objects.map(scopeOf))].slice(0, 20).join(', ');
    throw new UsageError(`No object in the folder matches the scope "${unmatched}". Try one of: ${known}.`);
  }
  for (const scope of only) {
    const [first, ...others] = new Set(objects.filter((object) => scope === kindAndName(object)).map(objectScope));
    if (others.length > 0) {
      throw new UsageError(`Several services have a ${scope}. Give one of: ${[first, ...others].join(', ')}.`);
    }
  }
  return objects.filter((object) => only.length === 0 || only.some((scope) => isNamedBy(scope, object)));
}

/** Besides what `generate` takes: a file, `Kind/name` and `service/Kind/name`. */
function isNamedBy(scope: string, object: RecordedObject): boolean {
  const named = kindAndName(object);
  return [ownFileOf(object), named, `${object.service}/${named}`].includes(scope) || matchesScope(scope, object);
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
