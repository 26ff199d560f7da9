import { ts } from 'ts-morph';
import { boolValue, NULL, numberValue } from '../../../model/value.js';
import {
  type Argument,
  callBuiltin,
  callOf,
  declare,
  type Entry,
  type Expression,
  literal,
  member,
  operation,
  runInPlace,
  text,
  UNDEFINED,
} from '../syntax.js';
import { lowerKey, lowerTarget } from './patterns.js';
import { isAssignment, type Source, unsupported } from './source.js';

const { SyntaxKind } = ts;

const KEYWORDS = new Map<ts.SyntaxKind, Expression>([
  [SyntaxKind.TrueKeyword, literal(boolValue(true))],
  [SyntaxKind.FalseKeyword, literal(boolValue(false))],
  [SyntaxKind.NullKeyword, literal(NULL)],
  [SyntaxKind.OmittedExpression, literal(UNDEFINED)],
  [SyntaxKind.SuperKeyword, { is: 'super' }],
]);

const PREFIX_OPERATORS = new Map([
  [SyntaxKind.ExclamationToken, 'not'],
  [SyntaxKind.MinusToken, 'negate'],
  [SyntaxKind.PlusToken, 'toNumber'],
]);

export function lowerExpression(source: Source, node: ts.Expression): Expression {
  const keyword = KEYWORDS.get(node.kind);
  if (keyword) return keyword;
  if (ts.isStringLiteralLike(node)) return text(node.text);
  if (ts.isNumericLiteral(node)) return literal(numberValue(Number(node.text)));
  if (isTransparent(node)) return source.expression(node.expression);

  const at = source.at(node);
  if (ts.isIdentifier(node)) {
    return node.text === 'undefined' ? literal(UNDEFINED) : { is: 'name', name: node.text, at };
  }
  if (node.kind === SyntaxKind.ThisKeyword) return { is: 'name', name: 'this', at };
  if (ts.isPropertyAccessExpression(node)) {
    return { ...member(source.expression(node.expression), node.name.text, at), optional: ts.isOptionalChain(node) };
  }
  if (ts.isElementAccessExpression(node)) {
    const [object, key] = [source.expression(node.expression), source.expression(node.argumentExpression)];
    return { is: 'access', object, key, subscript: true, optional: ts.isOptionalChain(node), at };
  }
  if (ts.isCallOrNewExpression(node)) return lowerCall(source, node);
  if (ts.isObjectLiteralExpression(node)) {
    return { is: 'object', entries: node.properties.map((property) => lowerEntry(source, property)) };
  }
  if (ts.isArrayLiteralExpression(node)) return { is: 'array', items: lowerArguments(source, node.elements) };
  if (ts.isTemplateExpression(node)) return lowerTemplate(source, node);
  if (ts.isTaggedTemplateExpression(node)) return lowerTaggedTemplate(source, node);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return source.function(node);
  if (ts.isClassExpression(node)) return source.class(node);
  if (ts.isBinaryExpression(node)) return lowerBinary(source, node);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return lowerUnary(source, node);
  if (ts.isTypeOfExpression(node)) return operation('typeof', [source.expression(node.expression)], at);
  if (ts.isVoidExpression(node)) return operation(',', [source.expression(node.expression), literal(UNDEFINED)], at);
  if (ts.isConditionalExpression(node)) {
    const [yes, no] = [source.expression(node.whenTrue), source.expression(node.whenFalse)];
    return { is: 'conditional', test: source.expression(node.condition), yes, no };
  }
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf('/');
    return callBuiltin('js.RegExp', [text(node.text.slice(1, end)), text(node.text.slice(end + 1))], at);
  }
  if (ts.isDeleteExpression(node)) {
    const target = source.expression(node.expression);
    if (target.is === 'access') return callBuiltin('js.Reflect.deleteProperty', [target.object, target.key], at);
  }
  return unsupported(source, node, 'this expression');
}

/** Types change nothing, and a promise or Output stands for its value. */
function isTransparent(node: ts.Node): node is ts.Node & { readonly expression: ts.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node) ||
    ts.isAwaitExpression(node)
  );
}

