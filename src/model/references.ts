import { contentsOf } from './contents.js';
import { childrenOf, type Value } from './value.js';

/** The ids of the resources that these values were computed from. */
export function referencesIn(values: Iterable<Value>): Set<string> {
  const found = new Set<string>();
  const seen = new Set<Value>();
  const queue = [...values];
  for (let value = queue.pop(); value; value = queue.pop()) {
    if (seen.has(value) || !contentsOf(value).derived) continue;
    seen.add(value);
    if (value.refersTo) found.add(value.refersTo.resource);
    else for (const part of partsOf(value)) queue.push(part);
  }
  return found;
}

function partsOf(value: Value): Iterable<Value> {
  const { from } = value;
  if (value.is === 'list' || value.is === 'map') return childrenOf(value);
  if (from?.op === 'input') return [from.given];
  // A lookup's result keeps its own reference, and the collection's other items have nothing to do with it.
  return from?.op === 'call' && from.operator !== 'get' ? from.args : [];
}
