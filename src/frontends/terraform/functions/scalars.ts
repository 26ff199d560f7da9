import { EvaluationError } from '../../../eval/call.js';
import { LIMITS } from '../../../model/limits.js';
import { Decimal, isScalar, scalarText, type Value } from '../../../model/value.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;

export function toText(value: Value): string {
  if (!isScalar(value)) throw mismatch('a string', value);
  return scalarText(value);
}

export function toNumber(value: Value): Decimal {
  if (value.is === 'number') return value.value;
  if (value.is !== 'string') throw mismatch('a number', value);
  return parseNumber(value.value);
}

export function parseNumber(text: string): Decimal {
  if (!DECIMAL.test(text)) throw new EvaluationError('a number is required, but the string does not hold one');
  const number = new Decimal(text);
  // Numbers are printed in full, so an exponent is as costly as that many characters.
  if (!number.isFinite() || Math.abs(number.e) > LIMITS.stringLength) {
    throw new EvaluationError(`the number has more digits than the limit of ${LIMITS.stringLength}`);
  }
  return number;
}

export function toBool(value: Value): boolean {
  if (value.is === 'bool') return value.value;
  if (value.is !== 'string') throw mismatch('a bool', value);
  if (value.value === 'true' || value.value === '1') return true;
  if (value.value === 'false' || value.value === '0') return false;
  throw new EvaluationError('a bool is required, but the string is neither "true" nor "false"');
}

/** Names the kind of value and never the value, which may be a secret. */
export function mismatch(wanted: string, found: Value): EvaluationError {
  return new EvaluationError(`${wanted} is required, but the value is ${describe(found)}`);
}

function describe(value: Value): string {
  if (value.is === 'null' || value.is === 'unknown') return value.is;
  if (value.is === 'list') return `a ${value.collection ?? 'tuple'}`;
  if (value.is === 'map') return value.collection ? 'a map' : 'an object';
  return `a ${value.is}`;
}
