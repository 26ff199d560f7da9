import { contentsOf } from '../model/contents.js';
import { jsonText } from '../model/json.js';
import { LIMITS } from '../model/limits.js';
import { asSecret, isScalar, type Loop, numberValue, scalarText, stringValue, type Value } from '../model/value.js';
import { type Builtin, call, EvaluationError } from './call.js';
import { withLearntOf } from './learnt.js';

const CONCAT: Builtin = {
  operator: 'concat',
  run(parts) {
    let text = '';
    for (const part of parts) {
      if (!isScalar(part)) throw new EvaluationError(`a ${part.is} cannot be part of a string`);
      text += scalarText(part);
      checkLength(text.length);
    }
    return stringValue(text);
  },
};

const JSON_TEXT: Builtin = {
  operator: 'json',
  run: (args) => stringValue(args.map(jsonText).join('')),
};

/** Refuses to make a string that is longer than the limit. */
export function checkLength(length: number): number {
  if (length <= LIMITS.stringLength) return length;
  throw new EvaluationError(`the string is longer than the limit of ${LIMITS.stringLength} characters`);
}

export function concat(parts: readonly Value[]): Value {
  return call(CONCAT, parts);
}

export function encodeJson(value: Value): Value {
  return call(JSON_TEXT, [value]);
}

/** An item taken out of a list or map: it inherits the container's secrecy, and is derived if the container is. */
export function itemOf(container: Value, key: Value | string | number, item: Value): Value {
  const keyIsMarked = typeof key === 'object' && Boolean(key.from || key.secret);
  if (!container.from && !container.secret && !keyIsMarked) return item;

  const keyValue = asValue(key);
  const result: Value =
    container.from || keyValue.from
      ? { ...item, from: { op: 'call', operator: 'get', args: [container, keyValue] } }
      : item;
  return container.secret || keyValue.secret ? asSecret(result) : result;
}

/**
 * The outcome of a conditional whose condition is known. The evaluator may pass an unknown for the branch that was
 * not taken, if it would rather not evaluate it.
 */
export function branch(condition: Value, taken: boolean, whenTrue: Value, whenFalse: Value): Value {
  const chosen = taken ? whenTrue : whenFalse;
  const result: Value = condition.from
    ? { ...chosen, from: { op: 'call', operator: 'if', args: [condition, whenTrue, whenFalse] } }
    : chosen;
  return condition.secret ? asSecret(result) : result;
}

/** Marks a result that was computed from `reads` in a way that no operator describes, such as a loop. */
export function computedFrom(reads: readonly Value[], result: Value): Value {
  return markedBy('opaque', reads, result);
}

/** The same, where only the keys or length of the collections among `reads` count, and not what they hold. */
export function shapedBy(reads: readonly Value[], result: Value): Value {
  return markedBy('shaped', reads, result);
}

function markedBy(operator: 'opaque' | 'shaped', reads: readonly Value[], result: Value): Value {
  const derived = reads.some((read) => contentsOf(read).derived);
  const spread = withLearntOf(
    reads.filter((read) => read.learntFrom),
    result,
  );
  const marked: Value = derived ? { ...spread, from: { op: 'call', operator, args: reads } } : spread;
  return reads.some((read) => read.secret) ? asSecret(marked) : marked;
}

/** A value as it is seen inside the unit that takes it as an input. */
export function asInput(unit: string, name: string, given: Value): Value {
  return { ...given, from: { op: 'input', unit, name, given } };
}

/** The index, key or item of the loop that repeats a resource. */
export function asLoopVariable(value: Value): Value {
  return { ...value, from: { op: 'each' } };
}

/** The same, where the loop is known. An item comes with its key. */
export function inLoop(loop: Loop | undefined, value: Value, key?: Value): Value {
  return { ...value, from: { op: 'each', loop, key } };
}

/** A value that every module of a deployment is given without asking. */
export function asContext(name: 'region' | 'account' | 'tags', value: Value): Value {
  return { ...value, from: { op: 'context', name } };
}

function asValue(key: Value | string | number): Value {
  if (typeof key === 'object') return key;
  return typeof key === 'string' ? stringValue(key) : numberValue(key);
}
