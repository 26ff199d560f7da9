import { createHash } from 'node:crypto';
import { call, EvaluationError } from '../../../eval/call.js';
import { checkLength, concat, encodeJson } from '../../../eval/operators.js';
import { compilePattern } from '../../../eval/pattern.js';
import { whereTextMatters } from '../../../eval/yaml-readings.js';
import { own } from '../../../model/collections.js';
import { isKnown } from '../../../model/contents.js';
import { goJson, jsonText, toJson } from '../../../model/json.js';
import { type Operator, stringValue, type Value } from '../../../model/value.js';
import { textIn } from '../objects.js';
import { goText, type Operand, sprintf } from './go-format.js';

export function settingOf(config: Value | undefined, ...keys: readonly string[]): string {
  const text = textIn(config, ...keys);
  if (text === undefined) throw new EvaluationError(`a transform lacks its ${keys.join('.')}`);
  return text;
}

/** `isFunction` tells function-patch-and-transform from Crossplane's own code, which joins differently. */
export function stringTransform(config: Value | undefined, given: Operand, isFunction: boolean): Value {
  const operand = { ...given, value: whereTextMatters(given.value) };
  const type = textIn(config, 'type') ?? 'Format';
  switch (type) {
    case 'Format':
      return sprintf(settingOf(config, 'fmt'), [operand]);
    case 'Convert':
      return converted(settingOf(config, 'convert'), operand);
    case 'TrimPrefix':
    case 'TrimSuffix': {
      const trim = settingOf(config, 'trim');
      return onText(operand, (text) => {
        if (type === 'TrimPrefix') return text.startsWith(trim) ? text.slice(trim.length) : text;
        return text.endsWith(trim) ? text.slice(0, text.length - trim.length) : text;
      });
    }
    case 'Regexp':
      return onText(operand, (text) => {
        const pattern = compilePattern(settingOf(config, 'regexp', 'match'));
        const [matcher, group] = [pattern.matcher(text), Number(textIn(config, 'regexp', 'group') ?? 0)];
        const hasGroup = Number.isInteger(group) && group >= 0 && group <= pattern.groupCount();
        if (!matcher.find() || !hasGroup) throw new EvaluationError('a regexp has no such match');
        return matcher.group(group) ?? '';
      });
    case 'Replace': {
      const [search, replacement] = [
        settingOf(config, 'replace', 'search'),
        textIn(config, 'replace', 'replace') ?? '',
      ];
      if (search === '') throw new EvaluationError('a transform lacks its replace.search');
      return onText(operand, (text) => joined(text.split(search), replacement));
    }
    case 'Join':
      return join(settingOf(config, 'join', 'separator'), operand, isFunction);
    default:
      throw new EvaluationError('a string transform has an unknown type');
  }
}

function onText(operand: Operand, change: (text: string) => string, operator?: Operator): Value {
  const run = ([value = operand.value]: readonly Value[]): Value => stringValue(change(goText({ ...operand, value })));
  return call({ operator: operand.value.is === 'string' ? operator : undefined, run }, [operand.value]);
}

function joined(texts: readonly string[], separator: string): string {
  checkLength(texts.reduce((length, text) => length + text.length + separator.length, 0));
  return texts.join(separator);
}

function join(separator: string, { value, isFloat }: Operand, isFunction: boolean): Value {
  // The function ends every item with the separator, and then takes off a single byte.
  const tail = isFunction ? Buffer.from(separator).subarray(0, -1).toString() : '';
  function run([, list]: readonly Value[]): Value {
    if (list?.is !== 'list') throw new EvaluationError('only a list can be joined');
    const texts = list.items.map((item) => goText({ value: item, isFloat }));
    return stringValue(joined(texts, separator) + (texts.length > 0 ? tail : ''));
  }
  return call({ operator: tail === '' ? 'join' : undefined, run }, [stringValue(separator), value]);
}

const HASHES: Readonly<Record<string, (bytes: Buffer) => string>> = {
  ToSha1: (bytes) => createHash('sha1').update(bytes).digest('hex'),
  ToSha256: (bytes) => createHash('sha256').update(bytes).digest('hex'),
  ToSha512: (bytes) => createHash('sha512').update(bytes).digest('hex'),
  ToAdler32(bytes) {
    let [low, high] = [1, 0];
    for (const byte of bytes) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
    return String(high * 65536 + low);
  },
};

function converted(conversion: string, operand: Operand): Value {
  const { value } = operand;
  switch (conversion) {
    case 'ToUpper':
      return onText(operand, (text) => byCharacter(text, (one) => one.toUpperCase()), 'upper');
    case 'ToLower':
      return onText(operand, (text) => byCharacter(text, (one) => one.toLowerCase()), 'lower');
    case 'ToBase64':
      return onText(operand, (text) => Buffer.from(text).toString('base64'));
    case 'FromBase64':
      return onText(operand, fromBase64);
    case 'ToJson':
      if (isKnown(value) && goJson(toJson(value)) === jsonText(value)) return encodeJson(value);
      return call({ run: ([known = value]) => concat([stringValue(goJson(toJson(known)))]) }, [value]);
  }
  const hash = own(HASHES, conversion);
  if (!hash) throw new EvaluationError('a string transform has an unknown conversion');
  const bytesOf = (known: Value): Buffer => Buffer.from(known.is === 'string' ? known.value : goJson(toJson(known)));
  return call({ run: ([known = value]) => stringValue(hash(bytesOf(known))) }, [value]);
}

/** Go changes one character into one, so `ß` stays. */
function byCharacter(text: string, change: (character: string) => string): string {
  return Array.from(text, (character) =>
    change(character).length === character.length ? change(character) : character,
  ).join('');
}

function fromBase64(encoded: string): string {
  const text = encoded.replace(/[\r\n]/g, '');
  const decoded = Buffer.from(text, 'base64').toString();
  if (Buffer.from(decoded).toString('base64') !== text) throw new EvaluationError('a value is not text in Base64');
  return decoded;
}
