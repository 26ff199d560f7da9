import { EvaluationError } from '../../../eval/call.js';
import { isKnown } from '../../../model/contents.js';
import { jsonText } from '../../../model/json.js';
import { asSecret, boolValue, type ListValue, listValue, NULL, numberValue, type Value } from '../../../model/value.js';
import { isOpen } from '../expression/lazy.js';
import { isSurelyText, waitFor } from '../expression/unknowns.js';
import { charactersOf } from './characters.js';
import { compareBytes, isUnsettledSet, itemsOf, valuesEqual } from './compare.js';
import { convert, unify } from './convert.js';
import {
  anything,
  checkCount,
  type FunctionTable,
  fixed,
  listResult,
  MOVES_ITEMS,
  revealing,
  toInteger,
  toOrdered,
  toSequence,
  variadic,
} from './define.js';
import { mismatch, toBool, toText } from './scalars.js';
import { commonType, typeOf } from './type-of.js';

const STRING = { is: 'string' } as const;

export const LIST_FUNCTIONS: FunctionTable = {
  alltrue: fixed([toSequence], (list) => decideBy(false, list), MOVES_ITEMS),
  anytrue: fixed([toSequence], (list) => decideBy(true, list), MOVES_ITEMS),
  chunklist: fixed([toSequence, toInteger], chunklist, MOVES_ITEMS),
  coalesce: variadic([], anything, coalesce, { needs: 'nothing', operator: 'coalesce' }),
  coalescelist: variadic([], anything, coalescelist, { needs: 'nothing' }),
  compact: fixed([toSequence], compact, MOVES_ITEMS),
  concat: variadic([toOrdered], toOrdered, (first, rest) => concat([first, ...rest]), {
    needs: 'shape',
    operator: 'append',
  }),
  contains: fixed([toSequence, anything], contains, { needs: 'shape', operator: 'contains' }),
  distinct: fixed([toSequence], distinct, MOVES_ITEMS),
  element: fixed([toOrdered, toInteger], element, { needs: 'shape', operator: 'element' }),
  flatten: fixed([toSequence], flatten, MOVES_ITEMS),
  index: fixed([toOrdered, anything], indexOf),
  length: fixed([anything], length, { needs: 'shape', operator: 'length' }),
  matchkeys: fixed([toSequence, toSequence, toSequence], matchkeys, MOVES_ITEMS),
  one: fixed([toSequence], one, MOVES_ITEMS),
  reverse: fixed([toSequence], reverse, MOVES_ITEMS),
  slice: fixed([toOrdered, toInteger, toInteger], slice, MOVES_ITEMS),
  sort: fixed([toSequence], sort),
};

/** `alltrue` is decided by one false item and `anytrue` by one true item, whatever the unknown ones turn out to be. */
function decideBy(decisive: boolean, list: ListValue): Value {
  const answers = list.items.filter(isKnown).map((item) => item.is !== 'null' && toBool(item));
  if (answers.includes(decisive)) return revealing([list], boolValue(decisive));
  return revealing([list], isKnown(list) ? boolValue(!decisive) : waitFor(list));
}

function chunklist(list: ListValue, size: number): Value {
  if (size < 0) throw new EvaluationError('the size must not be negative');
  if (isUnsettledSet(list)) return waitFor(list);
  const items = unify(itemsOf(list));
  const chunks: Value[] = [];
  const step = size || items.length;
  for (let start = 0; start < items.length; start += step) chunks.push(listResult(items.slice(start, start + step)));
  return listResult(chunks);
}

function isBlank(value: Value): boolean {
  return value.is === 'null' || (value.is === 'string' && value.value === '');
}

function mayBeBlank(value: Value): boolean {
  return value.is === 'unknown' && !isSurelyText(value);
}

function coalesce(args: Value[]): Value {
  const [first, ...others] = unify(args).filter((arg) => !isBlank(arg));
  if (!first) throw new EvaluationError('every argument is null or an empty string');
  return mayBeBlank(first) && others.length > 0 ? waitFor(first) : first;
}

function coalescelist(args: Value[]): Value {
  const [first] = args.filter((arg) => arg.is === 'unknown' || (arg.is !== 'null' && toOrdered(arg).items.length > 0));
  if (!first) throw new EvaluationError('every argument is null or an empty list');
  return first.is === 'unknown' ? waitFor(first) : first;
}

function compact(list: ListValue): Value {
  if (isUnsettledSet(list) || list.items.some(mayBeBlank)) return waitFor(list);
  const texts = itemsOf(list).map((item) => convert(item, STRING));
  return listResult(texts.filter((item) => !isBlank(item)));
}

