import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { withLearntOf } from '../../../eval/learnt.js';
import { computedFrom, concat } from '../../../eval/operators.js';
import { whereTextMatters } from '../../../eval/yaml-readings.js';
import { LIMITS } from '../../../model/limits.js';
import { isScalar, listValue, scalarText, stringValue, type Value } from '../../../model/value.js';

const TO_STRING: Builtin = { operator: 'toString', run: ([value]) => stringValue(textOf(value)) };

const SPLIT: Builtin = {
  run([delimiter, source]) {
    const pieces = textOf(source).split(textOf(delimiter), LIMITS.collectionItems + 1);
    if (pieces.length > LIMITS.collectionItems) {
      throw new EvaluationError(`the list is longer than the limit of ${LIMITS.collectionItems} items`);
    }
    return listValue(pieces.map(stringValue));
  },
};

const JOIN: Builtin = {
  operator: 'join',
  run([delimiter, list]) {
    if (!delimiter || list?.is !== 'list') throw new EvaluationError('Fn::Join needs a list');
    return stringValue(textOf(concat(interleave(delimiter, list.items))));
  },
};

export function textOf(value: Value | undefined): string {
  if (value && isScalar(value)) return scalarText(value);
  throw new EvaluationError(`text was expected, not ${value && value.is !== 'null' ? `a ${value.is}` : 'nothing'}`);
}

/** CloudFormation hands scalars around as strings. */
export function asText(value: Value): Value {
  if (value.is !== 'number' && value.is !== 'bool') return value;
  return { ...call(TO_STRING, [whereTextMatters(value)]), at: value.at };
}

/** A lone part stays what it is, so that `!Sub ${Queue.Arn}` is still a reference. */
export function joinParts(parts: readonly Value[]): Value {
  const filled = parts.filter((part) => part.is !== 'string' || part.value !== '' || part.from || part.secret);
  const [only, second] = filled;
  return only && !second && (isScalar(only) || only.is === 'unknown')
    ? asText(only)
    : concat(filled.map(whereTextMatters));
}

export function join(delimiter: Value, list: Value): Value {
  const isWrittenOut = list.is === 'list' && !list.from && !list.secret;
  return isWrittenOut ? joinParts(interleave(delimiter, list.items)) : call(JOIN, [delimiter, whereTextMatters(list)]);
}

/** Stacks pass lists as comma-separated text. Ids that were joined that way come apart again as references. */
export function split(delimiter: Value, source: Value): Value {
  const parts = source.is === 'unknown' && !source.secret ? partsOf(source) : [];
  const isByComma = delimiter.is === 'string' && delimiter.value === ',';
  if (!isByComma || parts.length === 0 || !parts.every((part) => isScalar(part) || isIdentifier(part))) {
    return call(SPLIT, [delimiter, whereTextMatters(source)]);
  }

  const items: Value[][] = [[]];
  for (const part of parts) {
    const [first = part, ...rest] = isScalar(part)
      ? scalarText(part)
          .split(',')
          .map((piece) => withLearntOf([part], stringValue(piece)))
      : [part];
    items.at(-1)?.push(first);
    for (const piece of rest) items.push([piece]);
  }
  return computedFrom([source], listValue(items.map(joinParts)));
}

/** The pieces of a partly known string, in order. */
export function partsOf(value: Value, parts: Value[] = []): Value[] {
  if (parts.length > LIMITS.collectionItems) {
    throw new EvaluationError(`the string has more parts than the limit of ${LIMITS.collectionItems}`);
  }
  const { operator, args = [] } = (value.is === 'unknown' && value.pending) || {};
  const [delimiter, list] = args;
  if (operator === 'concat') {
    for (const part of args) partsOf(part, parts);
  } else if (operator === 'join' && delimiter && list?.is === 'list') {
    for (const part of interleave(delimiter, list.items)) partsOf(part, parts);
  } else {
    parts.push(value);
  }
  return parts;
}

/** An id or ARN of another resource: it is never empty, and is one item of a list. */
export function isIdentifier({ refersTo }: Value): boolean {
  return refersTo !== undefined && /^Ref$|(Id|Arn)$/.test(refersTo.attribute);
}

function interleave(delimiter: Value, items: readonly Value[]): Value[] {
  return items.flatMap((item, index) => (index === 0 ? [item] : [delimiter, item]));
}
