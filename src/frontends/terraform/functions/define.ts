import { createRequire } from 'node:module';
import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { checkLength } from '../../../eval/operators.js';
import { contentsOf } from '../../../model/contents.js';
import { LIMITS } from '../../../model/limits.js';
import {
  asSecret,
  type ListValue,
  type MapValue,
  type Reason,
  type StringValue,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { itemsOf } from './compare.js';
import { mismatch, toNumber, toText } from './scalars.js';

export type FunctionTable = Readonly<Record<string, Builtin>>;

/** Checks one argument and converts it to what the function works with. */
type Parameter<T> = (argument: Value) => T;
type ParametersFor<Args extends readonly unknown[]> = { readonly [Index in keyof Args]: Parameter<Args[Index]> };
type Options = Omit<Builtin, 'run'>;

/** For functions that move items around without looking inside them. */
export const MOVES_ITEMS: Options = { needs: 'shape' };

/** Functions run synchronously, so a library that few of them need is required at its first use. */
export const requireLibrary = createRequire(import.meta.url);

export function fixed<Args extends readonly unknown[]>(
  parameters: ParametersFor<Args>,
  body: (...args: Args) => Value,
  options: Options = {},
): Builtin {
  return {
    ...options,
    run(args) {
      if (args.length !== parameters.length) throw wrongCount(`${parameters.length}`, args);
      return body(...readArguments(parameters, args));
    },
  };
}

/** The body gets the arguments beyond the fixed ones as one array, after those. */
export function variadic<Args extends readonly unknown[], Rest>(
  parameters: ParametersFor<Args>,
  rest: Parameter<Rest>,
  body: (...args: [...Args, Rest[]]) => Value,
  options: Options = {},
): Builtin {
  return {
    ...options,
    run(args) {
      if (args.length < parameters.length) throw wrongCount(`at least ${parameters.length}`, args);
      return body(...readArguments(parameters, args), args.slice(parameters.length).map(rest));
    },
  };
}

export function onText(body: (text: string) => string, options?: Options): Builtin {
  return fixed([toText], (text) => textResult(body(text)), options);
}

/**
 * For a function that returns one of its arguments as text, unchanged, as in `join("", aws_vpc.main[*].id)`.
 * An id, ARN or name is text already, so the result still refers to it.
 */
export function keepingReference(builtin: Builtin, returned: (args: readonly Value[]) => Value | undefined): Builtin {
  return {
    ...builtin,
    rewrite(args) {
      const refersTo = returned(args)?.refersTo;
      if (!refersTo || !/(^|[._])(id|arn|name)$/.test(refersTo.attribute)) return builtin.rewrite?.(args);
      return { ...call(builtin, args), refersTo };
    },
  };
}

export function neverKnown(why: Reason): Builtin {
  return { needs: 'nothing', run: () => unknownValue(why) };
}

function readArguments<Args extends readonly unknown[]>(parameters: ParametersFor<Args>, args: readonly Value[]): Args {
  const read: readonly unknown[] = args.slice(0, parameters.length).map((arg, index) => parameters[index]?.(arg));
  return read as Args;
}

function wrongCount(expected: string, args: readonly Value[]): EvaluationError {
  return new EvaluationError(`the function takes ${expected} argument(s), but was given ${args.length}`);
}

export function anything(value: Value): Value {
  return value;
}

export function toInteger(value: Value): number {
  const number = toNumber(value);
  if (!number.isInteger() || number.abs().greaterThan(2 ** 63)) {
    throw new EvaluationError(`a whole number is required, but the value is ${number.toSignificantDigits(20)}`);
  }
  return number.toNumber();
}

export function toBigInteger(value: Value): bigint {
  const number = toNumber(value);
  if (!number.isInteger()) throw new EvaluationError(`a whole number is required, but the value is ${number}`);
  return BigInt(number.toFixed());
}

/** A list, tuple or set. */
export function toSequence(value: Value): ListValue {
  if (value.is !== 'list') throw mismatch('a list', value);
  return value;
}

/** A list or tuple. */
export function toOrdered(value: Value): ListValue {
  if (value.is !== 'list' || value.collection === 'set') throw mismatch('a list or tuple', value);
  return value;
}

export function toTexts(value: Value): string[] {
  return itemsOf(toSequence(value)).map(toText);
}

export function toMapping(value: Value): MapValue {
  if (value.is !== 'map') throw mismatch('a map', value);
  return value;
}

/** Terraform holds every string in composed form. */
export function textResult(text: string): StringValue {
  checkLength(text.length);
  return stringValue(text.normalize('NFC'));
}

export function listResult(items: readonly Value[]): ListValue {
  checkCount(items.length);
  return { is: 'list', collection: 'list', items };
}

export function textsResult(texts: readonly string[]): ListValue {
  return listResult(texts.map(textResult));
}

export function joinTexts(texts: readonly string[], separator: string): string {
  checkLength(texts.reduce((sum, text) => sum + text.length + separator.length, -separator.length));
  return texts.join(separator);
}

export function checkCount(count: number): void {
  if (count > LIMITS.collectionItems) {
    throw new EvaluationError(`the result has more than the limit of ${LIMITS.collectionItems} items`);
  }
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.syntaxDepth) {
    throw new EvaluationError(`the document is nested deeper than the limit of ${LIMITS.syntaxDepth}`);
  }
}

/** For a result that depends on what is inside the items, and so gives away any secret among them. */
export function revealing(inspected: readonly Value[], result: Value): Value {
  return inspected.some((value) => contentsOf(value).secret) ? asSecret(result) : result;
}
