import type { Json } from '../../../model/json.js';
import { boolValue, NULL, numberValue, stringValue } from '../../../model/value.js';
import { asUnknown, builtFrom, compute, isMarked, iterate, lose, remark } from '../interpreter/data.js';
import { forEachItem, mayConstruct } from '../interpreter/loops.js';
import type { Machine } from '../interpreter/machine.js';
import { contains, equals, interpolate, type Test, truth } from '../interpreter/operators.js';
import { type ArrayObject, arrayOf, type Exit, type Runtime, settled } from '../interpreter/runtime.js';
import { hold } from '../interpreter/statements.js';
import { UNDEFINED } from '../syntax.js';
import { asOperator, type Functions, type LibraryFunction, positional } from './define.js';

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

export function joinText(machine: Machine, separator: Runtime, list: Runtime): Runtime {
  const items = iterate(list);
  if (!Array.isArray(items) || isMarked(list)) {
    return compute((glue: string, all: Json[]) => Array.from(all).join(glue), [separator, list], 'join');
  }
  const texts = items.map((item) => (item.is === 'null' ? stringValue('') : item));
  return interpolate(
    machine,
    texts.flatMap((item, index) => (index > 0 ? [separator, item] : [item])),
  );
}

function append(machine: Machine, list: Runtime, added: readonly Runtime[]): void {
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

function extend(machine: Machine, list: Runtime, source: Runtime): Runtime {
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
function visit(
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

function searching(sought: boolean, outcome: (item: Runtime | undefined, index: number) => Runtime): LibraryFunction {
  return positional((machine, list, callback) => {
    const testOf = (item: Runtime, index: number): Test =>
      truth(machine.language, machine.call(callback, { positional: [item, numberValue(index)] }));
    return search(machine, list, testOf, sought, outcome);
  });
}

const indexOf = positional((machine, list, sought, ...[from = numberValue(0), end]) => {
  if (from.is !== 'number' || from.value.isNegative() || end) return undefined;
  const operator = machine.language === 'python' ? '==' : '===';
  const isSought = (item: Runtime, index: number): Test =>
    from.value.greaterThan(index) ? boolValue(false) : equals(machine.language, operator, item, sought);
  return builtFrom(
    [from],
    search(machine, list, isSought, true, (_, index) => numberValue(index)),
  );
});

const includes = positional((machine, list, sought, ...from) =>
  contains(machine, from.length > 0 ? slice(machine, list, from.slice(0, 1)) : list, sought),
);

/** Changes a list in place, if it and the numbers that say how are known. */
function changing(
  change: (items: Runtime[], numbers: number[], args: Runtime[]) => Runtime | undefined,
  count = 0,
): LibraryFunction {
  return positional((machine, list, ...args) => {
    const numbers = args.slice(0, count).flatMap((arg) => (arg.is === 'number' ? [arg.value.toNumber()] : []));
    if (settled(list).is !== 'array' || numbers.length < Math.min(count, args.length)) return undefined;
    const { store } = list as ArrayObject;
    machine.spend(store.items.length >> 4);
    return builtFrom([list], machine.flow.changeItems(store, (items) => change(items, numbers, args)) ?? UNDEFINED);
  });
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

function replaceItems(machine: Machine, list: Runtime, replacement: Runtime): Runtime | undefined {
  if (list.is !== 'array' || replacement.is !== 'array') return undefined;
  machine.flow.changeItems(list.store, (items) => {
    for (const [index, item] of replacement.store.items.entries()) items[index] = item;
  });
  return list;
}

/** `bounds` are as JavaScript's `slice` takes them, which Python's agree with. */
export function slice(machine: Machine, subject: Runtime, bounds: readonly Runtime[]): Runtime {
  const numbers = bounds.map((bound) => (bound.is === 'number' ? bound.value.toNumber() : undefined));
  const isKnown = bounds.every((bound) => bound.is === 'number' || bound.is === 'null');
  if (subject.is === 'array' && isKnown) {
    return builtFrom(
      bounds,
      rearranged(machine, [subject], (items = []) => items.slice(...numbers)),
    );
  }
  const cut = (whole: string, start?: number, end?: number): string => whole.slice(start ?? 0, end ?? undefined);
  return compute(cut, [subject, ...bounds]);
}

function flatten(machine: Machine, list: Runtime): Runtime {
  const items = iterate(list);
  if (!Array.isArray(items)) return asUnknown(items);
  const isList = (item: Runtime): boolean => item.is === 'array' || (item.is === 'unknown' && !item.refersTo);
  return builtFrom(
    [list],
    joinLists(
      machine,
      items.map((item) => (isList(item) ? item : arrayOf([item]))),
    ),
  );
}

const pushing = positional((machine, list, ...added) => {
  append(machine, list, added);
  if (machine.language === 'python') return NULL;
  // Deriving the length would walk the whole list on every push.
  return list.is === 'array' && !list.store.isSet ? (list.store.lost ?? numberValue(list.store.items.length)) : list;
});

export const JAVASCRIPT_LIST_METHODS: Functions = {
  push: pushing,
  add: pushing,
  pop: changing((items) => items.pop()),
  shift: changing((items) => items.shift()),
  unshift: changing((items, _, added) => numberValue(items.unshift(...added))),
  splice: changing(
    (items, [start = 0, count = items.length], args) => arrayOf(items.splice(start, count, ...args.slice(2))),
    2,
  ),
  reverse: positional((machine, list) =>
    replaceItems(
      machine,
      list,
      rearranged(machine, [list], (items = []) => items.reverse()),
    ),
  ),
  fill: positional((machine, list, value, start) =>
    start.is === 'null'
      ? replaceItems(
          machine,
          list,
          rearranged(machine, [list], (items = []) => items.fill(value)),
        )
      : undefined,
  ),
  sort: positional((machine, list, comparator) => {
    const keys = compute((items: Json[]) => items.map(String), [list]);
    return comparator.is === 'null' ? replaceItems(machine, list, sortedBy(machine, list, keys)) : undefined;
  }),
  concat: positional((machine, list, ...others) => flatten(machine, arrayOf([list, ...others]))),
  flat: positional((machine, list, depth) => (depth.is === 'null' ? flatten(machine, list) : undefined)),
  slice: positional((machine, list, ...bounds) => slice(machine, list, bounds)),
  at: positional((_, list, index) => {
    const items = iterate(list);
    return Array.isArray(items) && index.is === 'number'
      ? builtFrom([index], items.at(index.value.toNumber()) ?? UNDEFINED)
      : undefined;
  }),
  join: positional((machine, list, glue) => joinText(machine, glue.is === 'null' ? stringValue(',') : glue, list)),
  includes,
  has: positional(contains),
  indexOf,
  map: positional(mapItems),
  flatMap: positional((machine, list, callback) => flatten(machine, mapItems(machine, list, callback))),
  filter: positional(filterItems),
  forEach: positional((machine, list, callback) => {
    visit(machine, list, callback, () => undefined);
    return UNDEFINED;
  }),
  find: searching(true, (item) => item ?? UNDEFINED),
  findIndex: searching(true, (_, index) => numberValue(index)),
  some: searching(true, (item) => boolValue(item !== undefined)),
  every: searching(false, (item) => boolValue(item === undefined)),
  reduce: positional((machine, list, callback, ...initial) => {
    const items = iterate(list);
    if (!Array.isArray(items) || initial.length + items.length === 0) return undefined;
    let total = initial[0];
    for (const [index, item] of items.entries()) {
      total = total ? machine.call(callback, { positional: [total, item, numberValue(index), list] }) : item;
    }
    return builtFrom([list], total ?? UNDEFINED);
  }),
  entries: positional((machine, list) =>
    rearranged(machine, [list], (items = []) => items.map((item, index) => arrayOf([numberValue(index), item]))),
  ),
  keys: positional((machine, list) =>
    rearranged(machine, [list], (items = []) => items.map((_, index) => numberValue(index))),
  ),
  values: positional((machine, list) => joinLists(machine, [list])),
};

export const PYTHON_LIST_METHODS: Functions = {
  append: pushing,
  add: pushing,
  extend: positional(extend),
  __iadd__: positional(extend),
  __add__: positional((machine, left, right) => joinLists(machine, [left, right])),
  __mul__: positional((machine, list, times) => {
    if (times.is !== 'number') return undefined;
    machine.spend(Math.max(times.value.toNumber(), 0));
    return builtFrom(
      [times],
      joinLists(
        machine,
        Array.from({ length: times.value.toNumber() }, () => list),
      ),
    );
  }),
  insert: changing((items, [index = 0], [, item = NULL]) => void items.splice(index, 0, item), 1),
  pop: changing((items, [index = -1]) => items.splice(index, 1)[0], 1),
  sort: positional((machine, list) => replaceItems(machine, list, sortedBy(machine, list, list))),
  copy: positional((machine, list) => joinLists(machine, [list])),
  index: indexOf,
};
