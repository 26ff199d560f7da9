import { ts } from 'ts-morph';
import { type Element, type Expression, type Pattern, text } from '../syntax.js';
import { type Source, unsupported } from './source.js';

const HOLE: Element = { target: { is: 'name', name: '%ignored' } };

export function lowerKey(source: Source, name: ts.PropertyName): Expression {
  return ts.isComputedPropertyName(name) ? source.expression(name.expression) : text(name.text);
}

/** What a declaration or parameter binds. */
export function lowerBinding(source: Source, name: ts.BindingName): Pattern {
  if (ts.isIdentifier(name)) return { is: 'name', name: name.text };

  const elements = name.elements.map((element): Element => {
    if (ts.isOmittedExpression(element)) return HOLE;
    const key = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
    return {
      target: lowerBinding(source, element.name),
      key: key && lowerKey(source, key),
      fallback: element.initializer && source.expression(element.initializer),
      isRest: element.dotDotDotToken !== undefined,
    };
  });
  return { is: ts.isArrayBindingPattern(name) ? 'items' : 'fields', elements, at: source.at(name) };
}

/** The left side of an assignment. */
export function lowerTarget(source: Source, node: ts.Expression): Pattern {
  if (ts.isArrayLiteralExpression(node)) {
    const elements = node.elements.map((element) => ({ target: lowerTarget(source, element) }));
    return { is: 'items', elements, at: source.at(node) };
  }
  const lowered = source.expression(node);
  return lowered.is === 'name' || lowered.is === 'access' ? lowered : unsupported(source, node, 'this assignment');
}

export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isOmittedExpression(element) ? [] : boundNames(element.name)));
}
