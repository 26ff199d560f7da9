import { checkLength } from '../../../eval/operators.js';
import type { ListValue, MapValue, Value } from '../../../model/value.js';
import { hexOf } from './characters.js';
import { itemsOf, sortedEntries } from './compare.js';
import { joinTexts } from './define.js';
import { encodeJsonText } from './json.js';

const LINE_WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;
const UNPRINTABLE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPES = new Map([
  ['\0', '0'],
  ['\x07', 'a'],
  ['\b', 'b'],
  ['\t', 't'],
  ['\n', 'n'],
  ['\v', 'v'],
  ['\f', 'f'],
  ['\r', 'r'],
  ['\x1b', 'e'],
  ['"', '"'],
  ['\\', '\\'],
  ['\x85', 'N'],
  ['\u2028', 'L'],
  ['\u2029', 'P'],
]);

/** Byte for byte what Terraform writes, since the text ends up in fields that a controller compares. */
export function encodeYaml(value: Value): string {
  const text = node(value, isBlock(value) ? 0 : 2, 0);
  const isBare = value.is === 'null' || value.is === 'bool' || value.is === 'number';
  return isBare ? `${text}...\n` : text;
}

function isBlock(value: Value): value is ListValue | MapValue {
  return (value.is === 'list' && value.items.length > 0) || (value.is === 'map' && value.entries.size > 0);
}

/** Starts at `column` of the current line, indents its further lines by `indent`, and ends its last line. */
function node(value: Value, indent: number, column: number): string {
  if (value.is === 'string') {
    return fitsLiteral(value.value) ? literal(value.value, indent) : `${quoted(value.value, indent, column)}\n`;
  }
  if (value.is === 'number' && !value.value.isFinite()) return value.value.isNegative() ? '-.Inf\n' : '+.Inf\n';
  if (!isBlock(value)) return `${encodeJsonText(value)}\n`;

  const members =
    value.is === 'list'
      ? itemsOf(value).map((item) => `- ${node(item, indent + 2, indent + 2)}`)
      : sortedEntries(value).map(([key, child]) => member(key, child, indent));
  return joinTexts(members, ' '.repeat(indent));
}

function member(key: string, value: Value, indent: number): string {
  const inner = indent + 2;
  if (/[\n\r\x85\u2028\u2029]/.test(key) || Buffer.byteLength(key) > LONGEST_SIMPLE_KEY) {
    const keyText = node({ is: 'string', value: key }, inner, inner);
    return `? ${keyText}${' '.repeat(indent)}: ${node(value, inner, inner)}`;
  }
  const label = `${quoted(key, inner, -Infinity)}:`;
  if (!isBlock(value)) return `${label} ${node(value, inner, indent + [...label].length + 1)}`;
  const childIndent = value.is === 'list' ? indent : inner;
  return `${label}\n${' '.repeat(childIndent)}${node(value, childIndent, childIndent)}`;
}

function fitsLiteral(text: string): boolean {
  return text.includes('\n') && !UNPRINTABLE.test(text) && !/ (\n|$)/.test(text);
}

function literal(text: string, indent: number): string {
  const indentHint = /^[ \n]/.test(text) ? '2' : '';
  const keepHint = text === '\n' || text.endsWith('\n\n') ? '+' : '';
  const lines = text.replace(/\n$/, '').split('\n');
  checkLength(lines.length * indent);
  const body = lines.map((line) => (line ? ' '.repeat(indent) + line : '')).join('\n');
  return `|${indentHint}${text.endsWith('\n') ? keepHint : '-'}\n${body}\n`;
}

/** Folds at the first space past the line width. */
function quoted(text: string, indent: number, startColumn: number): string {
  const characters = [...text];
  let result = '"';
  let column = startColumn + 1;
  for (const [index, character] of characters.entries()) {
    const isInnerSpace = character === ' ' && index > 0 && index < characters.length - 1;
    if (isInnerSpace && characters[index - 1] !== ' ' && column > LINE_WIDTH) {
      const lead = ' '.repeat(indent) + (characters[index + 1] === ' ' ? '\\' : '');
      result += `\n${lead}`;
      column = lead.length;
    } else {
      const written = escaped(character);
      result += written;
      column += written.length;
    }
  }
  return `${result}"`;
}

function escaped(character: string): string {
  const short = ESCAPES.get(character);
  if (short) return `\\${short}`;
  if (!UNPRINTABLE.test(character)) return character;
  if (character.length > 1) return `\\U${hexOf(character, 8).toUpperCase()}`;
  return character <= '\xff' ? `\\x${hexOf(character, 2).toUpperCase()}` : `\\u${hexOf(character, 4).toUpperCase()}`;
}
