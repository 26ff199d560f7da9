import { call, EvaluationError } from '../../../eval/call.js';
import { branch, itemOf } from '../../../eval/operators.js';
import { compilePattern } from '../../../eval/pattern.js';
import {
  boolValue,
  type Decimal,
  NULL,
  numberValue,
  type Operator,
  stringValue,
  type Value,
} from '../../../model/value.js';
import { fieldIn, itemsIn, textIn } from '../objects.js';
import { convertTransform } from './convert.js';
import type { Operand } from './go-format.js';
import { settingOf, stringTransform } from './string-transforms.js';

/** A patch's transforms, in order. Throws an `EvaluationError` where Crossplane would fail. */
export function transformed(transforms: readonly Value[], input: Operand, isFunction: boolean): Value {
  return transforms.reduce((operand, one) => transform(one, operand, isFunction), input).value;
}

function transform(definition: Value, operand: Operand, isFunction: boolean): Operand {
  const type = settingOf(definition, 'type');
  const config = fieldIn(definition, type);
  switch (type) {
    case 'string':
      return { value: stringTransform(config, operand, isFunction) };
    case 'convert':
      return convertTransform(config, operand);
    case 'math':
      return math(config, operand);
    // Go reads every number in their results as a float.
    case 'map':
      return { value: onceKnown(operand.value, (key) => mapped(config, key)), isFloat: true };
    case 'match':
      return { value: onceKnown(operand.value, (key) => matched(config, key)), isFloat: true };
    default:
      throw new EvaluationError('a transform has an unknown type');
  }
}

/** `compute` marks its result itself, but cannot wait for an unknown. */
function onceKnown(value: Value, compute: (known: Value) => Value): Value {
  return value.is === 'unknown' ? call({ run: ([known = value]) => compute(known) }, [value]) : compute(value);
}

function textOf(value: Value): string {
  if (value.is !== 'string') throw new EvaluationError(`a map or match transform was given a ${value.is}`);
  return value.value;
}

function mapped(pairs: Value | undefined, key: Value): Value {
  const item = pairs?.is === 'map' ? pairs.entries.get(textOf(key)) : undefined;
  if (!pairs || !item) throw new EvaluationError('a map transform lacks the key');
  return itemOf(pairs, key, item);
}

function matched(config: Value | undefined, input: Value): Value {
  const text = textOf(input);
  const fallback = textIn(config, 'fallbackTo') === 'Input' ? input : (fieldIn(config, 'fallbackValue') ?? NULL);
  return itemsIn(config, 'patterns').reduceRight((otherwise, pattern) => {
    const isLiteral = (textIn(pattern, 'type') ?? 'literal') === 'literal';
    const wanted = settingOf(pattern, isLiteral ? 'literal' : 'regexp');
    const matches = isLiteral ? text === wanted : compilePattern(wanted).matcher(text).find();
    const test = { operator: isLiteral ? ('equals' as const) : undefined, run: () => boolValue(matches) };
    return branch(call(test, [input, stringValue(wanted)]), matches, fieldIn(pattern, 'result') ?? NULL, otherwise);
  }, fallback);
}

function math(config: Value | undefined, operand: Operand): Operand {
  const type = textIn(config, 'type') ?? 'Multiply';
  const setting = fieldIn(
    config,
    type.replace(/^./, (first) => first.toLowerCase()),
  );
  if (setting?.is !== 'number' || !['Multiply', 'ClampMin', 'ClampMax'].includes(type)) {
    throw new EvaluationError('a math transform lacks its number');
  }
  function apply(operator: Operator, value: Value, compute: (number: Decimal) => Value): Value {
    if (value.is !== 'number') throw new EvaluationError(`a math transform was given a ${value.is}`);
    return call({ operator, run: () => compute(value.value) }, [value, setting as Value]);
  }

  const { value: input } = operand;
  const isFloat = operand.isFloat || (input.is === 'number' && !input.value.isInteger());
  if (type === 'Multiply') {
    const times = (number: Decimal): Value =>
      numberValue(isFloat ? number.toNumber() * setting.value.toNumber() : number.times(setting.value));
    return { value: onceKnown(input, (known) => apply('multiply', known, times)), isFloat };
  }
  const isBeyond = (number: Decimal): boolean => number.trunc().cmp(setting.value) === (type === 'ClampMin' ? -1 : 1);
  const value = onceKnown(input, (known) => {
    const beyond = apply(type === 'ClampMin' ? 'less' : 'greater', known, (number) => boolValue(isBeyond(number)));
    return branch(beyond, beyond.is === 'bool' && beyond.value, setting, known);
  });
  return { value, isFloat: isFloat && !(input.is === 'number' && isBeyond(input.value)) };
}
