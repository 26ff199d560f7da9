import { itemOf } from '../eval/operators.js';
import { addTo } from '../model/collections.js';
import { isKnown } from '../model/contents.js';
import { jsonText } from '../model/json.js';
import { listValue, mapValue, type Value } from '../model/value.js';
import { headOf } from './rules.js';

/** Two writes to one field: lists join, maps merge, and different scalars make the field unknown. */
export function combine(first: Value | undefined, second: Value | undefined, field: string): Value | undefined {
  return first && second ? combineAll([first, second], field) : (first ?? second);
}

export function combineAll(values: readonly Value[], field: string): Value | undefined {
  const [first] = values;
  if (values.length <= 1) return first;

  const unknown = values.find((value) => value.is === 'unknown');
  if (unknown) return { is: 'unknown', why: unknown.why, secret: unknown.secret };
  if (values.every((value) => value.is === 'list')) return listValue(distinct(values.flatMap(itemsOf)));
  if (values.every((value) => value.is === 'map')) return mapValue(combineMembers(values.map(entriesOf), field));
  if (new Set(values.map(jsonText)).size === 1) return values.find((value) => value.secret) ?? first;

  const at = values.findLast((value) => value.at)?.at;
  return { is: 'unknown', why: { cause: 'error', message: `the source gives ${field} two different values`, at } };
}

/** The members of several maps, with the writes to each key combined. `parent` is the path of those maps. */
export function combineMembers(maps: readonly Iterable<[string, Value]>[], parent = ''): Map<string, Value> {
  const writes = new Map<string, Value[]>();
  for (const members of maps) {
    for (const [key, child] of members) addTo(writes, key, child);
  }
  const merged = new Map<string, Value>();
  for (const [key, values] of writes) {
    const value = combineAll(values, parent === '' ? key : `${parent}.${key}`);
    if (value) merged.set(key, value);
  }
  return merged;
}

/** A list's items, with the marks that they inherit from it. */
export function itemsOf(value: Value | undefined): Value[] {
  return value?.is === 'list' ? value.items.map((item, index) => itemOf(value, index, item)) : [];
}

/** A map's entries, with the marks that they inherit from it. */
export function entriesOf(value: Value | undefined): [string, Value][] {
  return value?.is === 'map' ? [...value.entries].map(([key, child]) => [key, itemOf(value, key, child)]) : [];
}

/** The value at a dotted path. An unknown on the way stands for everything below it. */
export function valueAt(value: Value | undefined, path: string): Value | undefined {
  let current = value;
  for (const key of path.split('.')) {
    if (current?.is === 'unknown') return { is: 'unknown', why: current.why, secret: current.secret };
    let child: Value | undefined;
    if (current?.is === 'map') child = current.entries.get(key);
    if (current?.is === 'list') child = current.items[Number(key)];
    current = current && child && itemOf(current, current.is === 'list' ? Number(key) : key, child);
  }
  return current;
}

/** A copy of `value` with `child` at a dotted path of fields. */
export function withValueAt(value: Value | undefined, path: string, child: Value): Value {
  const [key = '', ...rest] = path.split('.');
  const entries = new Map(entriesOf(value));
  entries.set(key, rest.length === 0 ? child : withValueAt(entries.get(key), rest.join('.'), child));
  return mapValue(entries);
}

/** A copy of `value` without what is at a dotted path, in every item of the lists on the way. */
export function withoutPath(value: Value, path: string): Value {
  if (value.is === 'list') return { ...value, items: value.items.map((item) => withoutPath(item, path)) };
  const head = headOf(path);
  const child = value.is === 'map' ? value.entries.get(head) : undefined;
  if (value.is !== 'map' || !child) return value;

  const entries = new Map(value.entries);
  if (head === path) entries.delete(head);
  else entries.set(head, withoutPath(child, path.slice(head.length + 1)));
  return { ...value, entries };
}

function distinct(items: readonly Value[]): Value[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    if (!isKnown(item)) return true;
    const text = jsonText(item);
    const isNew = !seen.has(text);
    seen.add(text);
    return isNew;
  });
}