function lowerArguments(source: Source, nodes: readonly ts.Expression[]): Argument[] {
  return nodes.map((node) =>
    ts.isSpreadElement(node)
      ? { value: source.expression(node.expression), spread: 'items' }
      : { value: source.expression(node) },
  );
}

function lowerCall(source: Source, node: ts.CallExpression | ts.NewExpression): Expression {
  const at = source.at(node);
  const [first] = node.arguments ?? [];
  const callee = node.expression;
  const loads = callee.kind === SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require');
  if (loads && first && ts.isStringLiteralLike(first)) return { is: 'import', module: first.text, at };
  if (loads) return unsupported(source, node, 'an import of a computed name');

  const args = lowerArguments(source, node.arguments ?? []);
  return { is: 'call', callee: source.expression(callee), args, optional: ts.isOptionalChain(node), at };
}

function lowerEntry(source: Source, node: ts.ObjectLiteralElementLike): Entry {
  const at = source.at(node);
  if (ts.isSpreadAssignment(node)) return { value: source.expression(node.expression), at };

  const key = lowerKey(source, node.name);
  if (ts.isPropertyAssignment(node)) return { key, value: source.expression(node.initializer), at };
  if (ts.isShorthandPropertyAssignment(node)) return { key, value: source.expression(node.name), at };
  if (ts.isMethodDeclaration(node)) return { key, value: source.function(node), at };
  return { key, value: unsupported(source, node, 'an accessor of an object'), at };
}

function lowerTemplate(source: Source, node: ts.TemplateExpression): Expression {
  const rest = node.templateSpans.flatMap((span) => [source.expression(span.expression), text(span.literal.text)]);
  return { is: 'template', parts: [text(node.head.text), ...rest] };
}

function lowerTaggedTemplate(source: Source, node: ts.TaggedTemplateExpression): Expression {
  const { template } = node;
  const spans = ts.isTemplateExpression(template) ? template.templateSpans : [];
  const head = ts.isTemplateExpression(template) ? template.head : template;
  const strings = [head, ...spans.map((span) => span.literal)].map((part) => ({ value: text(part.text) }));
  const values = spans.map((span) => source.expression(span.expression));
  return callOf(source.expression(node.tag), [{ is: 'array', items: strings }, ...values], source.at(node));
}

function lowerBinary(source: Source, node: ts.BinaryExpression): Expression {
  const token = ts.tokenToString(node.operatorToken.kind) ?? '';
  const assigns = isAssignment(node);
  const operator = assigns ? token.slice(0, -1) : token;

  let value = source.expression(node.right);
  if (operator === '&&' || operator === '||' || operator === '??') {
    value = { is: 'logical', operator, left: source.expression(node.left), right: value };
  } else if (operator !== '') {
    value = operation(operator, [source.expression(node.left), value], source.at(node));
  }
  return assigns ? { is: 'assign', target: lowerTarget(source, node.left), value, declares: false } : value;
}

function lowerUnary(source: Source, node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Expression {
  const at = source.at(node);
  const operand = source.expression(node.operand);
  const prefix = PREFIX_OPERATORS.get(node.operator);
  if (prefix) return operation(prefix, [operand], at);
  if (node.operator === SyntaxKind.TildeToken) return unsupported(source, node, 'the operator ~');

  const step = literal(numberValue(node.operator === SyntaxKind.PlusPlusToken ? 1 : -1));
  const value = operation('+', [operand, step], at);
  const updated: Expression = { is: 'assign', target: lowerTarget(source, node.operand), value, declares: false };
  return ts.isPrefixUnaryExpression(node) ? updated : operation('-', [updated, step], at);
}

/** An object of constants, whose members may name the earlier ones. */
export function lowerEnum(source: Source, node: ts.EnumDeclaration): Expression {
  const at = source.at(node);
  let next = literal(numberValue(0));
  const entries: Entry[] = [];
  const constants = node.members.map(({ name, initializer }) => {
    const label = ts.isComputedPropertyName(name) ? '' : name.text;
    const constant = declare(label, initializer ? source.expression(initializer) : next);
    const value: Expression = { is: 'name', name: label, at };
    entries.push({ key: text(label), value, at });
    next = operation('+', [value, literal(numberValue(1))], at);
    return constant;
  });
  return runInPlace([...constants, { is: 'return', value: { is: 'object', entries } }], at);
}
