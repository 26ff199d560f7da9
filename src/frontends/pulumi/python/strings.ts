import type { Node } from 'web-tree-sitter';
import { callBuiltin, type Expression, text } from '../syntax.js';
import { childrenOf, lowerPart, type Source, unsupported } from './source.js';

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[\s\S])/g;
const SIMPLE_ESCAPES = new Map(
  Object.entries({
    '\n': '',
    '\\': '\\',
    "'": "'",
    '"': '"',
    a: '\x07',
    b: '\b',
    f: '\f',
    n: '\n',
    r: '\r',
    t: '\t',
    v: '\v',
  }),
);

export function lowerString(source: Source, node: Node): Expression {
  const [start, ...pieces] = childrenOf(node).slice(0, -1);
  const prefix = start?.text.toLowerCase() ?? '';
  const parts = pieces.map((piece) => {
    if (piece.type === 'interpolation') return lowerInterpolation(source, piece);
    const content = prefix.includes('f') ? piece.text.replace(/([{}])\1/g, '$1') : piece.text;
    if (prefix.includes('r')) return text(content);
    return content.includes('\\N{') ? unsupported(source, piece, 'a named character') : text(decodeEscapes(content));
  });
  const [only = text('')] = parts;
  return parts.length <= 1 && only.is === 'literal' && only.value.is === 'string' ? only : { is: 'template', parts };
}

function lowerInterpolation(source: Source, node: Node): Expression {
  const conversion = node.childForFieldName('type_conversion')?.text ?? '!s';
  const specifier = node.childForFieldName('format_specifier');
  if (conversion !== '!s' || specifier?.namedChildCount || node.children.some((child) => child.type === '=')) {
    return unsupported(source, node, 'this f-string field');
  }
  const value = lowerPart(source, node, 'expression');
  return specifier ? callBuiltin('py.format', [value, text(specifier.text.slice(1))], source.at(node)) : value;
}

function decodeEscapes(content: string): string {
  return content.replace(ESCAPE, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    return SIMPLE_ESCAPES.get(code) ?? whole;
  });
}
