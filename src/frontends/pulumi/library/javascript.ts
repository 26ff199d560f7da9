import type { Json } from '../../../model/json.js';
import { boolValue, stringValue } from '../../../model/value.js';
import { asUnknown, builtFrom, checkSize, freeze, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { contains, interpolate, truth } from '../interpreter/operators.js';
import { arrayOf, dictOf, type Runtime } from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { type Functions, IDENTITY, NO_EFFECT, plain, positional } from './define.js';
import { deleteProperty, dictFrom, entries, keys, update, values } from './dictionaries.js';
import { parse, stringify } from './json.js';
import { joinLists, mapItems, setOf } from './lists.js';

function emptySlots(machine: Machine, length: Runtime): Runtime {
  if (length.is !== 'number') return asUnknown(length);
  const count = Math.max(length.value.trunc().toNumber(), 0);
  checkSize(count);
  machine.spend(count);
  return builtFrom([length], arrayOf(Array.from({ length: count }, () => UNDEFINED)));
}

const parseInteger = plain((text: string, radix?: number) => Number.parseInt(text, radix));

export const JAVASCRIPT_GLOBALS: Functions = {
  'JSON.stringify': stringify,
  'JSON.parse': parse,
  'Object.keys': keys,
  'Object.values': values,
  'Object.entries': entries,
  'Object.assign': update,
  'Object.freeze': IDENTITY,
  'Object.fromEntries': positional((machine, pairs) => dictFrom(machine, pairs)),
  'Object.hasOwn': positional(contains),
  'Reflect.deleteProperty': deleteProperty,
  Array(machine, { positional: items }) {
    const [length] = items;
    const isLength = items.length === 1 && (length?.is === 'number' || length?.is === 'unknown');
    return isLength ? emptySlots(machine, length) : arrayOf(items);
  },
  'Array.isArray': positional((_, value) =>
    value.is === 'unknown' ? asUnknown(value) : boolValue(value.is === 'array'),
  ),
  'Array.from': positional((machine, source, callback) => {
    const length = source.is === 'dict' && source.store.kind !== 'map' ? machine.member(source, 'length') : undefined;
    const items = length ? emptySlots(machine, length) : joinLists(machine, [source]);
    return callback.is === 'null' ? items : mapItems(machine, items, callback);
  }),
  Map: positional((machine, pairs) => dictFrom(machine, pairs, 'map')),
  Set: positional(setOf),
  RegExp: positional((_, source, flags) =>
    dictOf(Object.entries({ source, flags: flags.is === 'null' ? stringValue('') : flags }), 'regexp'),
  ),
  String: positional((machine, value) => interpolate(machine, [value])),
  'String.fromCharCode': plain((...codes: number[]) => String.fromCharCode(...codes)),
  Boolean: positional((_, value) => truth('javascript', value)),
  Number: plain((value: Json) => Number(value)),
  'Number.parseInt': parseInteger,
  parseInt: parseInteger,
  parseFloat: plain((text: string) => Number.parseFloat(text)),
  'Math.floor': plain(Math.floor),
  'Math.ceil': plain(Math.ceil),
  'Math.round': plain(Math.round),
  'Math.abs': plain(Math.abs),
  'Math.pow': plain(Math.pow),
  'Math.min': plain(Math.min),
  'Math.max': plain(Math.max),
  encodeURIComponent: plain(encodeURIComponent),
  structuredClone: positional((_, value) => thaw(freeze(value))),
  'Promise.all': IDENTITY,
  'Promise.resolve': IDENTITY,
  'console.log': NO_EFFECT,
  'console.info': NO_EFFECT,
  'console.warn': NO_EFFECT,
  'console.error': NO_EFFECT,
  'console.debug': NO_EFFECT,
};
