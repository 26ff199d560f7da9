import { call, EvaluationError } from '../../../eval/call.js';
import { checkLength, concat } from '../../../eval/operators.js';
import { whereTextMatters } from '../../../eval/yaml-readings.js';
import { compareText } from '../../../model/json.js';
import { isScalar, scalarText, stringValue, type Value } from '../../../model/value.js';

/** A value on its way through transforms. Go prints and converts a whole float otherwise than an integer. */
export interface Operand {
  readonly value: Value;
  readonly isFloat?: boolean;
}

const VERB = /%([-0]?)(\d{0,3})(?:\.(\d{1,2}))?(?:\[(\d+)\])?(.?)/gs;

/** Go's `fmt.Sprintf`. Where Go would print a complaint such as `%!s(int64=1)`, it throws an `EvaluationError`. */
export function sprintf(format: string, operands: readonly Operand[]): Value {
  const parts: Value[] = [];
  let [copiedTo, next, isReordered] = [0, 0, false];
  for (const match of format.matchAll(VERB)) {
    const [whole, flag, width, precision, index, verb = ''] = match;
    parts.push(stringValue(format.slice(copiedTo, match.index) + (verb === '%' ? '%' : '')));
    copiedTo = match.index + whole.length;
    if (verb === '%') continue;
    if (index !== undefined) [next, isReordered] = [Number(index) - 1, true];
    const operand = operands[next++];
    if (!operand) throw new EvaluationError('a format has more verbs than values');
    const value = whereTextMatters(operand.value);
    const text = (known: Value): string => padded(verbText({ ...operand, value: known }, verb, precision), flag, width);
    const isPlain = !width && precision === undefined && 'sdvt'.includes(verb);
    // A part that is the value itself lets a graph repeat the format.
    const isItself = value.is === 'unknown' || (isScalar(value) && text(value) === scalarText(value));
    parts.push(isPlain && isItself ? value : call({ run: ([known = value]) => stringValue(text(known)) }, [value]));
  }
  if (!isReordered && next < operands.length) throw new EvaluationError('a format has fewer verbs than values');
  parts.push(stringValue(format.slice(copiedTo)));
  return concat(parts.filter((part) => part.is !== 'string' || part.value !== '' || part.from || part.secret));
}

function verbText({ value, isFloat }: Operand, verb: string, precision: string | undefined): string {
  const isWhole = value.is === 'number' && value.value.isInteger() && !isFloat;
  if (precision === undefined) {
    const holdsText = value.is === 'list' && value.items.every((item) => item.is === 'string');
    const fits = { v: true, s: value.is === 'string' || holdsText, d: isWhole, t: value.is === 'bool' }[verb];
    if (fits) return goText({ value, isFloat });
    if (verb === 'q' && value.is === 'string' && /^[ -~]*$/.test(value.value)) return JSON.stringify(value.value);
  }
  if (verb === 's' && value.is === 'string') return [...value.value].slice(0, Number(precision)).join('');
  if (verb === 'f' && value.is === 'number' && !isWhole) {
    // Go rounds a tie to the even digit, and JavaScript up.
    const [digits, float] = [Number(precision ?? 6), value.value.toNumber()];
    if (!/\.\d*50*$/.test(float.toFixed(digits + 1)) && Math.abs(float) < 1e21) return float.toFixed(digits);
  }
  throw new EvaluationError(`a format has a verb that does not fit a ${value.is}, or is not supported`);
}

function padded(text: string, flag: string | undefined, width: string | undefined): string {
  const missing = Math.max(Number(width) - [...text].length, 0);
  if (flag === '-') return text + ' '.repeat(missing);
  return flag === '0' ? text.replace(/^-?/, `$&${'0'.repeat(missing)}`) : ' '.repeat(missing) + text;
}

/** A known value as `%v` prints it. */
export function goText({ value, isFloat }: Operand): string {
  const inner = (child: Value): string => goText({ value: child, isFloat });
  switch (value.is) {
    case 'list':
      return limited(`[${value.items.map(inner).join(' ')}]`);
    case 'map': {
      const entries = [...value.entries].sort(([a], [b]) => compareText(a, b));
      return limited(`map[${entries.map(([key, child]) => `${key}:${inner(child)}`).join(' ')}]`);
    }
    case 'number': {
      const size = value.value.abs();
      const hasExponent = (isFloat || !size.isInteger()) && !size.isZero() && (size.gte(1e6) || size.lt(1e-4));
      return hasExponent
        ? value.value.toExponential().replace(/e(?<sign>[-+])(?<digit>\d)$/, 'e$<sign>0$<digit>')
        : value.value.toString();
    }
    case 'string':
    case 'bool':
      return String(value.value);
    default:
      return '<nil>';
  }
}

function limited(text: string): string {
  checkLength(text.length);
  return text;
}
