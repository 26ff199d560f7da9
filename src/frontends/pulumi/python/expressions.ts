import type { Node } from 'web-tree-sitter';
import { boolValue, NULL, numberValue } from '../../../model/value.js';
import {
  type Argument,
  callBuiltin,
  callOf,
  declare,
  type Entry,
  type Expression,
  evaluate,
  literal,
  member,
  operation,
  type Pattern,
  runInPlace,
  type Statement,
} from '../syntax.js';
import { lowerParameters } from './definitions.js';
import { childrenOf, lowerPart, part, type Source, unsupported } from './source.js';
import { lowerString } from './strings.js';

const NONE = literal(NULL);
const UNARY_OPERATORS = new Map([
  ['-', 'negate'],
  ['+', 'toNumber'],
]);

export function lowerExpression(source: Source, node: Node): Expression {
  const at = source.at(node);
  const lower = (which: string | number): Expression => lowerPart(source, node, which);
  switch (node.type) {
    case 'identifier':
      return { is: 'name', name: node.text, at };
    case 'string':
      return lowerString(source, node);
    case 'concatenated_string':
      return { is: 'template', parts: childrenOf(node).map(source.expression) };
    case 'integer':
    case 'float':
      return lowerNumber(source, node);
    case 'true':
    case 'false':
      return literal(boolValue(node.type === 'true'));
    case 'none':
    case 'ellipsis':
      return NONE;
    case 'parenthesized_expression':
    case 'await':
      return lower(0);
    case 'attribute':
      return member(lower('object'), part(source, node, 'attribute').text, at);
    case 'subscript':
      return lowerSubscript(source, node);
    case 'call':
      return lowerCall(source, node);
    case 'list':
    case 'tuple':
    case 'expression_list':
      return { is: 'array', items: lowerArguments(source, node) };
    case 'set':
      return callBuiltin('py.set', [{ is: 'array', items: lowerArguments(source, node) }], at);
    case 'dictionary':
      return { is: 'object', entries: childrenOf(node).map((child) => lowerEntry(source, child)) };
    case 'list_comprehension':
    case 'generator_expression':
      return lowerComprehension(source, node, lower('body'));
    case 'set_comprehension':
      return callBuiltin('py.set', [lowerComprehension(source, node, lower('body'))], at);
    case 'dictionary_comprehension': {
      const pair: Expression = { is: 'array', items: lowerArguments(source, part(source, node, 'body')) };
      return callBuiltin('py.dict', [lowerComprehension(source, node, pair)], at);
    }
    case 'lambda': {
      const parameters = lowerParameters(source, node.childForFieldName('parameters'));
      return { is: 'function', parameters, body: [{ is: 'return', value: lower('body') }], receives: 'self' };
    }
    case 'conditional_expression':
      return { is: 'conditional', test: lower(1), yes: lower(0), no: lower(2) };
    case 'boolean_operator': {
      const operator = part(source, node, 'operator').type === 'and' ? '&&' : '||';
      return { is: 'logical', operator, left: lower('left'), right: lower('right') };
    }
    case 'not_operator':
      return operation('not', [lower('argument')], at);
    case 'unary_operator':
      return operation(UNARY_OPERATORS.get(part(source, node, 'operator').type) ?? '~', [lower('argument')], at);
    case 'binary_operator':
      return operation(part(source, node, 'operator').type, [lower('left'), lower('right')], at);
    case 'comparison_operator':
      return lowerComparison(source, node);
    case 'named_expression':
      return lowerAssignment(source, part(source, node, 'name'), lower('value'));
    case 'assignment':
      return node.childForFieldName('right')
        ? lowerAssignment(source, part(source, node, 'left'), lower('right'))
        : NONE;
    case 'augmented_assignment': {
      const value = operation(part(source, node, 'operator').type, [lower('left'), lower('right')], at);
      return lowerAssignment(source, part(source, node, 'left'), value);
    }
    default:
      return unsupported(source, node, 'this expression');
  }
}

export function lowerAssignment(source: Source, target: Node, value: Expression): Expression {
  return { is: 'assign', target: lowerTarget(source, target), value, declares: true };
}

