import { itemOf } from '../../../eval/operators.js';
import type { Span } from '../../../model/span.js';
import type { Value } from '../../../model/value.js';
import { evaluate } from '../expression/evaluate.js';
import { lazyObject, Memo } from '../expression/lazy.js';
import type { Scope } from '../expression/scope.js';
import type { Body } from '../syntax/tree.js';
import type { Reading } from './reading.js';

/** The arguments of a file or block, each evaluated when first read. Some blocks may be written as an object instead. */
export interface Section {
  readonly at: Span;
  names(): Iterable<string>;
  get(name: string): Value | undefined;
  /** Absent if it was written as an object. */
  readonly written?: { readonly body: Body; readonly scope: Scope };
}

/** `prefix` leads each argument's name in messages. */
export function sectionOf(body: Body, at: Span, prefix: string, scope: Scope, reading: Reading): Section {
  const values = new Memo<Value>();
  return {
    at,
    written: { body, scope },
    names: () => body.attributes.keys(),
    get(name) {
      const attribute = body.attributes.get(name);
      if (!attribute) return undefined;
      const { run } = reading;
      return values.get(
        name,
        () => reading.guard(prefix + name, attribute.at, () => evaluate(attribute.expression, scope)),
        () => run.peers.cycleThrough(run) ?? reading.refuse(prefix + name, attribute.at, 'it depends on itself'),
      );
    },
  };
}

/** Every argument of an unknown object is unknown. */
export function sectionFrom(object: Value, at: Span): Section {
  return {
    at,
    names: () => (object.is === 'map' ? object.entries.keys() : []),
    get(name) {
      if (object.is !== 'map') return object.is === 'unknown' ? object : undefined;
      const entry = object.entries.get(name);
      return entry && itemOf(object, name, entry);
    },
  };
}

/** Each argument comes from the last section that sets it. */
export function layered(lower: Section | undefined, upper: Section): Section {
  if (!lower) return upper;
  return {
    at: upper.at,
    names: () => new Set([...lower.names(), ...upper.names()]),
    get: (name) => setIn(upper, name) ?? lower.get(name),
  };
}

export function objectOf(section: Section): Value {
  return lazyObject({ names: () => section.names(), read: (name) => section.get(name) });
}

/** A null argument counts as left out. */
export function setIn(section: Section | undefined, name: string): Value | undefined {
  const value = section?.get(name);
  return value?.is === 'null' ? undefined : value;
}

/** Whether a switch is surely in that position. */
export function isSwitch(value: Value | undefined, position: boolean): boolean {
  return (value?.is === 'bool' || value?.is === 'string') && String(value.value) === String(position);
}
