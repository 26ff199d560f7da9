import { childrenOf, type Loop, type Value } from '../../../model/value.js';
import type { Stack } from '../evaluate/stack.js';
import { field } from '../source/syntax.js';

/** What may differ in another stack from the same template, and does not follow from its parameters, region or account. */
const UNTRACED = /AWS::(StackName|StackId|NotificationARNs)|Fn::(ImportValue|Transform)|\{\{resolve:/;

export function switchOf(condition: Value): Loop | undefined {
  return condition.from && { over: condition, isSwitch: true };
}

/** The condition of each resource, even one that is left out. Undefined if more than these could set another stack apart. */
export function switchesIn(stack: Stack): Map<string, Loop> | undefined {
  const { body, transforms } = stack.template;
  const parts = ['Conditions', 'Mappings', 'Resources'].flatMap((section) => field(body, section) ?? []);
  if (transforms.length > 0 || parts.some(holdsUntraced)) return undefined;
  const switches = [...stack.expansion.declarations].flatMap(([logicalId, declaration]) => {
    const loop = switchOf(stack.conditionOf(declaration.body));
    return loop ? [[logicalId, loop] as const] : [];
  });
  return new Map(switches);
}

function holdsUntraced(node: Value): boolean {
  if (node.is === 'string') return UNTRACED.test(node.value);
  const keys = node.is === 'map' ? [...node.entries.keys()] : [];
  return keys.some((key) => UNTRACED.test(key)) || [...childrenOf(node)].some(holdsUntraced);
}
