import { EvaluationError } from '../../../eval/call.js';
import { checkLength, concat } from '../../../eval/operators.js';
import { Decimal, isScalar, NULL, scalarText, stringValue, type Value } from '../../../model/value.js';
import { charactersOf } from './characters.js';
import { itemsOf } from './compare.js';
import {
  anything,
  type FunctionTable,
  keepingReference,
  textResult,
  textsResult,
  toBigInteger,
  variadic,
} from './define.js';
import { encodeJsonText } from './json.js';
import { toBool, toNumber, toText } from './scalars.js';

const VERB = /%%|%([-+ #0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]?)/g;
const RADIXES = new Map(Object.entries({ d: 10, b: 2, o: 8, x: 16, X: 16 }));
const RADIX_PREFIXES = new Map(Object.entries({ b: '0b', o: '0', x: '0x', X: '0X' }));

interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

export const FORMAT_FUNCTIONS: FunctionTable = {
  format: keepingReference(
    variadic([toText], anything, (spec, args) => textResult(format(spec, args)), { rewrite: asConcatenation }),
    ([spec, only]) => (spec?.is === 'string' && spec.value === '%s' && !spec.from ? only : undefined),
  ),
  formatlist: variadic([toText], anything, formatlist),
};

/** A format whose only verb is `%s`, and only in its constant parts, is a string template by another name. */
function asConcatenation([spec, ...args]: readonly Value[]): Value | undefined {
  if (spec?.is !== 'string' || spec.secret) return undefined;
  if (!args.every((arg) => isScalar(arg) || arg.is === 'unknown')) return undefined;

  const unused = [...args];
  const parts: Value[] = [];
  for (const piece of spec.from?.op === 'call' && spec.from.operator === 'concat' ? spec.from.args : [spec]) {
    if (!isScalar(piece)) return undefined;
    const isConstant = !piece.from && !piece.refersTo;
    const [first = '', ...others] = isConstant ? scalarText(piece).split('%s') : [scalarText(piece)];
    if (others.length > unused.length || [first, ...others].some((text) => text.includes('%'))) return undefined;
    parts.push(isConstant ? stringValue(first) : piece);
    parts.push(...others.flatMap((text) => [...unused.splice(0, 1), stringValue(text)]));
  }
  if (unused.length > 0) return undefined;
  return concat(parts.filter((part) => part.is !== 'string' || part.value || part.from || part.secret));
}

function formatlist(spec: string, args: Value[]): Value {
  const lengths = new Set(args.flatMap((arg) => (arg.is === 'list' ? [itemsOf(arg).length] : [])));
  if (lengths.size > 1) throw new EvaluationError('the lists must all have the same length');
  const [length = 1] = lengths;
  const row = (index: number): Value[] => args.map((arg) => (arg.is === 'list' ? (itemsOf(arg)[index] ?? NULL) : arg));
  return textsResult(Array.from({ length }, (_, index) => format(spec, row(index))));
}

function format(spec: string, args: readonly Value[]): string {
  let position = 0;
  let used = 0;
  let length = 0;

  function fill(whole: string, flags: string, width = '0', precision?: string, index?: string, letter = ''): string {
    if (whole === '%%') return '%';
    position = index ? Number(index) : position + 1;
    used = Math.max(used, position);
    const arg = args[position - 1];
    if (!arg) throw new EvaluationError(`there is no argument for ${whole}`);

    const verb = {
      letter,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
    };
    checkLength(verb.width + (verb.precision ?? 0));
    const formatted = formatValue(verb, arg);
    length += formatted.length;
    checkLength(length);
    return formatted;
  }

  const text = spec.replace(VERB, fill);
  if (used < args.length) throw new EvaluationError(`the format uses only ${used} of its ${args.length} arguments`);
  return text;
}

function formatValue(verb: Verb, value: Value): string {
  const radix = RADIXES.get(verb.letter);
  if (radix) return formatInteger(verb, toBigInteger(value), radix);
  switch (verb.letter) {
    case 'v':
      return pad(verb, verb.flags.includes('#') ? encodeJsonText(value) : plainText(value));
    case 't':
      return String(toBool(value));
    case 's':
      return pad(verb, truncated(verb, value));
    case 'q':
      return pad(verb, encodeJsonText(stringValue(truncated(verb, value))));
    case 'e':
    case 'E':
    case 'f':
    case 'g':
    case 'G':
      return formatFloat(verb, toNumber(value));
    default:
      throw new EvaluationError(`%${verb.letter} is not a format verb`);
  }
}

function plainText(value: Value): string {
  if (value.is === 'string') return value.value;
  return value.is === 'number' ? generalForm(value.value, undefined) : encodeJsonText(value);
}

function truncated({ precision }: Verb, value: Value): string {
  const text = toText(value);
  return precision ? charactersOf(text).slice(0, precision).join('') : text;
}

function pad({ flags, width }: Verb, text: string): string {
  const missing = width && Math.max(0, width - charactersOf(text).length);
  const padding = (flags.includes('0') ? '0' : ' ').repeat(missing);
  return flags.includes('-') ? text + padding : padding + text;
}

function formatInteger(verb: Verb, integer: bigint, radix: number): string {
  const digits = (integer < 0n ? -integer : integer).toString(radix).padStart(verb.precision ?? 0, '0');
  const prefix = verb.flags.includes('#') ? (RADIX_PREFIXES.get(verb.letter) ?? '') : '';
  const flags = verb.precision === undefined ? verb.flags : verb.flags.replaceAll('0', '');
  return padNumber({ ...verb, flags }, signOf(verb, integer < 0n) + prefix, digits);
}

function formatFloat(verb: Verb, number: Decimal): string {
  return padNumber(verb, signOf(verb, number.lessThan(0)), floatDigits(verb, number.abs()));
}

function floatDigits({ letter, precision }: Verb, magnitude: Decimal): string {
  if (letter === 'f') return magnitude.toFixed(precision ?? 6, Decimal.ROUND_HALF_EVEN);
  return letter.toLowerCase() === 'e' ? exponentForm(magnitude, precision ?? 6) : generalForm(magnitude, precision);
}

function exponentForm(number: Decimal, decimals: number): string {
  return number.toExponential(decimals, Decimal.ROUND_HALF_EVEN).replace(/(?<=e[+-])\d$/, '0$&');
}

/** Go's `%g`: an exponent only for large and small numbers. */
function generalForm(number: Decimal, precision: number | undefined): string {
  const digits = precision === undefined ? undefined : Math.max(precision, 1);
  const rounded = digits ? number.toSignificantDigits(digits, Decimal.ROUND_HALF_EVEN) : number;
  const needsExponent = rounded.e < -4 || rounded.e >= (digits ?? 6);
  return needsExponent ? exponentForm(rounded, rounded.precision() - 1) : rounded.toString();
}

function signOf({ flags }: Verb, negative: boolean): string {
  if (negative) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function padNumber({ letter, flags, width }: Verb, sign: string, magnitude: string): string {
  const digits = letter === letter.toUpperCase() ? magnitude.toUpperCase() : magnitude;
  if (flags.includes('-')) return (sign + digits).padEnd(width);
  return flags.includes('0') ? sign + digits.padStart(width - sign.length, '0') : (sign + digits).padStart(width);
}