function concat(lists: readonly ListValue[]): Value {
  checkCount(lists.reduce((count, list) => count + list.items.length, 0));
  const items = lists.flatMap((list) => list.items);
  const staysList = lists.every((list) => list.collection) && commonType(lists.map(typeOf));
  return staysList ? listResult(unify(items)) : listValue(items);
}

function contains(list: ListValue, wanted: Value): Value {
  if (wanted.is === 'null') throw mismatch('a value to look for', wanted);
  if (list.items.some((item) => valuesEqual(item, wanted))) return revealing([list, wanted], boolValue(true));
  const compared = listValue([list, wanted]);
  return revealing([compared], isKnown(compared) || list.items.length === 0 ? boolValue(false) : waitFor(compared));
}

function distinct(list: ListValue): Value {
  if (list.items.length <= 1) return listResult(list.items);
  if (!isKnown(list)) return waitFor(list);
  const firsts = new Map<string, Value>();
  for (const item of unify(itemsOf(list))) {
    const key = jsonText(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return revealing([list], listResult([...firsts.values()]));
}

function element({ items }: ListValue, index: number): Value {
  const item = items.at(index % items.length);
  if (!item) throw new EvaluationError('the list is empty');
  return item;
}

function flatten(list: ListValue): Value {
  const items: Value[] = [];
  let undecided: Value | undefined;

  function add(value: Value, inSecret: boolean): void {
    // An unknown that might be a list would change the position of everything after it.
    if (isUnsettledSet(value) || (mayBeBlank(value) && !isUnknownText(value))) undecided ??= value;
    if (value.is === 'list') {
      for (const item of itemsOf(value)) add(item, inSecret || Boolean(value.secret));
    } else {
      checkCount(items.push(inSecret ? asSecret(value) : value));
    }
  }

  add(list, false);
  return undecided ? waitFor(undecided) : listValue(items);
}

function isUnknownText(value: Value): boolean {
  return value.is === 'unknown' && (value.pending?.operator === 'concat' || value.pending?.operator === 'join');
}

function indexOf({ items }: ListValue, wanted: Value): Value {
  const index = items.findIndex((item) => valuesEqual(item, wanted));
  if (index < 0) throw new EvaluationError('the list does not hold the value');
  return numberValue(index);
}

function length(value: Value): Value {
  if (value.is === 'string') return numberValue(charactersOf(value.value).length);
  if (value.is === 'map') return isOpen(value) ? waitFor(value) : numberValue(value.entries.size);
  if (value.is !== 'list') throw mismatch('a string or a collection', value);
  return isUnsettledSet(value) ? waitFor(value) : numberValue(itemsOf(value).length);
}

function matchkeys(values: ListValue, keys: ListValue, wanted: ListValue): Value {
  if (isUnsettledSet(values)) return waitFor(values);
  const compared = listValue([keys, wanted]);
  if (!isKnown(compared)) return waitFor(compared);

  const items = unify(itemsOf(values));
  if (items.length !== itemsOf(keys).length) throw new EvaluationError('there must be as many keys as values');
  const spelt = unify([...itemsOf(keys), ...wanted.items]).map(jsonText);
  const searched = new Set(spelt.slice(items.length));
  return revealing([compared], listResult(items.filter((_, index) => searched.has(spelt[index] ?? ''))));
}

function one(list: ListValue): Value {
  if (isUnsettledSet(list)) return waitFor(list);
  const items = itemsOf(list);
  if (items.length > 1) throw new EvaluationError('the collection must have no more than one item');
  return items[0] ?? NULL;
}

function reverse(list: ListValue): Value {
  return isUnsettledSet(list) ? waitFor(list) : sameKindAs(list, itemsOf(list).toReversed());
}

function slice(list: ListValue, start: number, end: number): Value {
  if (start < 0 || start > end || end > list.items.length) {
    throw new EvaluationError(`a list of ${list.items.length} items has no slice from ${start} to ${end}`);
  }
  return sameKindAs(list, list.items.slice(start, end));
}

function sort(list: ListValue): Value {
  const keyed = itemsOf(list).map((item) => ({ key: toText(item), item: convert(item, STRING) }));
  return listResult(keyed.sort((a, b) => compareBytes(a.key, b.key)).map(({ item }) => item));
}

function sameKindAs(original: ListValue, items: readonly Value[]): ListValue {
  return original.collection ? listResult(items) : listValue(items);
}
