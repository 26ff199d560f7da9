import type { Span } from '../../../model/span.js';
import { boolValue, NULL, numberValue, type Value } from '../../../model/value.js';
import type { Cursor } from './cursor.js';
import { type Grammar, parseHeredoc, parseQuoted } from './templates.js';
import { type BinaryOperator, type Expression, type Loop, type Step, textLiteral } from './tree.js';

// Longer spellings come before their prefixes.
const PRECEDENCE: readonly (readonly [BinaryOperator, number])[] = [
  ['||', 1],
  ['&&', 2],
  ['==', 3],
  ['!=', 3],
  ['<=', 4],
  ['>=', 4],
  ['<', 4],
  ['>', 4],
  ['+', 5],
  ['-', 5],
  ['*', 6],
  ['/', 6],
  ['%', 6],
];
const KEYWORDS = new Map<string, Value>([
  ['true', boolValue(true)],
  ['false', boolValue(false)],
  ['null', NULL],
]);
// Numbers print without an exponent, so a longer one could fill the memory.
const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d{1,4})?/y;
const DIGITS = /\d+/y;

export const GRAMMAR: Grammar = { expression: parseExpression, loop: parseLoop };

export function parseExpression(cursor: Cursor): Expression {
  const condition = parseBinary(cursor, 1);
  if (!cursor.accept('?')) return condition;
  return cursor.nested('unchanged', () => {
    const whenTrue = parseExpression(cursor);
    cursor.expect(':', 'between the results of a conditional');
    return { is: 'conditional', condition, whenTrue, whenFalse: parseExpression(cursor), at: condition.at };
  });
}

function parseBinary(cursor: Cursor, lowest: number): Expression {
  let left = parseUnary(cursor);
  for (;;) {
    const next = cursor.peek();
    const found = PRECEDENCE.find(([operator]) => operator[0] === next && cursor.sees(operator));
    if (!found || found[1] < lowest) return left;
    const [operator, precedence] = found;
    cursor.offset += operator.length;
    left = { is: 'binary', operator, left, right: parseBinary(cursor, precedence + 1), at: left.at };
  }
}

function parseUnary(cursor: Cursor): Expression {
  const operator = cursor.peek();
  const at = cursor.span();
  if (operator === '!' || operator === '-') {
    cursor.offset++;
    return { is: 'unary', operator, operand: cursor.nested('unchanged', () => parseUnary(cursor)), at };
  }
  const term = parseTerm(cursor, at);
  const steps = parseSteps(cursor);
  if (steps.length === 0) return term;
  if (term.is === 'reference' && term.steps.length === 0) return { is: 'reference', name: term.name, steps, at };
  return { is: 'access', of: term, steps, at };
}

function parseTerm(cursor: Cursor, at: Span): Expression {
  if (cursor.sees('"')) return parseQuoted(cursor, GRAMMAR);
  if (cursor.sees('<<')) return parseHeredoc(cursor, GRAMMAR);
  if (cursor.accept('[')) return cursor.nested('ignored', () => parseTuple(cursor, at));
  if (cursor.accept('{')) return parseObject(cursor, at);
  if (cursor.accept('(')) {
    // The wrapper tells the key `(name)` from the key `name`.
    return { is: 'access', of: parseUpTo(cursor, ')'), steps: [], at };
  }
  const number = cursor.match(NUMBER);
  if (number !== undefined) return { is: 'literal', value: numberValue(number), at };

  let name = cursor.expectIdentifier('an expression');
  while (cursor.accept('::')) name += `::${cursor.expectIdentifier('a function name')}`;
  if (cursor.accept('(')) return cursor.nested('ignored', () => parseCall(cursor, name, at));
  if (name.includes('::')) cursor.fail('expected "(" after a function name');
  const value = KEYWORDS.get(name);
  return value ? { is: 'literal', value, at } : { is: 'reference', name, steps: [], at };
}

function parseUpTo(cursor: Cursor, closer: string): Expression {
  return cursor.nested('ignored', () => {
    const expression = parseExpression(cursor);
    cursor.expect(closer, 'to close the bracket');
    return expression;
  });
}

