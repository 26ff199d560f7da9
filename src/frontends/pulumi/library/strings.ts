import { RE2JS } from 're2js';
import { EvaluationError } from '../../../eval/call.js';
import { checkLength } from '../../../eval/operators.js';
import type { Json } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import { numberValue, stringValue } from '../../../model/value.js';
import { builtFrom, compute, iterate } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { readItem } from '../interpreter/members.js';
import { interpolate } from '../interpreter/operators.js';
import { type Arguments, argument, type Runtime } from '../interpreter/runtime.js';
import { type Functions, IDENTITY, type LibraryFunction, plain, positional } from './define.js';
import { joinText } from './lists.js';

/** A regular expression is plain data, so that it can wait for an unknown with the other arguments. */
type Pattern = { readonly source: string; readonly flags: string };

function repeat(text: string, times: number): string {
  checkLength(text.length * times);
  return text.repeat(times);
}

/** RE2 takes linear time, whatever the pattern. */
function compile({ source, flags }: Pattern): RE2JS {
  if (source.length > LIMITS.regexLength) throw new EvaluationError('the regular expression is too long');
  const modes = flags.replace(/[^ims]/g, '');
  return RE2JS.compile((modes ? `(?${modes})` : '') + RE2JS.translateRegExp(source));
}

function replaceMatches(text: string, pattern: Pattern, replacement: string, group: RegExp): string {
  const matcher = compile(pattern).matcher(text);
  let result = '';
  let end = 0;
  while (matcher.find()) {
    const inserted = replacement.replace(group, (_, index: string) => matcher.group(Number(index)) ?? '');
    result += text.slice(end, matcher.start()) + inserted;
    end = matcher.end();
    checkLength(result.length);
    if (!pattern.flags.includes('g')) break;
  }
  return result + text.slice(end);
}

