import { call, EvaluationError } from '../../../eval/call.js';
import { concat } from '../../../eval/operators.js';
import { isKnown } from '../../../model/contents.js';
import { fromJson, type Json, jsonText } from '../../../model/json.js';
import {
  type BoolValue,
  boolValue,
  numberValue,
  type Operator,
  stringValue,
  type UnknownValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { type Language, UNDEFINED } from '../syntax.js';
import { asUnknown, builtFrom, compute, freeze, isMarked, type PlainFunction, unknownKeys } from './data.js';
import type { Machine } from './machine.js';
import { isContainer, isUndefined, isValue, type Runtime, settled } from './runtime.js';

export type Test = BoolValue | UnknownValue;

/** Attributes that no deployed resource has empty. */
const NEVER_EMPTY = /^(id|arn|name|url|bucket|key_id)$/;

/** A text that is not known yet keeps all its parts. */
const STEPS_PER_PENDING_PART = 20;

const ARITHMETIC = new Map<string, [PlainFunction, Operator?]>([
  ['+', [(a: number, b: number) => a + b, 'add']],
  ['-', [(a: number, b: number) => a - b, 'subtract']],
  ['*', [(a: number, b: number) => a * b, 'multiply']],
  ['/', [(a: number, b: number) => a / b]],
  ['//', [(a: number, b: number) => Math.floor(a / b)]],
  ['%', [(a: number, b: number) => a % b]],
  ['**', [(a: number, b: number) => a ** b]],
  ['<', [(a: number, b: number) => a < b, 'less']],
  ['>', [(a: number, b: number) => a > b, 'greater']],
  ['<=', [(a: number, b: number) => a <= b]],
  ['>=', [(a: number, b: number) => a >= b]],
  ['negate', [(a: number) => 0 - a]],
  ['toNumber', [(a: Json) => Number(a)]],
]);

/** Python spells these as methods of strings, lists and dictionaries. */
const PYTHON_OVERLOADS = new Map([
  ['+', '__add__'],
  ['+=', '__iadd__'],
  ['*', '__mul__'],
  ['%', '__mod__'],
  ['|', '__or__'],
  ['|=', '__ior__'],
]);

const TYPE_NAMES = new Map([
  ['bool', 'boolean'],
  ['string', 'string'],
  ['number', 'number'],
  ['closure', 'function'],
  ['class', 'function'],
  ['native', 'function'],
]);

export function operate(machine: Machine, operator: string, operands: readonly Runtime[]): Runtime {
  const [left = UNDEFINED, right = UNDEFINED] = operands.map(settled);
  const isPython = machine.language === 'python';
  switch (operator) {
    case ',':
      return right;
    case 'not':
      return not(truth(machine.language, left));
    case 'typeof':
      return typeName(left);
    case '==':
    case '===':
    case 'is':
      return equals(machine.language, operator, left, right);
    case '!=':
    case '!==':
      return not(equals(machine.language, operator.replace('!', '='), left, right));
    case 'in':
      return contains(machine, right, left);
  }

  const overload = isPython && left.is !== 'unknown' ? PYTHON_OVERLOADS.get(operator) : undefined;
  const method = overload && machine.library.method(machine, left, overload);
  if (method) return machine.call(method, { positional: [right] });

  const plain = operator.replace(/(?<![<>])=$/, '');
  if (plain === '+' && (isText(left) || isText(right))) return interpolate(machine, [left, right]);
  if (isPython && plain === '%') return compute((a: number, b: number) => ((a % b) + b) % b, [left, right]);
  const [run, name] = ARITHMETIC.get(plain) ?? [];
  if (!run || isContainer(left) || isContainer(right)) {
    return machine.unfollowed(`the operator ${operator} here`, false);
  }

  const result = compute(run, operands, name);
  const isFloat = isPython && (plain === '/' || operands.some((each) => each.is === 'number' && each.spelling));
  return isFloat && result.is === 'number' && result.value.isInteger()
    ? { ...result, spelling: `${result.value}.0` }
    : result;
}

/** Whether a condition holds, with its derivation. */
export function truth(language: Language, runtime: Runtime): Test {
  const subject = settled(runtime);
  if (subject.is === 'bool') return subject;
  if (subject.is === 'external') return asUnknown(subject);
  if (isContainer(subject) && language === 'python' && !(subject.is === 'dict' && subject.store.class)) {
    const size = sizeOf(subject);
    return size.is === 'number'
      ? (compute((count: number, zero: number) => count > zero, [size, numberValue(0)], 'greater') as Test)
      : asUnknown(size);
  }
  if (!isValue(subject) || isNeverEmpty(subject)) return builtFrom([subject], boolValue(true)) as Test;
  const holds = (value: Json): boolean =>
    language === 'python' && typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : Boolean(value);
  return compute(holds, [subject]) as Test;
}

export function not(test: Test): Test {
  return compute((holds: boolean) => !holds, [test], 'not') as Test;
}

export function isNullish(runtime: Runtime): Test {
  if (runtime.is === 'external') return asUnknown(runtime);
  if (!isValue(runtime) || isNeverEmpty(runtime)) return boolValue(false);
  return compute((value: Json | undefined) => (value ?? null) === null, [runtime, UNDEFINED], 'equals') as Test;
}

export function sizeOf(runtime: Runtime): Value {
  const subject = settled(runtime);
  if (!isContainer(subject)) {
    return compute((value: string | Json[]) => value.length ?? Object.keys(value).length, [subject], 'length') as Value;
  }
  const unknown = subject.is === 'dict' && unknownKeys(subject);
  const size = numberValue(subject.is === 'array' ? subject.store.items.length : subject.store.entries.size);
  if (unknown || !isMarked(subject)) return unknown || size;
  return call({ operator: 'length', needs: 'shape', run: () => size }, [freeze(subject)]);
}

/** The parts of a template, each printed as the language prints it. */
export function interpolate(machine: Machine, parts: readonly Runtime[]): Value {
  const texts = parts
    .map((part) => printed(machine, part))
    .filter((part) => part.is !== 'string' || part.value !== '' || isMarked(part));
  const [only] = texts;
  if (only && texts.length === 1 && (only.is === 'string' || only.refersTo) && only.is !== 'number') return only;
  const result = concat(texts);
  machine.spend(result.is === 'string' ? result.value.length >> 6 : texts.length * STEPS_PER_PENDING_PART);
  return result;
}

function printed(machine: Machine, part: Runtime): Value {
  const value = freeze(part);
  const isPython = machine.language === 'python';
  if (part.is === 'host' || value.is === 'map' || (value.is === 'list' && isPython)) {
    return machine.unfollowed('printing an object', false);
  }
  if (value.is === 'list') return compute((items: Json[]) => items.join(), [value]) as Value;
  if (value.is === 'null') return compute((none?: null) => (isPython ? 'None' : String(none)), [value]) as Value;
  if (value.is === 'bool' && isPython) return compute((holds: boolean) => (holds ? 'True' : 'False'), [value]) as Value;
  return value;
}

export function equals(language: Language, operator: string, left: Runtime, right: Runtime): Test {
  const isStrict = operator === '===';
  if (left.is === 'null' || right.is === 'null') {
    const other = left.is === 'null' ? right : left;
    if (other.is !== 'null') return isNullish(other);
    const isSame = !isStrict || isUndefined(left) === isUndefined(right);
    return compute(() => isSame, [left, right], isSame ? 'equals' : undefined) as Test;
  }
  const isUndecided = [left, right].some((side) => side.is === 'unknown' || side.is === 'external');
  if (isUndecided || (isValue(left) && isValue(right))) {
    const isLoose = language === 'javascript' && !isStrict;
    // biome-ignore lint/suspicious/noDoubleEquals: this is the program's own operator
    const same = (a: Json, b: Json): boolean => (isLoose ? a == b : a === b || isSameData(a, b));
    return compute(same, [left, right], 'equals') as Test;
  }
  if (identityOf(left) === identityOf(right)) return boolValue(true);
  const comparesContent = language === 'python' && operator === '==' && isContainer(left) && isContainer(right);
  return comparesContent ? (compute(isSameData, [left, right], 'equals') as Test) : boolValue(false);
}

function isSameData(a: Json, b: Json): boolean {
  return Boolean(a && b) && jsonText(fromJson(a)) === jsonText(fromJson(b));
}

export function contains(machine: Machine, collection: Runtime, item: Runtime): Test {
  const subject = settled(collection);
  if (subject.is === 'dict') {
    const key = freeze(item);
    if (key.is === 'unknown') return asUnknown(key);
    const unknown = unknownKeys(subject);
    if (unknown) return unknown;
    return builtFrom([subject, key], boolValue(subject.store.entries.has(keyText(key)))) as Test;
  }
  if (subject.is === 'array') machine.spend(subject.store.items.length >> 2);
  if (subject.is === 'array' && !isKnown(freeze(subject))) {
    const isThere = subject.store.items.some((each) => identityOf(each) === identityOf(item));
    if (isThere) return boolValue(true);
  }
  const includes = (within: string | Json[], sought: string): boolean =>
    within.includes(sought) || (Array.isArray(within) && within.some((each) => isSameData(each, sought)));
  return compute(includes, [subject, item], subject.is === 'array' ? 'contains' : undefined) as Test;
}

export function keyText(key: Value): string {
  if (key.is === 'unknown' || !isKnown(key)) throw new EvaluationError('a key is not known');
  return key.is === 'string' ? key.value : jsonText(key);
}

function identityOf(runtime: Runtime): object {
  if (runtime.is === 'host') return runtime.identity;
  return isContainer(runtime) ? runtime.store : runtime;
}

function typeName(subject: Runtime): Runtime {
  if (subject.is === 'unknown' || subject.is === 'external') return asUnknown(subject);
  const name = isUndefined(subject) ? 'undefined' : (TYPE_NAMES.get(subject.is) ?? 'object');
  return builtFrom([subject], stringValue(name));
}

function isText(runtime: Runtime): boolean {
  return runtime.is === 'string' || (runtime.is === 'unknown' && runtime.pending?.operator === 'concat');
}

function isNeverEmpty(value: Value): boolean {
  if (value.is !== 'unknown') return false;
  if (value.refersTo) return NEVER_EMPTY.test(value.refersTo.attribute);
  return value.pending?.operator === 'concat' && value.pending.args.some((part) => part.is === 'string' && part.value);
}

/** The test of a statement. Following a secret one would show it in what is assigned, and in what is not. */
export function branchTest(language: Language, runtime: Runtime): Test {
  const test = truth(language, runtime);
  if (test.is === 'unknown' || !test.secret) return test;
  return { ...unknownValue({ cause: 'secret', message: 'it depends on a secret' }), secret: true };
}