export function lowerTarget(source: Source, node: Node): Pattern {
  if (node.type === 'identifier') return { is: 'name', name: node.text, outer: source.outerNames.has(node.text) };
  if (/^(pattern_list|tuple_pattern|list_pattern)$/.test(node.type)) {
    const elements = childrenOf(node).map((child) => {
      const isRest = child.type === 'list_splat_pattern';
      return { target: lowerTarget(source, isRest ? part(source, child, 0) : child), isRest };
    });
    return { is: 'items', elements, at: source.at(node) };
  }
  const lowered = source.expression(node);
  return lowered.is === 'access' ? lowered : unsupported(source, node, 'this assignment');
}

function lowerNumber(source: Source, node: Node): Expression {
  const digits = node.text.replaceAll('_', '');
  const number = Number(digits);
  if (!Number.isFinite(number)) return unsupported(source, node, 'this number');
  if (node.type === 'integer') return literal(numberValue(digits));
  return literal({ ...numberValue(number), spelling: Number.isInteger(number) ? `${number}.0` : undefined });
}

function lowerArguments(source: Source, list: Node): Argument[] {
  return childrenOf(list).map((node): Argument => {
    if (node.type === 'list_splat') return { value: lowerPart(source, node, 0), spread: 'items' };
    if (node.type === 'dictionary_splat') return { value: lowerPart(source, node, 0), spread: 'keywords' };
    if (node.type !== 'keyword_argument') return { value: source.expression(node) };
    return { keyword: part(source, node, 'name').text, value: lowerPart(source, node, 'value'), at: source.at(node) };
  });
}

function lowerCall(source: Source, node: Node): Expression {
  const callee = lowerPart(source, node, 'function');
  if (callee.is === 'name' && callee.name === 'super') return { is: 'super' };
  const list = part(source, node, 'arguments');
  const args = list.type === 'argument_list' ? lowerArguments(source, list) : [{ value: source.expression(list) }];
  return { is: 'call', callee, args, at: source.at(node) };
}

function lowerEntry(source: Source, node: Node): Entry {
  const at = source.at(node);
  if (node.type !== 'pair') return { value: lowerPart(source, node, 0), at };
  return { key: lowerPart(source, node, 'key'), value: lowerPart(source, node, 'value'), at };
}

function lowerSubscript(source: Source, node: Node): Expression {
  const at = source.at(node);
  const object = lowerPart(source, node, 'value');
  const index = part(source, node, 'subscript');
  if (index.type !== 'slice') return { is: 'access', object, key: source.expression(index), subscript: true, at };

  const bounds = [NONE, NONE, NONE];
  let position = 0;
  for (const child of index.children) {
    if (child.type === ':') position++;
    else if (!child.isExtra) bounds[position] = source.expression(child);
  }
  return callBuiltin('py.operator.getslice', [object, ...bounds], at);
}

function lowerComparison(source: Source, node: Node): Expression {
  const at = source.at(node);
  const operands = childrenOf(node).map(source.expression);
  const comparisons = node.childrenForFieldName('operators').map(({ type }, index) => {
    const positive = type.replace(/^not | not$/, '');
    const compared = operation(positive, operands.slice(index, index + 2), at);
    return positive === type ? compared : operation('not', [compared], at);
  });
  return comparisons.reduce((left, right) => ({ is: 'logical', operator: '&&', left, right }));
}

/** Loops that append to a list, in a scope of their own. */
function lowerComprehension(source: Source, node: Node, item: Expression): Expression {
  const at = source.at(node);
  const result: Expression = { is: 'name', name: '%result', at };
  let body: Statement[] = [evaluate(callOf(member(result, 'append', at), [item], at))];
  for (const clause of childrenOf(node).slice(1).reverse()) {
    if (clause.type === 'if_clause') {
      body = [{ is: 'if', test: lowerPart(source, clause, 0), yes: body, no: [] }];
    } else {
      const target = lowerTarget(source, part(source, clause, 'left'));
      body = [{ is: 'forEach', target, declares: true, iterable: lowerPart(source, clause, 'right'), body, at }];
    }
  }
  return runInPlace([declare('%result', { is: 'array', items: [] }), ...body, { is: 'return', value: result }], at);
}
