import type { Body, Expression, ExpressionOf, Step } from './tree.js';

/** Every reference that is written in an expression, whether or not evaluation would reach it. */
export function referencesIn(expression: Expression): ExpressionOf<'reference'>[] {
  return expressionsIn(expression).filter((each) => each.is === 'reference');
}

/** An expression and all its parts. */
export function expressionsIn(expression: Expression): Expression[] {
  const queue = [expression];
  for (const each of queue) for (const part of partsOf(each)) queue.push(part);
  return queue;
}

export function referencesInBody({ attributes, blocks }: Body): ExpressionOf<'reference'>[] {
  const own = [...attributes.values()].flatMap(({ expression }) => referencesIn(expression));
  return [...own, ...blocks.flatMap(({ body }) => referencesInBody(body))];
}

export function partsOf(node: Expression): readonly Expression[] {
  switch (node.is) {
    case 'literal':
      return [];
    case 'template':
      return node.parts;
    case 'repeat':
      return [node.loop.collection, node.body];
    case 'reference':
      return node.steps.flatMap(keysOf);
    case 'access':
      return [node.of, ...node.steps.flatMap(keysOf)];
    case 'tuple':
      return node.items;
    case 'object':
      return node.items.flat();
    case 'call':
      return node.args;
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'conditional':
      return [node.condition, node.whenTrue, node.whenFalse];
    case 'for':
      return [node.loop.collection, node.key, node.value, node.filter].filter((part) => part !== undefined);
  }
}

function keysOf(step: Step): Expression[] {
  if (step.is === 'splat') return step.each.flatMap(keysOf);
  return step.is === 'index' ? [step.key] : [];
}
