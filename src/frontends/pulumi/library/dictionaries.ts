import { isKnown } from '../../../model/contents.js';
import { boolValue, NULL } from '../../../model/value.js';
import { orValue } from '../interpreter/conditions.js';
import { asUnknown, builtFrom, entriesOf, freeze, iterate, keyValue, lose, unknownKeys } from '../interpreter/data.js';
import { forEachItem, mayConstruct } from '../interpreter/loops.js';
import type { Machine } from '../interpreter/machine.js';
import { copyEntries, readEntry, writeItem } from '../interpreter/members.js';
import { contains } from '../interpreter/operators.js';
import {
  type Arguments,
  arrayOf,
  type Dict,
  type DictStore,
  dictOf,
  type Runtime,
  settled,
} from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { type Functions, type LibraryFunction, positional } from './define.js';

type Pick = (key: Runtime, value: Runtime) => Runtime;

function listing(pick: Pick): LibraryFunction {
  return positional((machine, source) => {
    const dict = settled(source);
    if (dict.is === 'array') return undefined;
    if (dict.is !== 'dict' || unknownKeys(dict)) {
      return machine.flow.oneOf(asUnknown((dict.is === 'dict' && unknownKeys(dict)) || dict), [source]);
    }
    machine.spend(dict.store.entries.size);
    const entries =
      machine.language === 'javascript' && dict.store.kind !== 'map' ? integersFirst(dict) : entriesOf(dict);
    return builtFrom([dict], arrayOf(entries.map(([key, value]) => pick(keyValue(dict, key), value))));
  });
}

/** The order in which JavaScript lists an object's keys. */
function integersFirst(dict: Dict): [string, Runtime][] {
  const rank = (key: string): number => (/^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : Number.MAX_SAFE_INTEGER);
  return entriesOf(dict).sort(([a], [b]) => rank(a) - rank(b));
}

export const keys = listing((key) => key);
export const values = listing((_, value) => value);
export const entries = listing((key, value) => arrayOf([key, value]));

/** From another dictionary, or from a list of pairs. */
export function dictFrom(machine: Machine, source: Runtime, kind?: DictStore['kind']): Dict {
  const dict = dictOf([], kind);
  if (source.is !== 'array') {
    copyEntries(machine, dict, source);
    return dict;
  }
  const pairs = iterate(source);
  for (const pair of Array.isArray(pairs) ? pairs : [pairs]) {
    const parts = iterate(pair);
    if (Array.isArray(parts)) writeItem(machine, dict, parts[0] ?? UNDEFINED, parts[1] ?? UNDEFINED);
    else lose(dict.store, parts);
    machine.spend(1);
  }
  return builtFrom([source], dict) as Dict;
}

export function update(
  machine: Machine,
  { positional: [target, ...sources], keywords, rest }: Arguments,
): Runtime | undefined {
  if (target?.is !== 'dict') return undefined;
  for (const source of [...sources, rest ?? NULL, keywords ?? NULL]) {
    copyEntries(machine, target, source.is === 'array' ? dictFrom(machine, source) : source);
  }
  return target;
}

function get(machine: Machine, dict: Runtime, index: Runtime, fallback: Runtime): Runtime {
  const key = freeze(index);
  if (dict.is !== 'dict' || !isKnown(key)) {
    return machine.flow.oneOf(asUnknown(isKnown(key) ? dict : key), [dict, fallback]);
  }
  const isPresent = contains(machine, dict, key);
  const found = readEntry(dict, key);
  if (isPresent.is === 'unknown' && found?.is === 'unknown') {
    return machine.flow.oneOf(asUnknown(found), [dict, fallback]);
  }
  // A component's missing argument reads as a null that is marked as its input.
  if (found?.is === 'null' && isPresent.is === 'bool' && isPresent.value) return found;
  return found ? orValue(found, fallback) : builtFrom([dict, key], fallback);
}

const remove = positional((machine, dict, key, fallback) => {
  if (dict.is !== 'dict') return undefined;
  const removed = get(machine, dict, key, fallback);
  writeItem(machine, dict, key, undefined);
  return removed;
});

export const PYTHON_DICT_METHODS: Functions = {
  keys,
  values,
  items: entries,
  update,
  __ior__: update,
  __or__: positional((machine, left, right) => update(machine, { positional: [dictOf(), left, right] })),
  copy: positional((machine, dict) => dictFrom(machine, dict)),
  get: positional((machine, dict, key, ...[fallback = NULL]) => get(machine, dict, key, fallback)),
  pop: remove,
  setdefault: positional((machine, dict, key, fallback) => {
    const value = get(machine, dict, key, fallback);
    writeItem(machine, dict, key, value);
    return value;
  }),
};

export const MAP_METHODS: Functions = {
  keys,
  values,
  entries,
  get: positional((machine, map, key) => get(machine, map, key, UNDEFINED)),
  has: positional(contains),
  set: positional((machine, map, key, value) => {
    writeItem(machine, map, key, value);
    return map;
  }),
  delete: positional((machine, map, key) => {
    const wasThere = contains(machine, map, key);
    writeItem(machine, map, key, undefined);
    return wasThere;
  }),
  forEach: positional((machine, map, callback) => {
    forEachItem(machine, map, callback.is === 'closure' && mayConstruct(callback.node), (entry) => {
      const pair = iterate(entry);
      machine.call(callback, Array.isArray(pair) ? { positional: pair.reverse() } : { positional: [], rest: pair });
      return undefined;
    });
    return UNDEFINED;
  }),
};

export const deleteProperty = positional((machine, object, key) => {
  writeItem(machine, object, key, undefined);
  return boolValue(true);
});
