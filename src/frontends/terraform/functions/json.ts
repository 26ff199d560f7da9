import type { ParseErrorCode } from 'jsonc-parser';
import { EvaluationError } from '../../../eval/call.js';
import { InternalError } from '../../../model/internal-error.js';
import { fromJson } from '../../../model/json.js';
import { NULL, numberValue, type Value } from '../../../model/value.js';
import { goQuoted } from '../../../text/json-escapes.js';
import { itemsOf, sortedEntries } from './compare.js';
import { checkCount, checkDepth, joinTexts, requireLibrary, textResult } from './define.js';
import { parseNumber } from './scalars.js';

/** JSON exactly as Go writes it, which matters when the text is hashed or compared. */
export function encodeJsonText(value: Value): string {
  switch (value.is) {
    case 'unknown':
      throw new InternalError(`An unknown value has no JSON form: ${value.why.message}`);
    case 'null':
      return 'null';
    case 'bool':
      return String(value.value);
    case 'number':
      if (!value.value.isFinite()) throw new EvaluationError('infinity has no JSON form');
      return value.value.toString();
    case 'string':
      return goQuoted(value.value);
    case 'list':
      return `[${joinTexts(itemsOf(value).map(encodeJsonText), ',')}]`;
    case 'map': {
      const members = sortedEntries(value).map(([key, child]) => `${goQuoted(key)}:${encodeJsonText(child)}`);
      return `{${joinTexts(members, ',')}}`;
    }
  }
}

/** Unlike `JSON.parse`, keeps every digit of a number. */
export function decodeJsonText(text: string): Value {
  const { visit, printParseErrorCode }: typeof import('jsonc-parser') = requireLibrary('jsonc-parser');
  const document: Value[] = [];
  const open: (Value[] | Map<string, Value>)[] = [document];
  let key = '';
  let count = 0;

  function add(value: Value, children?: Value[] | Map<string, Value>): void {
    const parent = open.at(-1);
    if (parent instanceof Map) parent.set(key, value);
    else parent?.push(value);
    checkCount(++count);
    if (children) checkDepth(open.push(children));
  }

  visit(
    text,
    {
      onObjectBegin() {
        const entries = new Map<string, Value>();
        add({ is: 'map', entries }, entries);
      },
      onArrayBegin() {
        const items: Value[] = [];
        add({ is: 'list', items }, items);
      },
      onObjectProperty(name) {
        key = name.normalize('NFC');
      },
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onLiteralValue(literal: string | number | boolean | null, offset, length) {
        if (typeof literal === 'number') add(numberValue(parseNumber(text.slice(offset, offset + length))));
        else add(typeof literal === 'string' ? textResult(literal) : fromJson(literal));
      },
      onError(code: ParseErrorCode, _offset, _length, line) {
        throw new EvaluationError(`the string is not JSON: ${printParseErrorCode(code)} on its line ${line + 1}`);
      },
    },
    { disallowComments: true },
  );
  return document[0] ?? NULL;
}
