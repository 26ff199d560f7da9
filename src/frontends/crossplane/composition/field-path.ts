import { EvaluationError } from '../../../eval/call.js';
import { itemOf } from '../../../eval/operators.js';
import { remembered } from '../../../model/collections.js';
import { LIMITS } from '../../../model/limits.js';
import { childrenOf, listValue, NULL, type Value } from '../../../model/value.js';
import { partOf } from '../objects.js';

export type FieldPath = readonly (string | number)[];

/** A patched object has passed a limit. Its whole composite is refused. */
export class TooLarge extends Error {}

const STEP = /(?:^|(?<!^)\.)([^.[\]]+)|\[([^[\]]+)\]/y;
/** Crossplane's own limit. */
const LARGEST_INDEX = 1024;

/** `spec.rules[0].name` or `metadata.annotations[a.io/b]`. Throws an `EvaluationError`, as do the others. */
export function parseFieldPath(text: string | undefined): FieldPath {
  if (!text) throw new EvaluationError('a field path is missing');
  const steps: (string | number)[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length; ) {
    const [, name, bracketed = ''] = STEP.exec(text) ?? [];
    if (name === undefined && bracketed === '') throw new EvaluationError('a field path is malformed');
    const step = name ?? bracketed;
    if (steps.push(/^\d+$/.test(step) ? Number(step) : step.replace(/^['"]+|['"]+$/g, '')) > LIMITS.syntaxDepth) {
      throw new EvaluationError(`a field path is longer than the limit of ${LIMITS.syntaxDepth}`);
    }
  }
  return steps;
}

/** What is absent is null, and still says which input it would have come from. */
export function readField(object: Value, path: FieldPath): Value {
  let value = object;
  for (const step of path) {
    if (value.is === 'unknown') return partOf(value);
    if (value.is !== 'null' && value.is !== (typeof step === 'number' ? 'list' : 'map')) {
      throw new EvaluationError(`a field path leads into a ${value.is}`);
    }
    value = itemOf(value, step, childAt(value, step) ?? NULL);
  }
  return value;
}

/** The object with `change` made at the path, where `*` stands for each item that is there. */
export function changeField(object: Value, path: FieldPath, change: (old: Value) => Value): Value {
  const changed = changedAt(object, path, change);
  const { size, depth } = extentOf(changed);
  if (size > LIMITS.stringLength || depth > LIMITS.syntaxDepth) {
    throw new TooLarge();
  }
  return changed;
}

function changedAt(value: Value, [step, ...rest]: FieldPath, change: (old: Value) => Value): Value {
  if (step === undefined) return change(value);
  if (value.is === 'unknown') return value;
  if (step === '*') {
    const keys = value.is === 'map' ? [...value.entries.keys()] : [...childrenOf(value)].map((_, index) => index);
    if (keys.length === 0) throw new EvaluationError('a wildcard matches nothing');
    return keys.reduce<Value>((current, key) => changedAt(current, [key, ...rest], change), value);
  }
  const child = changedAt(readField(value, [step]), rest, change);
  // The container is no longer the input that it may have been, though its other items still are parts of that.
  const { at, secret } = value;
  if (typeof step === 'string') {
    const entries = new Map(value.is === 'map' ? value.entries : []);
    if (value.from) for (const [key, one] of entries) entries.set(key, itemOf(value, key, one));
    return { is: 'map', entries: entries.set(step, child), at, secret };
  }
  if (step > LARGEST_INDEX) throw new EvaluationError(`an index is larger than ${LARGEST_INDEX}`);
  const items = [...childrenOf(value)].map((item, index) => itemOf(value, index, item));
  while (items.length <= step) items.push(NULL);
  return { ...listValue(items.with(step, child)), at, secret };
}

function childAt(value: Value, step: string | number): Value | undefined {
  if (value.is === 'list') return value.items[Number(step)];
  return value.is === 'map' ? value.entries.get(String(step)) : undefined;
}

interface Extent {
  /** Its nodes and characters. */
  readonly size: number;
  readonly depth: number;
}

const extentOfChildren = remembered((children: { values(): Iterable<Value> }): Extent => {
  let [size, depth] = [1, 0];
  for (const child of children.values()) {
    const extent = extentOf(child);
    size += extent.size;
    depth = Math.max(depth, extent.depth + 1);
  }
  return { size, depth };
});

function extentOf(value: Value): Extent {
  if (value.is === 'list' || value.is === 'map')
    return extentOfChildren(value.is === 'list' ? value.items : value.entries);
  return { size: 16 + (value.is === 'string' ? value.value.length : 0), depth: 0 };
}