function replacing(method: 'replace' | 'replaceAll'): LibraryFunction {
  return plain((text: string, sought: string | Pattern, replacement: string) => {
    if (/\$[$&`'<]/.test(replacement)) throw new EvaluationError('this replacement pattern is not interpreted');
    if (typeof sought !== 'string') return replaceMatches(text, sought, replacement, /\$(\d)/g);
    checkLength(text.split(sought).length * replacement.length);
    return text[method](sought, replacement);
  });
}

function strip(text: string, characters: string | undefined, sides: 'start' | 'end' | 'both'): string {
  const strips = (letter = ''): boolean => (characters ? characters.includes(letter) : letter.trim() === '');
  let [start, end] = [0, text.length];
  while (sides !== 'end' && start < end && strips(text[start])) start++;
  while (sides !== 'start' && start < end && strips(text[end - 1])) end--;
  return text.slice(start, end);
}

function split(text: string, separator?: string | null, limit = -1): string[] {
  if (!separator && limit >= 0) throw new EvaluationError('this use of split is not interpreted');
  const parts = separator ? text.split(separator) : text.split(/\s+/).filter(Boolean);
  if (limit < 0 || parts.length <= limit) return parts;
  return [...parts.slice(0, limit), parts.slice(limit).join(separator ?? '')];
}

function splitLines(text: string, keepsEnds = false): string[] {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return keepsEnds ? [...lines] : lines.map((line) => line.replace(/\r?\n$/, ''));
}

function affixTest(method: 'startsWith' | 'endsWith'): LibraryFunction {
  return plain((text: string, affixes: string | string[], start?: number, end?: number) => {
    const part = text.slice(start, end);
    return [affixes].flat().some((affix) => part[method](affix));
  });
}

function find(text: string, part: string, start = 0, end?: number): number {
  return text.slice(0, end).indexOf(part, start < 0 ? text.length + start : start);
}

/** The bytes of a file are kept as their text, so this is also the `toString` of a Buffer. */
function toText(value: number | string, radixOrEncoding?: number | string): string {
  if (typeof radixOrEncoding !== 'string') return value.toString(radixOrEncoding);
  if (!/^utf-?8$/i.test(radixOrEncoding)) throw new EvaluationError('this encoding is not interpreted');
  return value.toString();
}

function capitalise(word: string): string {
  return word.slice(0, 1).toUpperCase() + word.slice(1).toLowerCase();
}

/** Python's `format`, for the specifications that names use: `02d`, `d`, `s`. */
export function formatValue(value: Json, specification: string): string {
  const [matched, zero, width = '0'] = /^(?:(0?)(\d{1,3}))?[ds]?$/.exec(specification) ?? [];
  const isNatural = typeof value === 'number' && Number.isInteger(value) && value >= 0;
  if (matched === undefined || (!isNatural && (typeof value !== 'string' || zero))) {
    throw new EvaluationError('this format is not interpreted');
  }
  return isNatural ? String(value).padStart(Number(width), zero || ' ') : String(value).padEnd(Number(width));
}

/** Replaces each match of `field` in the template, which has one group, by the value that `fill` gives for it. */
function fillTemplate(
  machine: Machine,
  template: Runtime,
  field: RegExp,
  fill: (field: string) => Runtime,
): Runtime | undefined {
  if (template.is !== 'string') return undefined;
  const parts = template.value.split(field).map((piece, index) => (index % 2 === 0 ? stringValue(piece) : fill(piece)));
  return builtFrom([template], interpolate(machine, parts));
}

function formatted(value: Runtime | undefined, specification: string): Runtime {
  if (!value) throw new EvaluationError('a field of the format has no argument');
  return /^[sd]?$/.test(specification) ? value : compute(formatValue, [value, stringValue(specification)]);
}

export function formatBraces(machine: Machine, args: Arguments): Runtime | undefined {
  let next = 0;
  return fillTemplate(machine, args.positional[0] ?? stringValue(''), /(\{\{|\}\}|\{[^{}]*\})/, (field) => {
    if (field === '{{' || field === '}}') return stringValue(field.slice(1));
    const [, name = '?', item, specification = ''] = /^\{(\w*)(?:\[(\w+)\])?(?::(.*))?\}$/.exec(field) ?? [];
    const value = argument(args, 1 + (name === '' ? next++ : Number(name)), name);
    const key = item && (/^\d+$/.test(item) ? numberValue(item) : stringValue(item));
    return formatted(value && key ? readItem(machine, value, key) : value, specification);
  });
}

const formatPercent = positional((machine, template, given) => {
  const items = given.is === 'array' ? iterate(given) : [given];
  if (!Array.isArray(items)) return items;
  return fillTemplate(machine, template, /(%(?:\(\w+\))?[\d.]*[a-z%])/, (field) => {
    if (field === '%%') return stringValue('%');
    const [, name, specification = ''] = /^%(?:\((\w+)\))?(.*)$/.exec(field) ?? [];
    return formatted(name ? readItem(machine, given, stringValue(name)) : items.shift(), specification);
  });
});

export const JAVASCRIPT_STRING_METHODS: Functions = {
  toLowerCase: plain((text: string) => text.toLowerCase(), 'lower'),
  toUpperCase: plain((text: string) => text.toUpperCase(), 'upper'),
  toString: plain(toText),
  trim: plain((text: string) => text.trim()),
  trimStart: plain((text: string) => text.trimStart()),
  trimEnd: plain((text: string) => text.trimEnd()),
  charAt: plain((text: string, index: number) => text.charAt(index)),
  charCodeAt: plain((text: string, index: number) => text.charCodeAt(index)),
  at: plain((text: string, index: number) => text.at(index)),
  slice: plain((text: string, start?: number, end?: number) => text.slice(start, end)),
  substring: plain((text: string, start: number, end?: number) => text.substring(start, end)),
  substr: plain((text: string, start: number, length?: number) => text.slice(start).slice(0, length)),
  startsWith: plain((text: string, prefix: string, from?: number) => text.startsWith(prefix, from)),
  endsWith: plain((text: string, suffix: string, end?: number) => text.endsWith(suffix, end)),
  includes: plain((text: string, part: string, from?: number) => text.includes(part, from)),
  indexOf: plain((text: string, part: string, from?: number) => text.indexOf(part, from)),
  lastIndexOf: plain((text: string, part: string, from?: number) => text.lastIndexOf(part, from)),
  padStart: plain((text: string, length: number, fill?: string) => text.padStart(checkLength(length), fill)),
  padEnd: plain((text: string, length: number, fill?: string) => text.padEnd(checkLength(length), fill)),
  repeat: plain(repeat),
  split: plain((text: string, separator: string | Pattern, limit?: number) =>
    (typeof separator === 'string' ? text.split(separator) : compile(separator).split(text, -1)).slice(0, limit),
  ),
  replace: replacing('replace'),
  replaceAll: replacing('replaceAll'),
  concat: positional((machine, ...parts) => interpolate(machine, parts)),
};

export const REGEXP_METHODS: Functions = {
  test: plain((pattern: Pattern, text: string) => compile(pattern).matcher(text).find()),
};

export const substitute = plain((source: string, replacement: string, text: string, count?: number, flags?: number) => {
  if (count || flags || /\\\D/.test(replacement)) throw new EvaluationError('this use of re.sub is not interpreted');
  return replaceMatches(text, { source, flags: 'g' }, replacement, /\\(\d)/g);
});

export const PYTHON_STRING_METHODS: Functions = {
  lower: plain((text: string) => text.toLowerCase(), 'lower'),
  upper: plain((text: string) => text.toUpperCase(), 'upper'),
  capitalize: plain(capitalise),
  title: plain((text: string) => text.replace(/\p{L}+/gu, capitalise)),
  strip: plain((text: string, characters?: string) => strip(text, characters, 'both')),
  lstrip: plain((text: string, characters?: string) => strip(text, characters, 'start')),
  rstrip: plain((text: string, characters?: string) => strip(text, characters, 'end')),
  removeprefix: plain((text: string, prefix: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  removesuffix: plain((text: string, suffix: string) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  startswith: affixTest('startsWith'),
  endswith: affixTest('endsWith'),
  find: plain(find),
  isdigit: plain((text: string) => /^\d+$/.test(text)),
  zfill: plain((text: string, width: number) => text.padStart(checkLength(width), '0')),
  split: plain(split, undefined, ['', 'sep', 'maxsplit']),
  splitlines: plain(splitLines),
  replace: plain((text: string, sought: string, replacement: string, count?: number) => {
    const parts = split(text, sought, count);
    checkLength(parts.length * replacement.length);
    return sought ? parts.join(replacement) : undefined;
  }),
  join: positional(joinText),
  format: formatBraces,
  encode: IDENTITY,
  decode: IDENTITY,
  __mod__: formatPercent,
  __mul__: plain((text: string, times: number) => repeat(text, Math.max(times, 0))),
};
