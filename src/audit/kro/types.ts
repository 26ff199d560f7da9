import { propertyOf, type Schema } from '../../catalog/schema.js';

/** A CEL type. One with no `type` is `dyn`, which fits everywhere. */
export interface Type extends Schema {
  readonly isOptional?: boolean;
}

export const DYN: Type = {};
export const TEXT: Type = { type: 'string' };
export const FLAG: Type = { type: 'boolean' };
export const WHOLE: Type = { type: 'integer' };

export function listOf(items: Type): Type {
  return { type: 'array', items };
}

export function mapOf(values: Type): Type {
  return { type: 'object', additionalProperties: values };
}

export function nameOf(type: Type): string {
  if (type.items) return `list of ${nameOf(type.items)}`;
  if (type.additionalProperties) return `map of ${nameOf(type.additionalProperties)}`;
  return type.type ?? 'dyn';
}

/** Why kro would not let an expression of this type fill that field. It converts nothing. */
export function mismatch(given: Type, wanted: Type): string | undefined {
  if (!given.type || !wanted.type) return undefined;
  if (given.type !== wanted.type) return `is of type ${nameOf(given)}, where ${nameOf(wanted)} is wanted`;
  if (given.items && wanted.items) return within('has an item that', mismatch(given.items, wanted.items));

  const isOpen = !wanted.properties && !wanted.additionalProperties;
  for (const [name, field] of isOpen ? [] : Object.entries(given.properties ?? {})) {
    const place = propertyOf(wanted, name);
    const fault = place ? within(`has a field ${name} that`, mismatch(field, place)) : `has an unknown field ${name}`;
    if (fault) return fault;
  }
  // A map's keys are not known, so its values must suit every field.
  const places = wanted.additionalProperties ? [wanted.additionalProperties] : Object.values(wanted.properties ?? {});
  const faults = places.map((place) => mismatch(given.additionalProperties ?? DYN, place));
  return within('has a value that', faults.find(Boolean));
}

/** The type that both have, where CEL wants one: `dyn` if either is, and undefined if they differ. */
export function unified(a: Type, b: Type): Type | undefined {
  if (!a.type || !b.type) return DYN;
  if (a.type !== b.type || Boolean(a.properties) !== Boolean(b.properties)) return undefined;
  if (a.items && b.items) {
    const items = unified(a.items, b.items);
    return items && listOf(items);
  }
  if (!a.additionalProperties || !b.additionalProperties) return a;
  const values = unified(a.additionalProperties, b.additionalProperties);
  return values && mapOf(values);
}

function within(lead: string, fault: string | undefined): string | undefined {
  return fault && `${lead} ${fault}`;
}
