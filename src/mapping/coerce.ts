import type { Schema } from '../catalog/schema.js';
import { type Builtin, call } from '../eval/call.js';
import { computedFrom } from '../eval/operators.js';
import { otherReading, whereTextMatters } from '../eval/yaml-readings.js';
import { toJson } from '../model/json.js';
import {
  boolValue,
  Decimal,
  isScalar,
  numberValue,
  type ScalarValue,
  scalarText,
  stringValue,
  type Value,
} from '../model/value.js';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

export function numberIn(value: Value): Decimal | undefined {
  if (value.is === 'number') return value.value;
  return value.is === 'string' && NUMBER.test(value.value.trim()) ? new Decimal(value.value.trim()) : undefined;
}

export function booleanIn(value: Value): boolean | undefined {
  return isScalar(value) ? BOOLEANS.get(scalarText(value).toLowerCase()) : undefined;
}

const TO_STRING: Builtin = {
  operator: 'toString',
  run: (args) => stringValue(args.filter(isScalar).map(scalarText).join('')),
};

// Keys keep their order, because some controllers compare documents as text.
const TO_DOCUMENT: Builtin = {
  operator: 'json',
  run: (args) => stringValue(args.map((arg) => JSON.stringify(toJson(arg))).join('')),
};

/** The scalar in the type that the CRD wants, or undefined if it has no such form. */
export function coerceScalar(value: ScalarValue, type: Schema['type']): Value | undefined {
  if (type === 'string' && otherReading(value) !== undefined) return whereTextMatters(value);
  if (type === 'string') return value.is === 'string' ? value : call(TO_STRING, [value]);
  if (type === 'boolean') {
    const flag = booleanIn(value);
    if (flag === undefined) return undefined;
    return value.is === 'bool' ? value : computedFrom([value], boolValue(flag));
  }
  if (type !== 'integer' && type !== 'number') return undefined;

  const number = numberIn(value);
  if (!number || (type === 'integer' && !number.isInteger())) return undefined;
  return value.is === 'number' ? value : computedFrom([value], numberValue(number));
}

/** A policy or other document as the JSON string that a CRD holds. */
export function documentText(value: Value): Value {
  return call(TO_DOCUMENT, [whereTextMatters(value)]);
}
