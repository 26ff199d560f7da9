import type { Matcher, RE2JS } from 're2js';
import { EvaluationError } from '../../../eval/call.js';
import { checkLength } from '../../../eval/operators.js';
import { compilePattern } from '../../../eval/pattern.js';
import { listValue, mapValue, NULL, type Value } from '../../../model/value.js';
import { type FunctionTable, fixed, listResult, textResult } from './define.js';
import { toText } from './scalars.js';

const GROUP_REFERENCE = /\$(?:\$|\{(\w+)\}|(\w+))/g;

export const REGEX_FUNCTIONS: FunctionTable = {
  regex: fixed([toPattern, toText], (pattern, text) => {
    const read = captureReader(pattern);
    const matcher = pattern.matcher(text);
    if (!matcher.find()) throw new EvaluationError('the pattern matches no part of the string');
    return read(matcher);
  }),
  regexall: fixed([toPattern, toText], (pattern, text) =>
    listResult(Array.from(matchesOf(pattern, text), captureReader(pattern))),
  ),
};

export function replaceMatches(text: string, source: string, template: string): string {
  const pattern = compilePattern(source);
  const names = new Map(Object.entries(pattern.namedGroups()));
  let result = '';
  let copiedTo = 0;
  for (const match of matchesOf(pattern, text)) {
    result += text.slice(copiedTo, match.start());
    let expanded = result.length;
    result += template.replace(GROUP_REFERENCE, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      if (name === undefined) return '$';
      const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : names.get(name);
      const captured = group === undefined || group > pattern.groupCount() ? '' : (match.group(group) ?? '');
      expanded += captured.length;
      checkLength(expanded);
      return captured;
    });
    checkLength(result.length);
    copiedTo = match.end();
  }
  return result + text.slice(copiedTo);
}

function toPattern(value: Value): RE2JS {
  return compilePattern(toText(value));
}

/** As in Go, an empty match directly after another match does not count. */
function* matchesOf(pattern: RE2JS, text: string): Generator<Matcher> {
  const matcher = pattern.matcher(text);
  let previousEnd = -1;
  while (matcher.find()) {
    if (matcher.end() > previousEnd) yield matcher;
    previousEnd = matcher.end();
  }
}

/** A match is a string, a tuple or an object, by whether the pattern has no groups, unnamed ones or named ones. */
function captureReader(pattern: RE2JS): (match: Matcher) => Value {
  const count = pattern.groupCount();
  const named = Object.entries(pattern.namedGroups());
  if (count === 0) return (match) => captured(match, 0);
  if (named.length === 0) {
    return (match) => listValue(Array.from({ length: count }, (_, index) => captured(match, index + 1)));
  }
  if (named.length < count) throw new EvaluationError('the pattern mixes named and unnamed groups');
  return (match) => mapValue(named.map(([name, group]) => [name, captured(match, group)]));
}

function captured(match: Matcher, group: number): Value {
  const text = match.group(group);
  return text === null ? NULL : textResult(text);
}
