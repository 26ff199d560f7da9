import { EvaluationError } from '../../../eval/call.js';
import { Decimal, numberValue, unknownValue, type Value } from '../../../model/value.js';
import { itemsOf } from './compare.js';
import { anything, type FunctionTable, fixed, listResult, toInteger, toSequence, variadic } from './define.js';
import { mismatch, toNumber } from './scalars.js';

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LONGEST_RANGE = 1024;

export const NUMBER_FUNCTIONS: FunctionTable = {
  abs: fixed([toNumber], (number) => numberValue(number.abs())),
  ceil: fixed([toNumber], (number) => numberValue(number.ceil())),
  floor: fixed([toNumber], (number) => numberValue(number.floor())),
  log: fixed([toNumber, toNumber], (number, base) => float(Math.log(number.toNumber()) / Math.log(base.toNumber()))),
  max: variadic([toNumber], toNumber, (first, rest) => numberValue(rest.reduce((a, b) => (b.gt(a) ? b : a), first))),
  min: variadic([toNumber], toNumber, (first, rest) => numberValue(rest.reduce((a, b) => (b.lt(a) ? b : a), first))),
  parseint: fixed([anything, toInteger], parseInteger),
  pow: fixed([toNumber, toNumber], (base, power) => float(base.toNumber() ** power.toNumber())),
  range: variadic([toNumber], toNumber, range),
  signum: fixed([toInteger], (number) => numberValue(Math.sign(number))),
  sum: fixed([toSequence], (list) => {
    const numbers = itemsOf(list).map(toNumber);
    if (numbers.length === 0) throw new EvaluationError('an empty list has no sum');
    return numberValue(numbers.reduce((sum, number) => sum.plus(number)));
  }),
};

/** Terraform, too, computes logarithms and powers in 64 bits. */
function float(result: number): Value {
  if (Number.isNaN(result)) throw new EvaluationError('the result is not a number');
  if (Math.abs(result) <= 2 ** 53) return numberValue(result);
  return unknownValue({ cause: 'unsupported', message: 'the result is too large to be exact in 64 bits' });
}

function parseInteger(value: Value, base: number): Value {
  if (value.is !== 'string') throw mismatch('a string', value);
  if (base < 2 || base > DIGITS.length) throw new EvaluationError(`the base must be from 2 to ${DIGITS.length}`);

  const unsigned = value.value.replace(/^[+-]/, '');
  const digits = Array.from(base <= 36 ? unsigned.toLowerCase() : unsigned, (digit) => DIGITS.indexOf(digit));
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) {
    throw new EvaluationError(`"${value.value}" is not a whole number in base ${base}`);
  }
  const magnitude = digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n);
  return numberValue(String(value.value.startsWith('-') ? -magnitude : magnitude));
}

function range(first: Decimal, [second, third, ...extra]: Decimal[]): Value {
  if (extra.length > 0) throw new EvaluationError('the function takes one, two or three arguments');
  const start = second ? first : new Decimal(0);
  const end = second ?? first;
  const step = third ?? new Decimal(end.lt(start) ? -1 : 1);
  if (step.isZero()) throw new EvaluationError('the step must not be zero');
  const direction = step.isNegative() ? -1 : 1;
  if (start.comparedTo(end) === direction) throw new EvaluationError('the step leads away from the end');

  const items: Value[] = [];
  for (let number = start; end.comparedTo(number) === direction; number = number.plus(step)) {
    if (items.length >= LONGEST_RANGE) throw new EvaluationError(`a range has at most ${LONGEST_RANGE} numbers`);
    items.push(numberValue(number));
  }
  return listResult(items);
}
