import type { Alias, Scalar, YAMLError, YAMLMap } from 'yaml';
import { EvaluationError } from '../../../eval/call.js';
import {
  boolValue,
  isScalar,
  listValue,
  mapValue,
  NULL,
  numberValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { checkCount, checkDepth, requireLibrary, textResult } from './define.js';
import { parseNumber, toText } from './scalars.js';
import { parseTime, timeText } from './time.js';

const STANDARD_TAG = 'tag:yaml.org,2002:';
const NULLS = /^(|~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INFINITY = /^[+-]?\.(inf|Inf|INF)$/;
const PREFIXED_INTEGER = /^(0o[0-7]+|0x[0-9a-fA-F]+)$/;
const DECIMAL = /^[+-]?(\.\d+|\d+(\.\d*)?)([eE][+-]?\d+)?$/;
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt ])(\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;

/** Terraform's YAML is neither 1.1 nor 1.2, so the library reads the structure and the scalars are typed here. */
export function decodeYaml(text: string): Value {
  const yaml: typeof import('yaml') = requireLibrary('yaml');
  const document = yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
  const [error] = document.errors;
  if (error) return refuse(error);
  if (!document.contents) throw new EvaluationError('the string holds no YAML document');

  const anchors = new Map<string, { readonly value: Value; readonly size: number }>();
  let count = 0;

  function read(node: unknown, depth: number): Value {
    checkDepth(depth);
    checkCount(++count);
    if (yaml.isAlias(node)) return follow(node);
    if (!yaml.isCollection(node) && !yaml.isScalar(node)) return NULL;

    if (node.tag && !node.tag.startsWith(STANDARD_TAG)) {
      throw new EvaluationError(`the YAML tag ${node.tag} is not supported`);
    }

    const countBefore = count;
    let value: Value;
    if (yaml.isSeq(node)) value = listValue(node.items.map((item) => read(item, depth + 1)));
    else value = yaml.isMap(node) ? readMap(node, depth + 1) : readScalar(node);
    if (node.anchor) anchors.set(node.anchor, { value, size: count - countBefore });
    return value;
  }

  function follow({ source }: Alias): Value {
    const target = anchors.get(source);
    if (!target) throw new EvaluationError(`the YAML alias *${source} follows no complete anchor`);
    count += target.size;
    checkCount(count);
    return target.value;
  }

  function readMap({ items }: YAMLMap, depth: number): Value {
    const entries = items.flatMap((pair): [string, Value][] => {
      const key = read(pair.key, depth);
      const value = read(pair.value, depth);
      if (!isScalar(key)) throw new EvaluationError('a YAML key must be a string');
      const isMerge = yaml.isScalar(pair.key) && pair.key.type === 'PLAIN' && pair.key.source === '<<';
      if (!isMerge) return [[toText(key), value]];
      if (value.is !== 'map') throw new EvaluationError('only a mapping can be merged with <<');
      return [...value.entries];
    });
    return mapValue(entries);
  }

  return read(document.contents, 0);
}

function refuse({ code, linePos }: YAMLError): Value {
  const message = `the YAML has a fault (${code}) on its line ${linePos?.[0].line}`;
  // Terraform accepts brackets and quotes whose later lines are not indented, so try() must not see an error here.
  if (code === 'BAD_INDENT' || code === 'MISSING_CHAR') return unknownValue({ cause: 'unsupported', message });
  throw new EvaluationError(message);
}

function readScalar({ source = '', tag, type }: Scalar): Value {
  if (type === 'QUOTE_SINGLE' || type === 'QUOTE_DOUBLE') return textResult(source);
  if (!tag) return type === 'PLAIN' ? readPlain(source) : textResult(source);

  const name = tag.replace(STANDARD_TAG, '');
  if (name === 'str' || name === 'binary') return textResult(source);
  const value = readPlain(source);
  const fits = value.is === name || (value.is === 'number' && (name === 'int' || name === 'float'));
  if (fits || (name === 'timestamp' && TIMESTAMP.test(source))) return value;
  throw new EvaluationError(`the YAML tag ${tag} is not supported, or does not fit its value`);
}

function readPlain(source: string): Value {
  if (NULLS.test(source)) return NULL;
  if (TRUE.test(source) || FALSE.test(source)) return boolValue(TRUE.test(source));
  if (INFINITY.test(source)) return numberValue(source.startsWith('-') ? -Infinity : Infinity);
  if (/^\.(nan|NaN|NAN)$/.test(source)) throw new EvaluationError('NaN is not a number that Terraform has');
  if (PREFIXED_INTEGER.test(source)) return numberValue(source);
  if (DECIMAL.test(source)) return numberValue(parseNumber(source));
  return textResult(asTimestamp(source) ?? source);
}

function asTimestamp(source: string): string | undefined {
  const match = TIMESTAMP.exec(source);
  if (!match) return undefined;
  const [, year, month, day, separator = ' ', hour, minute, second, zone] = match;
  if ((separator === ' ') !== (zone === undefined)) return undefined;
  const two = (digits = '0'): string => digits.padStart(2, '0');
  const time = parseTime(`${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}${zone ?? 'Z'}`);
  return time && timeText(time);
}
