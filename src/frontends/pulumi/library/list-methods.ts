import type { Json } from '../../../model/json.js';
import { boolValue, NULL, numberValue, stringValue } from '../../../model/value.js';
import { builtFrom, compute, iterate } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { contains, equals, type Test, truth } from '../interpreter/operators.js';
import { type ArrayObject, arrayOf, type Runtime, settled } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { type Functions, type LibraryFunction, positional } from './define.js';
import {
  append,
  extend,
  filterItems,
  flatten,
  joinLists,
  joinText,
  mapItems,
  rearranged,
  reversed,
  search,
  slice,
  sortedBy,
  visit,
} from './lists.js';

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
  const found = search(machine, list, isSought, true, (_, index) => numberValue(index));
  return builtFrom([from], found);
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

function replaceItems(machine: Machine, list: Runtime, replacement: Runtime): Runtime | undefined {
  if (list.is !== 'array' || replacement.is !== 'array') return undefined;
  machine.flow.changeItems(list.store, (items) => {
    for (const [index, item] of replacement.store.items.entries()) items[index] = item;
  });
  return list;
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
  reverse: positional((machine, list) => replaceItems(machine, list, reversed(machine, list))),
  fill: positional((machine, list, value, start) => {
    if (start.is !== 'null') return undefined;
    const filled = rearranged(machine, [list], (items = []) => items.fill(value));
    return replaceItems(machine, list, filled);
  }),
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
    const copies = Array.from({ length: times.value.toNumber() }, () => list);
    return builtFrom([times], joinLists(machine, copies));
  }),
  insert: changing((items, [index = 0], [, item = NULL]) => void items.splice(index, 0, item), 1),
  pop: changing((items, [index = -1]) => items.splice(index, 1)[0], 1),
  sort: positional((machine, list) => replaceItems(machine, list, sortedBy(machine, list, list))),
  copy: positional((machine, list) => joinLists(machine, [list])),
  index: indexOf,
};
