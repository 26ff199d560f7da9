import { ts } from 'ts-morph';
import type { Span } from '../../../model/span.js';
import type { ClassNode, Expression, FunctionNode, Statement, Unsupported } from '../syntax.js';

/** One file being lowered. Expressions, statements and declarations reach one another through it. */
export interface Source {
  at(node: ts.Node): Span;
  expression(node: ts.Expression): Expression;
  statements(nodes: readonly ts.Statement[]): Statement[];
  function(node: ts.FunctionLikeDeclaration): FunctionNode;
  class(node: ts.ClassLikeDeclaration): ClassNode;
}

export function unsupported(source: Source, node: ts.Node, what: string): Unsupported {
  const mentions = new Set<string>();
  let hasCall = false;
  visitAll(node, (child) => {
    if (ts.isIdentifier(child)) mentions.add(child.text);
    if (child.kind === ts.SyntaxKind.ThisKeyword) mentions.add('this');
    hasCall ||= ts.isCallOrNewExpression(child);
  });
  return { is: 'unsupported', what, mentions: [...mentions], hasCall, at: source.at(node) };
}

/** A visitor that returns false is not shown the node's children. */
export function visitAll(node: ts.Node, visit: (node: ts.Node) => unknown): void {
  if (visit(node) !== false) ts.forEachChild(node, (child) => visitAll(child, visit));
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isAssignment({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}
