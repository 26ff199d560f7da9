import { EvaluationError } from '../../../eval/call.js';
import { addTo } from '../../../model/collections.js';
import { isKnown } from '../../../model/contents.js';
import {
  type ListValue,
  listValue,
  type MapValue,
  mapValue,
  NULL,
  stringValue,
  type Value,
} from '../../../model/value.js';
import { entryOf, isOpen } from '../expression/lazy.js';
import { waitFor } from '../expression/unknowns.js';
import { sortedEntries } from './compare.js';
import { convert } from './convert.js';
import {
  anything,
  checkCount,
  type FunctionTable,
  fixed,
  listResult,
  MOVES_ITEMS,
  revealing,
  textsResult,
  toMapping,
  toOrdered,
  toSequence,
  toTexts,
  variadic,
} from './define.js';
import { toText } from './scalars.js';
import { ANY, mayBeSameType, type TerraformType, typeOf } from './type-of.js';

export const MAP_FUNCTIONS: FunctionTable = {
  keys: fixed([toMapping], (map) => listOf(map, ([key]) => stringValue(key)), MOVES_ITEMS),
  lookup: variadic([anything, anything], anything, lookup, { needs: 'nothing', operator: 'lookup' }),
  merge: variadic([], anything, merge, { needs: 'shape', operator: 'merge' }),
  transpose: fixed([toMapping], transpose),
  values: fixed([toMapping], (map) => listOf(map, ([, child]) => child), MOVES_ITEMS),
  zipmap: fixed([toSequence, toOrdered], zipmap, MOVES_ITEMS),
};

function listOf(map: MapValue, pick: (entry: [string, Value]) => Value): Value {
  if (isOpen(map)) return waitFor(map);
  const items = sortedEntries(map).map(pick);
  return map.collection ? listResult(items) : listValue(items);
}

function lookup(container: Value, key: Value, [fallback, ...extra]: Value[]): Value {
  if (extra.length > 0) throw new EvaluationError('the function takes two or three arguments');
  if (container.is === 'unknown') return waitFor(container);
  if (key.is === 'unknown') return waitFor(key);

  const map = toMapping(container);
  const typedFallback = fallback && convert(fallback, itemType(map));
  const found = entryOf(map, toText(key)) ?? typedFallback;
  if (!found) throw new EvaluationError(`the map has no key "${toText(key)}"`);
  return found;
}

/** All the items of a map have one type, so the first speaks for them. An object's may differ. */
function itemType(map: MapValue): TerraformType {
  const [first = NULL] = map.entries.values();
  return map.collection ? typeOf(first) : ANY;
}

function merge(args: Value[]): Value {
  const maps = args.filter((arg) => arg.is !== 'null').map(toMapping);
  const merged = mapValue(maps.flatMap((map) => [...map.entries]));
  checkCount(merged.entries.size);
  const [type = ANY, ...others] = maps.map(itemType).filter(({ is }) => is !== 'any');
  const allMaps = maps.length > 0 && maps.every((map) => map.collection);
  const staysMap = allMaps && others.every((other) => mayBeSameType(type, other));
  return staysMap ? { ...merged, collection: 'map' } : merged;
}

function transpose(map: MapValue): Value {
  const keysByText = new Map<string, string[]>();
  for (const [key, list] of sortedEntries(map)) {
    for (const text of toTexts(list)) addTo(keysByText, text, key);
  }
  return { ...mapValue(Array.from(keysByText, ([text, keys]) => [text, textsResult(keys)])), collection: 'map' };
}

function zipmap(keys: ListValue, values: ListValue): Value {
  if (!isKnown(keys)) return waitFor(keys);
  const names = toTexts(keys);
  if (names.length !== values.items.length) throw new EvaluationError('there must be as many keys as values');
  const map = mapValue(names.map((name, index) => [name, values.items[index] ?? NULL]));
  return revealing([keys], values.collection ? { ...map, collection: 'map' } : map);
}
