import type { Value } from '../../../model/value.js';

export type TerraformType =
  | { readonly is: 'string' | 'number' | 'bool' | 'any' }
  | { readonly is: 'list' | 'set' | 'map'; readonly element: TerraformType }
  | { readonly is: 'tuple'; readonly elements: readonly TerraformType[] }
  | { readonly is: 'object'; readonly attributes: ReadonlyMap<string, TypeAttribute> };

export interface TypeAttribute {
  readonly type: TerraformType;
  readonly optional?: boolean;
  /** Stands in for an optional attribute that is absent or null. */
  readonly default?: Value;
}

export const ANY: TerraformType = { is: 'any' };

/** Nulls, unknowns and the items of empty collections have no type in our model, so they count as `any`. */
export function typeOf(value: Value): TerraformType {
  switch (value.is) {
    case 'null':
    case 'unknown':
      return ANY;
    case 'list': {
      const elements = value.items.map(typeOf);
      if (!value.collection) return { is: 'tuple', elements };
      return { is: value.collection, element: commonType(elements) ?? ANY };
    }
    case 'map': {
      if (value.collection) {
        return { is: 'map', element: commonType(Array.from(value.entries.values(), typeOf)) ?? ANY };
      }
      const attributes = Array.from(value.entries, ([name, child]) => [name, { type: typeOf(child) }] as const);
      return { is: 'object', attributes: new Map(attributes) };
    }
    default:
      return { is: value.is };
  }
}

/** The type that all the given ones convert to, if there is one. */
export function commonType(candidates: readonly TerraformType[]): TerraformType | undefined {
  const types = candidates.filter((type) => type.is !== 'any');
  const [first = ANY] = types;
  if (types.length <= 1) return first;

  const kinds = new Set(types.map((type) => type.is));
  const allAmong = (...allowed: TerraformType['is'][]): boolean => [...kinds].every((kind) => allowed.includes(kind));

  if (allAmong('string', 'number', 'bool')) {
    if (kinds.size === 1) return first;
    return kinds.has('string') ? { is: 'string' } : undefined;
  }
  if (allAmong('tuple') && haveSameLength(types)) return commonTuple(types);
  if (allAmong('object') && haveSameAttributes(types)) return commonObject(types);
  if (allAmong('object', 'map')) return commonCollection('map', types);
  if (!allAmong('tuple', 'list', 'set')) return undefined;
  return commonCollection(kinds.has('set') && !kinds.has('list') ? 'set' : 'list', types);
}

export function holdsAny(type: TerraformType): boolean {
  return type.is === 'any' || innerTypes(type).some(holdsAny);
}

export function mayBeSameType(a: TerraformType, b: TerraformType): boolean {
  if (a.is === 'any' || b.is === 'any') return true;
  if (a.is !== b.is || !haveSameLength([a, b]) || !haveSameAttributes([a, b])) return false;
  if (a.is === 'object') {
    return [...a.attributes].every(([name, { type }]) => mayBeSameType(type, attributesOf(b).get(name)?.type ?? ANY));
  }
  return innerTypes(a).every((inner, index) => mayBeSameType(inner, innerTypes(b)[index] ?? ANY));
}

function innerTypes(type: TerraformType): readonly TerraformType[] {
  if (type.is === 'tuple') return type.elements;
  if (type.is === 'object') return Array.from(type.attributes.values(), (attribute) => attribute.type);
  return 'element' in type ? [type.element] : [];
}

function attributesOf(type: TerraformType | undefined): ReadonlyMap<string, TypeAttribute> {
  return type?.is === 'object' ? type.attributes : new Map();
}

function haveSameLength(tuples: readonly TerraformType[]): boolean {
  return new Set(tuples.map((tuple) => innerTypes(tuple).length)).size === 1;
}

function haveSameAttributes(objects: readonly TerraformType[]): boolean {
  const names = [...attributesOf(objects[0]).keys()];
  return objects.map(attributesOf).every((own) => own.size === names.length && names.every((name) => own.has(name)));
}

function commonTuple(tuples: readonly TerraformType[]): TerraformType | undefined {
  const rows = tuples.map(innerTypes);
  const elements: TerraformType[] = [];
  for (const index of rows[0]?.keys() ?? []) {
    const element = commonType(rows.map((row) => row[index] ?? ANY));
    if (!element) return undefined;
    elements.push(element);
  }
  return { is: 'tuple', elements };
}

function commonObject(objects: readonly TerraformType[]): TerraformType | undefined {
  const attributes = new Map<string, TypeAttribute>();
  for (const name of attributesOf(objects[0]).keys()) {
    const type = commonType(objects.map((object) => attributesOf(object).get(name)?.type ?? ANY));
    if (!type) return undefined;
    attributes.set(name, { type });
  }
  return { is: 'object', attributes };
}

function commonCollection(is: 'list' | 'set' | 'map', types: readonly TerraformType[]): TerraformType | undefined {
  const element = commonType(types.flatMap(innerTypes));
  return element && { is, element };
}
