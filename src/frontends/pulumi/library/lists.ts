import type { Json } from '../../../model/json.js';
import { boolValue, stringValue } from '../../../model/value.js';
import { asOperator, asUnknown, builtFrom, compute, isMarked, iterate, lose, remark } from '../interpreter/data.js';
import { forEachItem, mayConstruct } from '../interpreter/loops.js';
import type { Machine } from '../interpreter/machine.js';
import { contains, interpolate, type Test, truth } from '../interpreter/operators.js';
import { arrayOf, type Exit, type Runtime } from '../interpreter/runtime.js';
import { hold } from '../interpreter/statements.js';
import { UNDEFINED } from '../syntax.js';

/** A new list from the items of `sources`; unknown if one of them is. */
export function rearranged(
  machine: Machine,
  sources: readonly Runtime[],
  arrange: (...lists: Runtime[][]) => Runtime[],
): Runtime {
  const lists: Runtime[][] = [];
  for (const source of sources) {
    const items = iterate(source);
    if (!Array.isArray(items)) return machine.flow.oneOf(asUnknown(items), sources);
    machine.spend(items.length);
    lists.push(items);
  }
  return builtFrom(sources, arrayOf(arrange(...lists)));
}

export function joinLists(machine: Machine, lists: readonly Runtime[]): Runtime {
  const joined = rearranged(machine, lists, (...all) => all.flat());
  return joined.is === 'array' && lists.some(isMarked)
    ? remark(joined, (value) => asOperator('append', lists, value))
    : joined;
}

export function reversed(machine: Machine, list: Runtime): Runtime {
  return rearranged(machine, [list], (items = []) => items.reverse());
}

export function joinText(machine: Machine, separator: Runtime, list: Runtime): Runtime {
  const items = iterate(list);
  if (!Array.isArray(items) || isMarked(list)) {
    return compute((glue: string, all: Json[]) => Array.from(all).join(glue), [separator, list], 'join');
  }
  const texts = items.map((item) => (item.is === 'null' ? stringValue('') : item));
  const parts = texts.flatMap((item, index) => (index > 0 ? [separator, item] : [item]));
  return interpolate(machine, parts);
}

export function append(machine: Machine, list: Runtime, added: readonly Runtime[]): void {
  if (list.is !== 'array') {
    machine.flow.forget(list, asUnknown(list));
    return;
  }
  for (const item of added) {
    const isThere = list.store.isSet ? contains(machine, list, item) : boolValue(false);
    if (isThere.is === 'unknown') lose(list.store, isThere);
    else if (!isThere.value) machine.flow.changeItems(list.store, (items) => items.push(item));
  }
}

export function extend(machine: Machine, list: Runtime, source: Runtime): Runtime {
  const items = iterate(source);
  if (!Array.isArray(items)) machine.flow.forget(list, items);
  else append(machine, list, items);
  machine.spend(Array.isArray(items) ? items.length : 0);
  return list;
}

export function setOf(machine: Machine, source: Runtime): Runtime {
  const set = arrayOf();
  set.store.isSet = true;
  return source.is === 'null' ? set : builtFrom([source], extend(machine, set, source));
}

/** Calls `callback` for each item, and hands `use` the answer. */
export function visit(
  machine: Machine,
  list: Runtime,
  callback: Runtime,
  use: (answer: Runtime, item: Runtime, index: Runtime) => Exit | undefined,
): Exit | undefined {
  const constructs = callback.is === 'closure' && mayConstruct(callback.node);
  const { at } = machine;
  return forEachItem(machine, list, constructs, (item, index) => {
    machine.at = at;
    const given = machine.language === 'python' || callback.is !== 'closure' ? [item] : [item, index, list];
    return use(machine.call(callback, { positional: given }), item, index);
  });
}

export function mapItems(machine: Machine, list: Runtime, callback: Runtime): Runtime {
  const result = arrayOf();
  visit(machine, list, callback, (answer) => void append(machine, result, [answer]));
  return result;
}

export function filterItems(machine: Machine, list: Runtime, callback: Runtime): Runtime {
  const result = arrayOf();
  visit(machine, list, callback, (answer, item) => {
    const test = truth(machine.language, answer);
    const held = machine.flow.controls.length;
    hold(machine, test);
    if (test.is === 'unknown') lose(result.store, test);
    else if (test.value) append(machine, result, [item]);
    machine.flow.controls.length = held;
    return undefined;
  });
  return result.store.lost ? machine.flow.oneOf(result.store.lost, [list]) : result;
}

/** The outcome for the first item whose test comes out as `sought`. */
export function search(
  machine: Machine,
  list: Runtime,
  testOf: (item: Runtime, index: number) => Test,
  sought: boolean,
  outcome: (item: Runtime | undefined, index: number) => Runtime,
): Runtime {
  const items = iterate(list);
  if (!Array.isArray(items)) return machine.flow.oneOf(asUnknown(items), [list]);
  const tests: Runtime[] = [list];
  for (const [index, item] of items.entries()) {
    machine.spend(1);
    const test = testOf(item, index);
    tests.push(test);
    if (test.is === 'unknown') return machine.flow.oneOf(asUnknown(test), [list]);
    if (test.value === sought) return builtFrom(tests, outcome(item, index));
  }
  return builtFrom(tests, outcome(undefined, -1));
}

/** The items in the order of their keys; unknown unless those are all strings or all numbers. */
export function sortedBy(machine: Machine, list: Runtime, keys: Runtime): Runtime {
  const order = (all: (string | number)[]): Json | undefined => {
    if (new Set(all.map((key) => typeof key)).size > 1 || all.some((key) => typeof key === 'object')) return undefined;
    return all.map((_, index) => index).sort((a, b) => compare(all[a] ?? 0, all[b] ?? 0));
  };
  const positions = compute(order, [keys]);
  if (positions.is !== 'array') return machine.flow.oneOf(asUnknown(positions), [list]);
  const indexes = positions.store.items.map((index) => (index.is === 'number' ? index.value.toNumber() : 0));
  return rearranged(machine, [list], (items = []) => indexes.map((index) => items[index] ?? UNDEFINED));
}

function compare(a: string | number, b: string | number): number {
  return Number(a > b) - Number(a < b);
}

/** `bounds` are as JavaScript's `slice` takes them, which Python's agree with. */
export function slice(machine: Machine, subject: Runtime, bounds: readonly Runtime[]): Runtime {
  const numbers = bounds.map((bound) => (bound.is === 'number' ? bound.value.toNumber() : undefined));
  const isKnown = bounds.every((bound) => bound.is === 'number' || bound.is === 'null');
  if (subject.is === 'array' && isKnown) {
    const sliced = rearranged(machine, [subject], (items = []) => items.slice(...numbers));
    return builtFrom(bounds, sliced);
  }
  const cut = (whole: string, start?: number, end?: number): string => whole.slice(start ?? 0, end ?? undefined);
  return compute(cut, [subject, ...bounds]);
}

export function flatten(machine: Machine, list: Runtime): Runtime {
  const items = iterate(list);
  if (!Array.isArray(items)) return asUnknown(items);
  const isList = (item: Runtime): boolean => item.is === 'array' || (item.is === 'unknown' && !item.refersTo);
  const lists = items.map((item) => (isList(item) ? item : arrayOf([item])));
  return builtFrom([list], joinLists(machine, lists));
}
