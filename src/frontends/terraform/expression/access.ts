import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { itemOf, shapedBy } from '../../../eval/operators.js';
import { type ListValue, listValue, type MapValue, numberValue, type Value } from '../../../model/value.js';
import { isUnsettledSet, itemsOf } from '../functions/compare.js';
import { mismatch, toNumber, toText } from '../functions/scalars.js';
import { entryOf, isLoneBlock, isOpen } from './lazy.js';
import { waitFor } from './unknowns.js';

/** A reference leads nowhere. That depends on the keys of the collections on the way, and not on what they hold. */
export class PathError extends EvaluationError {}

const GET: Builtin = {
  operator: 'get',
  needs: 'shape',
  run: ([container, key]) => {
    if (!container || !key) throw new EvaluationError('an index needs a collection and a key');
    return get(container, key);
  },
};

/** `container.name` and `container[key]`. */
export function get(container: Value, key: Value): Value {
  if (container.is === 'unknown' || key.is === 'unknown') return call(GET, [container, key]);
  if (container.is !== 'list' && container.is !== 'map') throw mismatch('an object or a list', container);
  if (container.is === 'list' && isLoneBlock(container.items) && key.is === 'string' && !/^\d+$/.test(key.value)) {
    return get(get(container, numberValue(0)), key);
  }

  const item = container.is === 'list' ? itemAt(container, key) : entryAt(container, key);
  const { refersTo } = container;
  // An unknown item keeps its own way of being resolved.
  if (!refersTo?.attribute || item.refersTo || item.is === 'unknown') return itemOf(container, key, item);
  const attribute = key.secret ? undefined : `${refersTo.attribute}.${toText(key)}`;
  return itemOf(container, key, attribute ? { ...item, refersTo: { resource: refersTo.resource, attribute } } : item);
}

function itemAt(list: ListValue, key: Value): Value {
  if (list.collection === 'set') throw new EvaluationError('the items of a set have no index');
  const item = list.items[toNumber(key).toNumber()];
  if (!item) throw new EvaluationError('the list has no item at that index');
  return item;
}

function entryAt(map: MapValue, key: Value): Value {
  const name = toText(key);
  const entry = entryOf(map, name);
  if (!entry) throw new EvaluationError(`the object has no attribute ${key.secret ? 'of that name' : `"${name}"`}`);
  return entry;
}

export function splat(source: Value, each: (item: Value) => Value): Value {
  if (source.is === 'unknown' || isUnsettledSet(source)) return whenOrdered(source, (known) => splat(known, each));

  let result: Value;
  if (source.is === 'list') {
    const items = itemsOf(source).map((item, index) => each(itemOf(source, index, item)));
    result = source.collection ? { is: 'list', collection: 'list', items } : listValue(items);
  } else {
    result = listValue(source.is === 'null' ? [] : [each(source)]);
  }
  const isOverResources = source.is === 'list' && source.items[0]?.refersTo?.attribute === '';
  if (source.from || source.secret || isOverResources) return shapedBy([source], result);
  return source.repeatedBy ? { ...result, repeatedBy: source.repeatedBy } : result;
}

/** Waits until the collection's items, and their order, are known. */
export function whenOrdered(collection: Value, use: (collection: Value) => Value): Value {
  const waiting: Builtin = {
    needs: 'shape',
    run([current = collection]) {
      return isUnsettledSet(current) || isOpen(current) ? waitFor(current) : use(current);
    },
  };
  return call(waiting, [collection]);
}
