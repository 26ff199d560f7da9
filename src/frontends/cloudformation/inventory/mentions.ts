import type { Mention } from '../../../model/estate.js';
import { childrenOf, printableText } from '../../../model/value.js';
import type { Stack } from '../evaluate/stack.js';
import { functionOf, itemsOf, type Syntax } from '../source/syntax.js';
import { sectionOf } from '../source/template.js';

/** The outputs that name resources. Evaluating one can have effects on other stacks, so only its text is read. */
export function mentionsIn(stack: Stack): Mention[] {
  return [...sectionOf(stack.template, 'Outputs')].flatMap(([name, body]) => {
    const named = [...new Set(namesIn(body))].filter((logicalId) => stack.expansion.declarations.has(logicalId));
    if (named.length === 0) return [];
    const resources = named.map((logicalId) => stack.idOf(logicalId));
    return { address: stack.addressOf(`Outputs.${name}`), at: body.at ?? stack.template.at, resources };
  });
}

function namesIn(node: Syntax): string[] {
  const call = functionOf(node);
  const text = printableText(itemsOf(call?.argument)[0]) ?? '';
  const inner = [...childrenOf(node)].flatMap(namesIn);
  if (call?.name === 'Ref' || call?.name === 'Fn::GetAtt') return [text.replace(/\..*/, ''), ...inner];
  if (call?.name === 'Fn::Sub') return [...(text.match(/(?<=\$\{)\w+/g) ?? []), ...inner];
  return inner;
}
