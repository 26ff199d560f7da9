import type { Span } from '../../../model/span.js';
import { Cursor } from './cursor.js';
import { GRAMMAR, parseExpression } from './expressions.js';
import { parseBare, parseQuoted } from './templates.js';
import { type Attribute, type Block, type Body, type Expression, literalText } from './tree.js';

/** Parses a file in HCL's native syntax. Throws an `InputError`, as do the other parsers. */
export function parseNative(text: string, file: string, line = 1): Body {
  return parseBody(new Cursor(text.replaceAll('\r\n', '\n'), { file, line }), undefined);
}

export function parseExpressionText(text: string, origin: Span): Expression {
  const cursor = new Cursor(text, origin);
  return cursor.nested('ignored', () => {
    const expression = parseExpression(cursor);
    if (cursor.peek() !== '') cursor.fail('expected the end of the expression');
    return expression;
  });
}

export function parseTemplateText(text: string, origin: Span): Expression {
  return parseBare(new Cursor(text, origin), GRAMMAR);
}

/** `opened` is the position of the block that holds the body; undefined for a whole file. */
function parseBody(cursor: Cursor, opened: Span | undefined): Body {
  const attributes = new Map<string, Attribute>();
  const blocks: Block[] = [];
  const closer = opened ? '}' : '';
  while (cursor.skipNewlines() !== closer) {
    if (cursor.peek() === '') cursor.fail('this block is never closed', opened);
    const at = cursor.span();
    const name = cursor.expectIdentifier('an argument or a block');
    if (cursor.accept('=')) {
      if (attributes.has(name)) cursor.fail(`the argument ${name} is set twice`, at);
      attributes.set(name, { expression: parseExpression(cursor), at, end: cursor.offset });
    } else {
      blocks.push(parseBlock(cursor, name, at));
    }
    if (!['\n', '', closer].includes(cursor.peek())) cursor.fail('expected a new line after an argument or a block');
  }
  cursor.offset += closer.length;
  return { attributes, blocks };
}

function parseBlock(cursor: Cursor, type: string, at: Span): Block {
  const labels: string[] = [];
  while (!cursor.accept('{')) {
    const label = cursor.sees('"') ? literalText(parseQuoted(cursor, GRAMMAR)) : cursor.identifier();
    labels.push(label ?? cursor.fail('expected "=" for an argument, or labels and "{" for a block'));
  }
  return { type, labels, body: cursor.nested('significant', () => parseBody(cursor, at)), at, end: cursor.offset };
}
