import path from 'node:path';
import { mapValue, scalarText, stringValue, unknownValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { itemsOf } from '../source/syntax.js';
import { invalidSamconfig, readSamFile, reprinted } from './sam-files.js';

type Pair = readonly [name: string, value: Value];

const FILE_URL = 'file://';
const MOST_INCLUDED_FILES = 100;
/** Only a space ends a bare value: not a tab, a comma or a new line. */
const VALUE = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:[^ "\\]|\\.)+`;
const LONG_PAIR = new RegExp(`ParameterKey=([a-zA-Z0-9"']+),ParameterValue=(${VALUE})`, 'g');
const SHORT_PAIR = new RegExp(`(?<![^ ])([a-zA-Z0-9"']+)=(${VALUE})`, 'g');
const TAG = /([^\s="'\\]+)=("[^"\\]*"|'[^="'\\]*'|[^\s="'\\]+)(?:\s+|$)/gy;

/** `parameter_overrides` in the file `config`, as SAM CLI reads it. Throws an `InputError` where that would fail. */
export function readOverrides(workspace: Workspace, config: string, option: Value | undefined): Map<string, Value> {
  let included = 0;

  function pairsIn(node: Value, file: string): Pair[] {
    if (node.is === 'null') return [];
    if (node.is === 'list') return node.items.flatMap((item) => pairsIn(item, file));
    if (node.is === 'map') {
      return [...node.entries].flatMap(([name, value]): Pair[] =>
        name === '$include' ? pairsIn(value, file) : [[unquoted(name), parameterValue(value, file)]],
      );
    }
    if (node.is === 'string' && node.value.startsWith(FILE_URL))
      return include(node.value.slice(FILE_URL.length), file);
    const pairs = node.is === 'string' ? pairsInText(node.value.trim()) : [];
    if (pairs.length > 0) return pairs;
    throw invalidSamconfig(file, 'has parameter overrides that are not Name=value, a map or file://', node.at?.line);
  }

  function include(location: string, from: string): Pair[] {
    if (++included > MOST_INCLUDED_FILES) throw invalidSamconfig(from, 'includes itself, or too many files');
    const file = workspace.pathOf(path.resolve(workspace.absolute(path.posix.dirname(from)), location));
    return pairsIn(readSamFile(workspace, file), file);
  }

  return new Map(!option || isBlank(option) ? [] : pairsIn(option, config));
}

/** `tags` in the file `config`. Unknown where SAM CLI's parser would give other tags than the text seems to. */
export function readTags(config: string, option: Value | undefined): Value | undefined {
  if (!option || itemsOf(option).every(isBlank)) return undefined;
  const groups = itemsOf(option).map((item) => (item.is === 'string' ? tagsInText(item.value) : undefined));
  if (groups.every((group) => group !== undefined)) return mapValue(groups.flat());
  return unknownValue({
    cause: 'input',
    message: `it cannot be told how SAM CLI splits the tags in ${config}`,
    remedy: 'Write them as a list of "Key=value", or pass the output of `describe-stacks` as --parameters.',
  });
}

/** One `ParameterKey=` pair in a text hides all its short ones. */
function pairsInText(text: string): Pair[] {
  const long = [...text.matchAll(LONG_PAIR)];
  return (long.length > 0 ? long : [...text.matchAll(SHORT_PAIR)]).map(([, name, value]) => pairOf(name, value));
}

function tagsInText(text: string): Pair[] | undefined {
  for (const words of [[text], text.split(' ')]) {
    const halves = words.map((word) => word.split('='));
    if (halves.every(({ length }) => length === 2)) return halves.map(([key, value]) => pairOf(key, value));
  }
  const trimmed = text.trim();
  const tags = [...trimmed.matchAll(TAG)];
  const isWhole = tags.length > 0 && tags.map(([whole]) => whole).join('') === trimmed;
  // SAM CLI hides spaces as underscores while it splits, and so confuses "a b" with "a_b".
  const values = new Set(tags.map(([, , value = '']) => value));
  const isConfusing = new Set(Array.from(values, (value) => value.replaceAll(' ', '_'))).size < values.size;
  return isWhole && !isConfusing ? tags.map(([, key, value]) => pairOf(key, value)) : undefined;
}

function parameterValue(node: Value, file: string): Value {
  const texts = itemsOf(node).map(pythonText);
  if (!texts.every((text) => text !== undefined)) return reprinted(file);
  const items = node.is === 'list' ? texts.filter(Boolean).map((text) => text.trim()) : texts;
  return stringValue(unquoted(items.join(',')));
}

function pythonText(node: Value): string | undefined {
  if (node.is === 'null') return '';
  if (node.is === 'string') return node.value;
  if (node.is === 'bool') return node.value ? 'True' : 'False';
  const text = node.is === 'number' ? scalarText(node) : '';
  return /^(0|-?[1-9]\d*)$/.test(text) ? text : undefined;
}

function pairOf(name = '', value = ''): Pair {
  return [unquoted(name), stringValue(unquoted(value))];
}

function unquoted(text: string): string {
  const isQuoted = /^["']/.test(text) && text.at(-1) === text[0];
  return (isQuoted ? text.slice(1, -1) : text).replace(/\\([ "'])/g, '$1');
}

function isBlank(node: Value): boolean {
  return node.is === 'string' && node.value === '';
}
