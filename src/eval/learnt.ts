import { childrenOf, type Reference, scalarText, type Value } from '../model/value.js';

// The source does not state these values, so nothing says whether they are secrets.

/** Stands for a look-up that is no resource's attribute. */
export const LOOK_UP: Reference = { resource: '', attribute: '' };

/** A value from evidence, with the mark on each part that `declared` does not state as well. */
export function asLearnt(value: Value, source: Reference = LOOK_UP, declared?: Value): Value {
  return withScalars(value, declared, (scalar, stated) => {
    const isStated = (stated?.is === 'string' || stated?.is === 'number') && scalarText(stated) === scalarText(scalar);
    const learntFrom = isStated ? stated.learntFrom : [source];
    const derived = isStated && stated.from ? { ...scalar, from: stated.from } : scalar;
    return learntFrom ? { ...derived, learntFrom } : derived;
  });
}

/** A result that may hold any part of `reads`. */
export function withLearntOf(reads: readonly Value[], result: Value): Value {
  const sources = new Set<Reference>();
  for (const read of reads) collect(read, sources);
  if (sources.size === 0) return result;
  const learntFrom = [...sources];
  return withScalars(result, undefined, (scalar) => ({
    ...scalar,
    learntFrom: scalar.learntFrom ? [...new Set([...learntFrom, ...scalar.learntFrom])] : learntFrom,
  }));
}

function collect(value: Value, sources: Set<Reference>): void {
  for (const source of value.learntFrom ?? []) sources.add(source);
  for (const child of childrenOf(value)) collect(child, sources);
}

type Markable = Value & { readonly is: 'string' | 'number' };

function withScalars(value: Value, twin: Value | undefined, change: (scalar: Markable, twin?: Value) => Value): Value {
  if (value.is === 'string' || value.is === 'number') return change(value, twin);
  if (value.is === 'list') {
    const twins = twin?.is === 'list' ? twin.items : [];
    return { ...value, items: value.items.map((item, index) => withScalars(item, twins[index], change)) };
  }
  if (value.is !== 'map') return value;
  const twins = twin?.is === 'map' ? twin.entries : undefined;
  const entries = Array.from(
    value.entries,
    ([key, child]) => [key, withScalars(child, twins?.get(key), change)] as const,
  );
  return { ...value, entries: new Map(entries) };
}
