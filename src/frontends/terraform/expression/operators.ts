import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { branch } from '../../../eval/operators.js';
import { contentsOf } from '../../../model/contents.js';
import {
  asSecret,
  boolValue,
  type Decimal,
  isScalar,
  listValue,
  NULL,
  numberValue,
  type Operator,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { isUnsettledSet, valuesEqual } from '../functions/compare.js';
import { unify } from '../functions/convert.js';
import { toBool, toNumber } from '../functions/scalars.js';
import type { BinaryOperator } from '../syntax/tree.js';
import { attempt } from './scope.js';
import { isSurelyText } from './unknowns.js';

const NOT: Builtin = { operator: 'not', run: ([operand = NULL]) => boolValue(!toBool(operand)) };
const LESS = onNumbers('less', (a, b) => boolValue(a.lessThan(b)));
const GREATER = onNumbers('greater', (a, b) => boolValue(a.greaterThan(b)));
const SUBTRACT = onNumbers('subtract', (a, b) => numberValue(a.minus(b)));

const EQUALS: Builtin = {
  operator: 'equals',
  needs: 'nothing',
  run([a = NULL, b = NULL]) {
    if (surelyDiffer(a, b) || surelyDiffer(b, a)) return boolValue(false);
    const { unknown, secret } = contentsOf(listValue([a, b]));
    const result = unknown ? unknownValue(unknown.why) : boolValue(valuesEqual(a, b));
    return secret ? asSecret(result) : result;
  },
};

const IF: Builtin = {
  operator: 'if',
  needs: 'nothing',
  run([condition = NULL, whenTrue = NULL, whenFalse = NULL]) {
    return condition.is === 'unknown' ? unknownValue(condition.why) : conditional(condition, whenTrue, whenFalse);
  },
};

type Binary = (left: Value, right: Value) => Value;

export const BINARY: Readonly<Record<BinaryOperator, Binary>> = {
  '||': applying(logical('or', true)),
  '&&': applying(logical('and', false)),
  '==': applying(EQUALS),
  '!=': (left, right) => not(call(EQUALS, [left, right])),
  '<': applying(LESS),
  '>': applying(GREATER),
  '<=': (left, right) => not(call(GREATER, [left, right])),
  '>=': (left, right) => not(call(LESS, [left, right])),
  '+': applying(onNumbers('add', (a, b) => numberValue(a.plus(b)))),
  '-': applying(SUBTRACT),
  '*': applying(onNumbers('multiply', (a, b) => numberValue(a.times(b)))),
  '/': applying(onNumbers('opaque', divide)),
  '%': applying(onNumbers('opaque', (a, b) => numberValue(b.isZero() ? a : a.modulo(b)))),
};

export function not(operand: Value): Value {
  return call(NOT, [operand]);
}

export function negate(operand: Value): Value {
  return call(SUBTRACT, [numberValue(0), operand]);
}

export function conditional(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  if (condition.is === 'unknown') return call(IF, [condition, whenTrue, whenFalse]);
  const [first = whenTrue, second = whenFalse] = unifyArms(whenTrue, whenFalse);
  return branch(condition, toBool(condition), first, second);
}

function unifyArms(a: Value, b: Value): readonly Value[] {
  const isTyped = (arm: Value): boolean => arm.is !== 'null' && arm.is !== 'unknown';
  if (!isTyped(a) || !isTyped(b) || (isScalar(a) && a.is === b.is)) return [a, b];
  if (a.refersTo?.attribute === '' || b.refersTo?.attribute === '') return [a, b];
  // Without provider schemas our types are rougher than Terraform's, so a mismatch is not held against the source.
  const unified = attempt(() => listValue(unify([a, b])));
  return unified instanceof EvaluationError || unified.is !== 'list' ? [a, b] : unified.items;
}

function applying(builtin: Builtin): Binary {
  return (left, right) => call(builtin, [left, right]);
}

function onNumbers(operator: Operator, compute: (a: Decimal, b: Decimal) => Value): Builtin {
  return { operator, run: ([a = NULL, b = NULL]) => compute(toNumber(a), toNumber(b)) };
}

function divide(a: Decimal, b: Decimal): Value {
  if (a.isZero() && b.isZero()) throw new EvaluationError('zero cannot be divided by zero');
  return numberValue(a.dividedBy(b));
}

/** One operand that equals `decisive` settles the result, whatever the other is. */
function logical(operator: Operator, decisive: boolean): Builtin {
  return {
    operator,
    needs: 'nothing',
    run(operands) {
      // Terraform lets a null settle `&&` as false does, and refuses it only where it settles nothing.
      const isTrue = (operand: Value): boolean => operand.is !== 'null' && toBool(operand);
      if (operands.some((operand) => operand.is !== 'unknown' && isTrue(operand) === decisive)) {
        return boolValue(decisive);
      }
      const blocker = operands.find((operand) => operand.is === 'unknown');
      return blocker ? unknownValue(blocker.why) : boolValue(operands.map(toBool).every(Boolean));
    },
  };
}

/** What can be told from the top level alone. */
function surelyDiffer(a: Value, b: Value): boolean {
  if (a.is === 'unknown') return isSurelyText(a) && (b.is === 'null' || (b.is === 'string' && b.value === ''));
  if (b.is === 'unknown') return false;
  if (a.is !== 'list' || b.is !== 'list') return a.is !== b.is;
  return a.items.length !== b.items.length && !isUnsettledSet(a) && !isUnsettledSet(b);
}
