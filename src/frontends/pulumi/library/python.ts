import { EvaluationError } from '../../../eval/call.js';
import type { Json } from '../../../model/json.js';
import { boolValue, NULL, numberValue } from '../../../model/value.js';
import { asUnknown, builtFrom, checkSize, freeze, thaw } from '../interpreter/data.js';
import { readEntry, writeItem } from '../interpreter/members.js';
import { interpolate, sizeOf, type Test, truth } from '../interpreter/operators.js';
import { argument, arrayOf, dictOf, external, keywordArgument, type Runtime } from '../interpreter/runtime.js';
import { type Functions, type LibraryFunction, NO_EFFECT, plain, positional } from './define.js';
import { deleteProperty, dictFrom, update } from './dictionaries.js';
import { dumps, parse } from './json.js';
import { filterItems, joinLists, mapItems, rearranged, reversed, search, setOf, slice, sortedBy } from './lists.js';
import { formatValue, substitute } from './strings.js';

const BUILT_IN_TYPES = new Map([
  ['py.str', 'string'],
  ['py.bool', 'bool'],
  ['py.dict', 'dict'],
  ['py.list', 'array'],
]);

function range(first: number, second?: number, step = 1): number[] {
  const [start, stop] = second === undefined ? [0, first] : [first, second];
  const length = Math.max(Math.ceil((stop - start) / step), 0);
  checkSize(length);
  return Array.from({ length }, (_, index) => start + index * step);
}

function anyIs(sought: boolean): LibraryFunction {
  const testOf = (item: Runtime): Test => truth('python', item);
  const outcome = (item: Runtime | undefined): Runtime => boolValue((item !== undefined) === sought);
  return positional((machine, list) => search(machine, list, testOf, sought, outcome));
}

function extreme(pick: (...numbers: number[]) => number): LibraryFunction {
  return plain((...given: (number | number[])[]) => pick(...given.flat()));
}

function toInteger(value: Json, base?: number): number {
  if (base !== undefined) throw new EvaluationError('int with a base is not interpreted');
  return Math.trunc(Number(value ?? Number.NaN));
}

const toList = positional((machine, ...sources) => joinLists(machine, sources));

export const PYTHON_GLOBALS: Functions = {
  str: positional((machine, ...given) => interpolate(machine, given.slice(0, 1))),
  int: plain(toInteger),
  bool: positional((_, value) => truth('python', value)),
  len: positional((_, value) => sizeOf(value)),
  abs: plain(Math.abs),
  min: extreme(Math.min),
  max: extreme(Math.max),
  sum: plain((numbers: number[], start = 0) => numbers.reduce((total, each) => total + each, start)),
  chr: plain(String.fromCodePoint),
  ord: plain((letter: string) => letter.codePointAt(0)),
  format: plain(formatValue),
  range: plain(range),
  list: toList,
  tuple: toList,
  set: positional(setOf),
  dict: (machine, args) => update(machine, { ...args, positional: [dictOf(), ...args.positional] }),
  reversed: positional(reversed),
  any: anyIs(true),
  all: anyIs(false),
  map: positional((machine, callback, list, ...more) =>
    more.length > 0 ? undefined : mapItems(machine, list, callback),
  ),
  filter: positional((machine, callback, list) =>
    filterItems(machine, list, callback.is === 'null' ? external('py.bool') : callback),
  ),
  enumerate(machine, args) {
    const start = argument(args, 1, 'start') ?? numberValue(0);
    if (start.is !== 'number') return asUnknown(start);
    const numbered = (items: Runtime[] = []): Runtime[] =>
      items.map((item, index) => arrayOf([numberValue(start.value.plus(index)), item]));
    return rearranged(machine, [argument(args, 0) ?? NULL], numbered);
  },
  zip: positional((machine, ...sources) =>
    rearranged(machine, sources, (...lists) => {
      const length = lists.length > 0 ? Math.min(...lists.map((list) => list.length)) : 0;
      return Array.from({ length }, (_, index) => arrayOf(lists.map((list) => list[index] ?? NULL)));
    }),
  ),
  sorted(machine, args) {
    const list = joinLists(machine, args.positional.slice(0, 1));
    const key = argument(args, 1, 'key');
    const reverse = truth('python', argument(args, 2, 'reverse') ?? NULL);
    if (reverse.is === 'unknown') return undefined;
    // Reversing before and after keeps equal items in their order, as Python does.
    const turn = (items: Runtime): Runtime => (reverse.value ? reversed(machine, items) : items);
    const source = turn(list);
    return turn(sortedBy(machine, source, key ? mapItems(machine, source, key) : source));
  },
  isinstance: positional((_, value, type) => {
    const kind = type.is === 'external' ? BUILT_IN_TYPES.get(type.path) : undefined;
    // An Output is kept as its value, so a reference to one says nothing of its type.
    if (!kind || value.is === 'unknown' || freeze(value).refersTo) return asUnknown(type);
    return builtFrom([value], boolValue(value.is === kind && !(value.is === 'dict' && value.store.class)));
  }),
  getattr: positional((machine, object, name, ...[fallback]) => {
    if (name.is !== 'string') return undefined;
    const isPlainField =
      fallback &&
      object.is === 'dict' &&
      !object.store.delegate &&
      !object.store.class?.members.entries.has(name.value);
    if (!isPlainField) return object.is === 'null' ? fallback : machine.member(object, name.value);
    return object.store.entries.has(name.value) || object.store.open || object.store.lost
      ? readEntry(object, name)
      : fallback;
  }),
  setattr: positional((machine, object, name, value) => {
    writeItem(machine, object, name, value);
    return NULL;
  }),
  print: NO_EFFECT,
  'operator.getslice': positional((machine, subject, start, stop, step) =>
    step.is === 'null' ? slice(machine, subject, [start, stop]) : undefined,
  ),
  'operator.delitem': deleteProperty,
  'json.dumps': dumps,
  'json.loads': parse,
  're.sub': substitute,
  'copy.copy': positional((machine, value) =>
    value.is === 'dict' && !value.store.class ? dictFrom(machine, value) : undefined,
  ),
  'copy.deepcopy': positional((_, value) =>
    value.is === 'dict' && value.store.class ? undefined : thaw(freeze(value)),
  ),
  'typing.cast': positional((_machine, _type, value) => value),
  'dataclasses.field'(machine, args) {
    const factory = keywordArgument(args, 'default_factory');
    return factory ? machine.call(factory, { positional: [] }) : (keywordArgument(args, 'default') ?? NULL);
  },
  'textwrap.dedent': plain(dedent),
};

function dedent(text: string): string {
  const lines = text.split('\n').map((line) => (line.trim() === '' ? '' : line));
  const margin = lines
    .filter(Boolean)
    .reduce((least, line) => Math.min(least, line.length - line.trimStart().length), text.length);
  return lines.map((line) => line.slice(margin)).join('\n');
}
