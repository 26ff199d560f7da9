import { jsonText } from '../../../model/json.js';
import { type ListValue, listValue, type Value } from '../../../model/value.js';
import { asSetItems, itemsOf } from './compare.js';
import { unify } from './convert.js';
import { checkCount, type FunctionTable, fixed, listResult, MOVES_ITEMS, toSequence, variadic } from './define.js';

export const SET_FUNCTIONS: FunctionTable = {
  setintersection: variadic([toSequence], toSequence, (first, others) => select(first, others, true)),
  setproduct: variadic([toSequence, toSequence], toSequence, (a, b, rest) => product([a, b, ...rest]), MOVES_ITEMS),
  setsubtract: fixed([toSequence, toSequence], (first, other) => select(first, [other], false)),
  setunion: variadic(
    [toSequence],
    toSequence,
    (first, rest) => setOf(withOneType([first, ...rest]).flat()),
    MOVES_ITEMS,
  ),
};

function setOf(items: readonly Value[]): Value {
  checkCount(items.length);
  return { is: 'list', collection: 'set', items: asSetItems(items) };
}

function withOneType(lists: readonly ListValue[]): Value[][] {
  const items = unify(lists.flatMap((list) => list.items));
  return lists.map((list) => items.splice(0, list.items.length));
}

/** The items of `first` that all the others hold, or that none of them holds. */
function select(first: ListValue, others: readonly ListValue[], held: boolean): Value {
  const [candidates = [], ...rest] = withOneType([first, ...others]);
  const members = rest.map((items) => new Set(items.map(jsonText)));
  return setOf(candidates.filter((item) => members.every((set) => set.has(jsonText(item)) === held)));
}

function product(lists: readonly ListValue[]): Value {
  const factors = lists.map((list) => unify(itemsOf(list)));
  checkCount(factors.reduce((count, factor) => count * factor.length, 1));

  let rows: Value[][] = factors.some((factor) => factor.length === 0) ? [] : [[]];
  for (const factor of factors) rows = rows.flatMap((row) => factor.map((item) => [...row, item]));
  const tuples = rows.map(listValue);
  return lists.some((list) => list.collection === 'set') ? setOf(tuples) : listResult(tuples);
}
