import { isKnown } from '../../../model/contents.js';
import { compareText } from '../../../model/json.js';
import { asSecret, type ListValue, type MapValue, type Value } from '../../../model/value.js';

const SURROGATE = /[\ud800-\udfff]/;
const orderedSets = new WeakMap<readonly Value[], readonly Value[]>();

/** Terraform's `==`: nothing is converted, so a list never equals a tuple. An unknown equals nothing. */
export function valuesEqual(a: Value, b: Value): boolean {
  switch (a.is) {
    case 'unknown':
      return false;
    case 'null':
      return b.is === 'null';
    case 'number':
      return b.is === 'number' && a.value.equals(b.value);
    case 'list':
      return b.is === 'list' && a.collection === b.collection && itemsEqual(itemsOf(a), itemsOf(b));
    case 'map':
      return b.is === 'map' && a.collection === b.collection && entriesEqual(a.entries, b.entries);
    default:
      return b.is === a.is && a.value === b.value;
  }
}

/** The order of UTF-8 bytes, which differs from JavaScript's beyond the basic plane. */
export function compareBytes(a: string, b: string): number {
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return compareText(a, b);
}

export function sortedEntries({ entries }: MapValue): [string, Value][] {
  return [...entries].sort(([a], [b]) => compareBytes(a, b));
}

/** The items in the order that Terraform visits them. A set needs this again once its unknowns are filled in. */
export function itemsOf({ items, collection }: ListValue): readonly Value[] {
  return collection === 'set' ? asSetItems(items) : items;
}

/** An unknown item may turn out to sort anywhere, or to equal another one. */
export function isUnsettledSet(value: Value): boolean {
  return value.is === 'list' && value.collection === 'set' && value.items.length > 1 && !isKnown(value);
}

export function asSetItems(items: readonly Value[]): readonly Value[] {
  const earlier = orderedSets.get(items);
  if (earlier) return earlier;

  const sorted = items.map((item) => ({ item, key: item.is === 'string' ? item.value : sortKey(item) }));
  sorted.sort((a, b) => {
    if (a.item.is === 'number' && b.item.is === 'number') return a.item.value.comparedTo(b.item.value);
    return rank(a.item) - rank(b.item) || compareBytes(a.key, b.key);
  });

  const distinct: Value[] = [];
  for (const { item } of sorted) {
    const last = distinct.at(-1);
    if (!last || !valuesEqual(last, item)) distinct.push(item);
    else if (item.secret) distinct[distinct.length - 1] = asSecret(last);
  }
  orderedSets.set(items, distinct).set(distinct, distinct);
  return distinct;
}

function rank(value: Value): number {
  if (value.is === 'null') return 2;
  return value.is === 'unknown' ? 1 : 0;
}

/** Terraform orders a set of anything but strings and numbers by this spelling of its items. */
function sortKey(value: Value): string {
  switch (value.is) {
    case 'unknown':
      return '?';
    case 'null':
      return '~';
    case 'bool':
      return value.value ? 'T' : 'F';
    case 'number':
      return value.value.toString();
    case 'string':
      return JSON.stringify(value.value);
    case 'list': {
      const items = itemsOf(value).map((item) => `${sortKey(item)};`);
      return value.collection ? `[${items.join('')}]` : `<${items.join('')}>`;
    }
    case 'map': {
      const entries = sortedEntries(value);
      if (!value.collection) return `<${entries.map(([, child]) => `${sortKey(child)};`).join('')}>`;
      return `{${entries.map(([key, child]) => `${JSON.stringify(key)}:${sortKey(child)};`).join('')}}`;
    }
  }
}

function itemsEqual(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && a.every((item, index) => equalsPresent(item, b[index]));
}

function entriesEqual(a: MapValue['entries'], b: MapValue['entries']): boolean {
  return a.size === b.size && [...a].every(([key, child]) => equalsPresent(child, b.get(key)));
}

function equalsPresent(a: Value, b: Value | undefined): boolean {
  return b !== undefined && valuesEqual(a, b);
}
