import { noCase } from 'change-case';
import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Span } from '../../../model/span.js';
import { boolValue, NULL, numberValue, stringValue, type Value } from '../../../model/value.js';
import { duplicateKey, isPlainNumber } from '../../data-syntax.js';
import type { Findings } from '../findings.js';
import { checkDepth, invalidTemplate } from './problems.js';
import type { Syntax } from './syntax.js';

/** A member's value takes the position of its key. */
export function parseJson(file: string, text: string, findings: Findings): Syntax {
  const document: Value[] = [];
  const open: (Value[] | Map<string, Value>)[] = [document];
  let member = { key: '', at: { file, line: 1 } };

  function add(value: Value, line: number): Span {
    const parent = open.at(-1);
    const at = parent instanceof Map ? member.at : { file, line: line + 1 };
    if (parent instanceof Map) {
      if (parent.has(member.key)) findings.report(duplicateKey(member.key, at));
      parent.set(member.key, { ...value, at });
    } else {
      parent?.push({ ...value, at });
    }
    return at;
  }

  function begin(children: Value[] | Map<string, Value>, line: number): void {
    const value: Value = children instanceof Map ? { is: 'map', entries: children } : { is: 'list', items: children };
    checkDepth(open.length, add(value, line));
    open.push(children);
  }

  visit(text, {
    onObjectBegin: (_offset, _length, line) => begin(new Map(), line),
    onArrayBegin: (_offset, _length, line) => begin([], line),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      member = { key, at: { file, line: line + 1 } };
    },
    onLiteralValue: (value, offset, length, line) =>
      void add(literal(value, text.slice(offset, offset + length)), line),
    onError(code, _offset, _length, line) {
      throw invalidTemplate(`is not valid JSON (${noCase(printParseErrorCode(code))})`, { file, line: line + 1 });
    },
  });
  return document[0] ?? NULL;
}

function literal(value: unknown, spelling: string): Value {
  if (typeof value === 'string') return stringValue(value);
  if (typeof value === 'boolean') return boolValue(value);
  if (value === null) return NULL;
  return isPlainNumber(spelling) ? { ...numberValue(spelling), spelling } : stringValue(spelling);
}
