import type { Node } from 'web-tree-sitter';
import type { Span } from '../../../model/span.js';
import { type Expression, type Statement, syntaxError, type Unsupported } from '../syntax.js';

/** One file being lowered. Expressions, statements and definitions reach one another through it. */
export interface Source {
  /** The names that the function being lowered declares `global` or `nonlocal`. */
  outerNames: Set<string>;
  at(node: Node): Span;
  expression(node: Node): Expression;
  block(node: Node): Statement[];
}

export function childrenOf(node: Node): Node[] {
  return node.namedChildren.filter((child) => !child.isExtra);
}

/** A child that the grammar requires: by field name, or by position. */
export function part(source: Source, node: Node, which: string | number): Node {
  const child = typeof which === 'string' ? node.childForFieldName(which) : childrenOf(node).at(which);
  if (!child) throw syntaxError(source.at(node));
  return child;
}

export function lowerPart(source: Source, node: Node, which: string | number): Expression {
  return source.expression(part(source, node, which));
}

export function unsupported(source: Source, node: Node, what: string): Unsupported {
  const mentions = [...new Set(node.descendantsOfType('identifier').map((name) => name.text))];
  return { is: 'unsupported', what, mentions, hasCall: node.descendantsOfType('call').length > 0, at: source.at(node) };
}