function parseSteps(cursor: Cursor): Step[] {
  const steps: Step[] = [];
  for (;;) {
    if (acceptDot(cursor)) {
      steps.push(cursor.accept('*') ? parseAttributeSplat(cursor) : parseDottedStep(cursor));
    } else if (!cursor.accept('[')) {
      return steps;
    } else if (cursor.accept('*')) {
      cursor.expect(']', 'to close the splat');
      steps.push({ is: 'splat', each: cursor.nested('unchanged', () => parseSteps(cursor)) });
    } else {
      steps.push({ is: 'index', key: parseUpTo(cursor, ']') });
    }
  }
}

/** The older `.*` takes only dotted steps with it: an index after them applies to the resulting list. */
function parseAttributeSplat(cursor: Cursor): Step {
  const each: Step[] = [];
  while (acceptDot(cursor)) each.push(parseDottedStep(cursor));
  return { is: 'splat', each };
}

function acceptDot(cursor: Cursor): boolean {
  return cursor.peek() === '.' && !cursor.sees('...') && cursor.accept('.');
}

function parseDottedStep(cursor: Cursor): Step {
  cursor.peek();
  const digits = cursor.match(DIGITS);
  if (digits === undefined) return { is: 'attribute', name: cursor.expectIdentifier('an attribute name') };
  return { is: 'index', key: { is: 'literal', value: numberValue(digits), at: cursor.span() } };
}

function parseCall(cursor: Cursor, name: string, at: Span): Expression {
  const args: Expression[] = [];
  let expandsLast = false;
  while (cursor.peek() !== ')') {
    args.push(parseExpression(cursor));
    expandsLast = cursor.accept('...');
    if (expandsLast || !cursor.accept(',')) break;
  }
  cursor.expect(')', 'or a comma after an argument');
  return { is: 'call', name, args, expandsLast, at };
}

function parseTuple(cursor: Cursor, at: Span): Expression {
  if (cursor.acceptKeyword('for')) return parseFor(cursor, ']', at);
  const items: Expression[] = [];
  while (cursor.peek() !== ']') {
    items.push(parseExpression(cursor));
    if (!cursor.accept(',')) break;
  }
  cursor.expect(']', 'or a comma after an item');
  return { is: 'tuple', items, at };
}

function parseObject(cursor: Cursor, at: Span): Expression {
  cursor.skipNewlines();
  if (cursor.acceptKeyword('for')) return cursor.nested('ignored', () => parseFor(cursor, '}', at));
  return cursor.nested('significant', () => {
    const items: [Expression, Expression][] = [];
    while (cursor.skipNewlines() !== '}') {
      const key = asKey(parseExpression(cursor));
      if (!cursor.accept(':')) cursor.expect('=', 'after a key');
      items.push([key, parseExpression(cursor)]);
      if (!cursor.accept(',') && !cursor.accept('\n')) break;
    }
    cursor.expect('}', 'or a comma or new line after an item');
    return { is: 'object', items, at };
  });
}

function asKey(key: Expression): Expression {
  if (key.is === 'literal' && key.value.is === 'null') return textLiteral('null', key.at);
  return key.is === 'reference' && key.steps.length === 0 ? textLiteral(key.name, key.at) : key;
}

function parseLoop(cursor: Cursor): Loop {
  const first = cursor.expectIdentifier('a variable name after "for"');
  const second = cursor.accept(',') ? cursor.expectIdentifier('a second variable name') : undefined;
  if (!cursor.acceptKeyword('in')) cursor.fail('expected "in" after the variables of "for"');
  const collection = parseExpression(cursor);
  return { keyName: second === undefined ? undefined : first, valueName: second ?? first, collection };
}

function parseFor(cursor: Cursor, closer: ']' | '}', at: Span): Expression {
  const loop = parseLoop(cursor);
  cursor.expect(':', 'after the collection of "for"');
  const key = closer === '}' ? parseExpression(cursor) : undefined;
  if (key) cursor.expect('=>', 'after the key of "for"');
  const value = parseExpression(cursor);
  const groups = key !== undefined && cursor.accept('...');
  const filter = cursor.acceptKeyword('if') ? parseExpression(cursor) : undefined;
  cursor.expect(closer, 'to close "for"');
  return { is: 'for', loop, key, value, groups, filter, at };
}
