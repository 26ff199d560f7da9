import { call, EvaluationError } from '../../../eval/call.js';
import { concat } from '../../../eval/operators.js';
import { own } from '../../../model/collections.js';
import { fromJson, isJsonObject, parseJsonIfValid } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import { boolValue, Decimal, numberValue, stringValue, type Value } from '../../../model/value.js';
import { isPlainNumber } from '../../data-syntax.js';
import { textIn } from '../objects.js';
import type { Operand } from './go-format.js';
import { settingOf } from './string-transforms.js';

const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d{1,2}))?$/;
const POWERS_OF_TEN: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

export function convertTransform(config: Value | undefined, operand: Operand): Operand {
  const to = settingOf(config, 'toType').replace(/^int$/, 'int64');
  const format = textIn(config, 'format') ?? 'none';
  const { value } = operand;
  const isFloat = ['float64', 'object', 'array'].includes(to);
  if (typeOf(operand) === to) return { value, isFloat };
  const isWhole = value.is === 'number' && value.value.isInteger();
  if (isWhole && format === 'none' && ['int64', 'float64'].includes(to)) return { value, isFloat };
  const isSpelling = to === 'string' && format === 'none' && (isWhole || value.is === 'bool');
  if (isSpelling && !(value.is === 'number' && value.meaning !== undefined)) return { value: concat([value]) };

  function run([known = value]: readonly Value[]): Value {
    const result = typeOf({ ...operand, value: known }) === to ? known : converted(known, to, format);
    if (!result) throw new EvaluationError(`a ${known.is} cannot be converted as its transform asks`);
    return result;
  }
  return { value: call({ run }, [value]), isFloat };
}

function typeOf({ value, isFloat }: Operand): string | undefined {
  if (value.is === 'number') return isFloat || !value.value.isInteger() ? 'float64' : 'int64';
  return value.is === 'string' || value.is === 'bool' ? value.is : undefined;
}

function converted(value: Value, to: string, format: string): Value | undefined {
  if (value.is === 'string') return parsed(value.value, `${to} ${format}`);
  if (format !== 'none' || (value.is !== 'number' && value.is !== 'bool')) return undefined;
  const number = value.is === 'bool' ? new Decimal(Number(value.value)) : value.value;
  if (to === 'string') return stringValue(String(value.value));
  if (to === 'bool') return boolValue(number.eq(1));
  if (to === 'int64') return numberValue(number.trunc());
  return to === 'float64' ? numberValue(number) : undefined;
}

function parsed(text: string, target: string): Value | undefined {
  switch (target) {
    case 'int64 none':
      return /^[-+]?\d{1,18}$/.test(text) ? numberValue(text) : undefined;
    case 'float64 none':
      return isPlainNumber(text) ? numberValue(Number(text)) : undefined;
    case 'bool none':
      return /^([10tfTF]|[Tt]rue|TRUE|[Ff]alse|FALSE)$/.test(text) ? boolValue(/^[1t]/i.test(text)) : undefined;
    case 'float64 quantity': {
      const [, digits, binary, decimal = '', exponent = 0] = QUANTITY.exec(text) ?? [];
      if (digits === undefined) return undefined;
      const scale = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 10 ** (own(POWERS_OF_TEN, decimal) ?? +exponent);
      return numberValue(new Decimal(digits).times(scale).toSignificantDigits(15).toNumber());
    }
    case 'object json':
    case 'array json': {
      const json = nestsTooDeeply(text) ? undefined : parseJsonIfValid(text);
      const fits = target === 'array json' ? Array.isArray(json) : isJsonObject(json);
      return json && fits ? fromJson(json) : undefined;
    }
    default:
      return undefined;
  }
}

function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    if (bracket.length === 1) depth += '[{'.includes(bracket) ? 1 : -1;
    if (depth > LIMITS.syntaxDepth) return true;
  }
  return false;
}
