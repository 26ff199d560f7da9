import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { branch } from '../../../eval/operators.js';
import { otherReading, twoReadings } from '../../../eval/yaml-readings.js';
import { contentsOf } from '../../../model/contents.js';
import { jsonText } from '../../../model/json.js';
import { boolValue, isScalar, NULL, scalarText, unknownValue, type Value } from '../../../model/value.js';
import { asText, isIdentifier, partsOf } from './text.js';

const EQUALS: Builtin = {
  operator: 'equals',
  needs: 'nothing',
  run([left = NULL, right = NULL]) {
    const unknown = contentsOf(left).unknown ?? contentsOf(right).unknown;
    if (!unknown) return areEqual(left, right);
    // A nested template often asks whether it was given an id at all.
    const differs = (isEmpty(left) && isNeverEmpty(right)) || (isEmpty(right) && isNeverEmpty(left));
    return differs ? boolValue(false) : unknownValue(unknown.why);
  },
};

const NOT: Builtin = { operator: 'not', run: ([operand = NULL]) => boolValue(!truthOf(operand)) };

const UNDECIDED_IF: Builtin = {
  operator: 'if',
  needs: 'nothing',
  run([condition = NULL, whenTrue = NULL, whenFalse = NULL]) {
    if (condition.is === 'unknown') return unknownValue(condition.why);
    return truthOf(condition) ? whenTrue : whenFalse;
  },
};

/** One operand that is `decisive` settles the result, whatever the unknown ones are. */
function connective(operator: 'and' | 'or', decisive: boolean): (operands: readonly Value[]) => Value {
  const builtin: Builtin = {
    operator,
    needs: 'nothing',
    run(operands) {
      if (operands.some((operand) => operand.is !== 'unknown' && truthOf(operand) === decisive)) {
        return boolValue(decisive);
      }
      const unknown = operands.find((operand) => operand.is === 'unknown');
      return unknown ? unknownValue(unknown.why) : boolValue(!decisive);
    },
  };
  return (operands) => call(builtin, operands);
}

export const allOf = connective('and', false);
export const anyOf = connective('or', true);

export function equals(left: Value, right: Value): Value {
  return call(EQUALS, [asText(left), asText(right)]);
}

export function not(operand: Value): Value {
  return call(NOT, [operand]);
}

export function choose(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  if (condition.is === 'unknown') return call(UNDECIDED_IF, [condition, whenTrue, whenFalse]);
  return branch(condition, truthOf(condition), whenTrue, whenFalse);
}

export function isFalse(value: Value): boolean {
  return value.is === 'bool' && !value.value;
}

export function truthOf(value: Value): boolean {
  const text = isScalar(value) ? scalarText(value) : undefined;
  if (text !== 'true' && text !== 'false') throw new EvaluationError('a condition must be true or false');
  return text === 'true';
}

/** Two unquoted `Yes` are equal however YAML is read, but one of them and a quoted `"Yes"` are not. */
function areEqual(left: Value, right: Value): Value {
  const written = (value: Value): string => (isScalar(value) ? scalarText(value) : jsonText(value));
  const [inYaml11, other] = [left, right].map((value) => otherReading(value) ?? written(value));
  // A deployed parameter that shows `true` is evidence of how the template was read.
  const showsReading = [left, right].some((value) => /^(true|false)$/.test(written(value)));
  if (showsReading || (inYaml11 === other) === (written(left) === written(right))) return boolValue(inYaml11 === other);
  return twoReadings((otherReading(left) === undefined ? right : left).at);
}

function isEmpty(value: Value): boolean {
  return value.is === 'string' && value.value === '';
}

function isNeverEmpty(value: Value): boolean {
  return partsOf(value).some((part) => isIdentifier(part) || (isScalar(part) && !isEmpty(part)));
}
