import { itemOf } from '../../../eval/operators.js';
import { type ListValue, listValue, type MapValue, mapValue, unknownValue, type Value } from '../../../model/value.js';

/** The child's inputs replace the parent's, one by one. Where either is unknown, so is which names are set. */
export function mergeInputs(parent: Value, child: Value, isDeep: boolean): Value {
  if (child.is === 'unknown') return child;
  if (parent.is !== 'map' || child.is !== 'map') return parent.is === 'unknown' ? parent : child;
  const entries = new Map(entriesOf(parent));
  for (const [name, value] of entriesOf(child)) {
    const inherited = entries.get(name);
    entries.set(name, isDeep && inherited ? mergeDeeply(inherited, value) : value);
  }
  return mapValue(entries);
}

/** Maps are merged at every depth, lists are joined with the parent's items first, and anything else is replaced. */
export function mergeDeeply(parent: Value, child: Value): Value {
  if (parent.is === 'map' && child.is === 'map') return mergeInputs(parent, child, true);
  if (parent.is === 'list' && child.is === 'list') return listValue([...itemsOf(parent), ...itemsOf(child)]);
  const unknown = [child, parent].find((side) => side.is === 'unknown');
  const mayMerge = [child, parent].every(({ is }) => is === 'unknown' || is === 'map' || is === 'list');
  if (unknown?.is !== 'unknown' || !mayMerge) return child;
  return { ...unknownValue(unknown.why), secret: parent.secret || child.secret };
}

/** An unknown map may have any entry. But in `merge(unknown, { a = 1 })`, the later argument settles `a`. */
export function entryIn(map: Value, name: string): Value | undefined {
  if (map.is === 'map') {
    const entry = map.entries.get(name);
    return entry && itemOf(map, name, entry);
  }
  if (map.is !== 'unknown') return undefined;
  if (map.pending?.operator !== 'merge') return { ...unknownValue(map.why), secret: map.secret };
  return map.pending.args.reduceRight<Value | undefined>((found, part) => found ?? entryIn(part, name), undefined);
}

function entriesOf(map: MapValue): [string, Value][] {
  return Array.from(map.entries, ([name, value]) => [name, itemOf(map, name, value)]);
}

function itemsOf(list: ListValue): Value[] {
  return list.items.map((item, index) => itemOf(list, index, item));
}
