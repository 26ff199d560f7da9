import { posix } from 'node:path';
import { EvaluationError } from '../../../eval/call.js';
import { checkLength } from '../../../eval/operators.js';
import { boolValue, type Value } from '../../../model/value.js';
import { charactersOf } from './characters.js';
import {
  type FunctionTable,
  fixed,
  joinTexts,
  keepingReference,
  onText,
  textResult,
  textsResult,
  toInteger,
  toTexts,
  variadic,
} from './define.js';
import { replaceMatches } from './regex.js';
import { toText } from './scalars.js';

const SPACE = /\p{White_Space}/u;
// Outside ASCII, only a space ends a word.
const WORD_START = /(?<=^|\p{White_Space}|[^\w\P{ASCII}])./gsu;

export const STRING_FUNCTIONS: FunctionTable = {
  basename: onText((path) => posix.basename(path) || (path ? '/' : '.')),
  chomp: onText((text) => trimEnd([...text], (character) => '\r\n'.includes(character))),
  dirname: onText((path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1))),
  endswith: fixed([toText, toText], (text, suffix) => boolValue(text.endsWith(suffix))),
  indent: fixed([toInteger, toText], indent),
  join: keepingReference(variadic([toText], toTexts, join, { operator: 'join' }), onlyJoined),
  lower: onText((text) => text.replace(/[A-Z]|\P{ASCII}/gu, lowerCase), { operator: 'lower' }),
  replace: fixed([toText, toText, toText], replace),
  split: fixed([toText, toText], (separator, text) => textsResult(separator ? text.split(separator) : [...text])),
  startswith: fixed([toText, toText], (text, prefix) => boolValue(text.startsWith(prefix))),
  strcontains: fixed([toText, toText], (text, part) => boolValue(text.includes(part))),
  strrev: onText((text) => charactersOf(text).reverse().join('')),
  substr: fixed([toText, toInteger, toInteger], substr),
  title: onText((text) => text.replace(WORD_START, upperCase)),
  trim: fixed([toText, toText], (text, cutset) => textResult(trim(text, (character) => cutset.includes(character)))),
  trimprefix: fixed([toText, toText], (text, prefix) =>
    textResult(text.startsWith(prefix) ? text.slice(prefix.length) : text),
  ),
  trimspace: onText((text) => trim(text, (character) => SPACE.test(character))),
  trimsuffix: fixed([toText, toText], (text, suffix) =>
    textResult(text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
  ),
  upper: onText((text) => text.replace(/[a-z]|\P{ASCII}/gu, upperCase), { operator: 'upper' }),
};

export function cleanPath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** Go maps one character to one, so `ß` stays as it is. */
function upperCase(character: string): string {
  const upper = character.toUpperCase();
  return upper.length === character.length ? upper : character;
}

function lowerCase(character: string): string {
  return character.toLowerCase().slice(0, character.length);
}

function indent(spaces: number, text: string): Value {
  if (spaces < 0) throw new EvaluationError('the indentation must not be negative');
  checkLength(spaces);
  return textResult(joinTexts(text.split('\n'), `\n${' '.repeat(spaces)}`));
}

function join(separator: string, lists: string[][]): Value {
  if (lists.length === 0) throw new EvaluationError('at least one list is required');
  return textResult(joinTexts(lists.flat(), separator));
}

function onlyJoined([, ...lists]: readonly Value[]): Value | undefined {
  const [only, other] = lists.flatMap((list) => (list.is === 'list' ? list.items.slice(0, 2) : [list]));
  return !other && lists.every((list) => list.is === 'list') ? only : undefined;
}

function replace(text: string, search: string, replacement: string): Value {
  if (search.length > 1 && search.startsWith('/') && search.endsWith('/')) {
    return textResult(replaceMatches(text, search.slice(1, -1), replacement));
  }
  return textResult(joinTexts(search ? text.split(search) : ['', ...text, ''], replacement));
}

function substr(text: string, offset: number, length: number): Value {
  const rest = charactersOf(text).slice(offset);
  // Counting from the end, Terraform takes a length of zero to mean all the rest.
  const takesAll = length < 0 || (length === 0 && offset < 0);
  return textResult((takesAll ? rest : rest.slice(0, length)).join(''));
}

function trim(text: string, isCut: (character: string) => boolean): string {
  const characters = [...text];
  const start = characters.findIndex((character) => !isCut(character));
  return start < 0 ? '' : trimEnd(characters.slice(start), isCut);
}

function trimEnd(characters: readonly string[], isCut: (character: string) => boolean): string {
  return characters.slice(0, characters.findLastIndex((character) => !isCut(character)) + 1).join('');
}
