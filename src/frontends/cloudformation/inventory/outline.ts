import { distinct } from '../../../model/collections.js';
import type { DeclaredResource, StackImport, StackOutline } from '../../../model/stack-outline.js';
import { childrenOf, printableText } from '../../../model/value.js';
import { SERVERLESS_TEMPLATE } from '../../../workspace/scan.js';
import { Evaluator } from '../evaluate/evaluator.js';
import type { Stack } from '../evaluate/stack.js';
import { CDK_METADATA, lackingPolicies } from '../source/policies.js';
import { field, type Syntax } from '../source/syntax.js';

/** Conditions are not looked at: a wrong parameter would otherwise hide a resource that is deployed. */
export function outlineOf(top: Stack): StackOutline {
  const stacks = treeOf(top);
  const sources = new Map<string, ReadonlySet<string>>();
  for (const stack of stacks) {
    const opened = [...stack.expansion.declarations.keys()].filter((logicalId) => stack.nested(logicalId)?.stack);
    for (const file of stack.run.library.sourcesOf(stack.template)) {
      // A template that is used twice may lead to a nested one only once.
      sources.set(file, new Set(opened.filter((logicalId) => sources.get(file)?.has(logicalId) ?? true)));
    }
  }
  return {
    madeBy: makerOf(top),
    sources,
    declared: stacks.flatMap(declaredIn),
    unretainable: stacks.flatMap((stack) =>
      (stack.expansion.unretainable ?? []).map((one) => ({
        ...one,
        addresses: one.addresses.map((logicalId) => stack.addressOf(logicalId)),
      })),
    ),
    imports: distinct(stacks.flatMap(importsOf)),
  };
}

function treeOf(stack: Stack): Stack[] {
  return [stack, ...stack.children().flatMap(treeOf)];
}

function makerOf({ run, template, expansion }: Stack): StackOutline['madeBy'] {
  if (template.file.endsWith(SERVERLESS_TEMPLATE)) return 'serverless';
  const hasCdkMarks = [...expansion.declarations.values()].some(
    ({ type, body }) => type === CDK_METADATA || field(body, 'Metadata', 'aws:cdk:path'),
  );
  return hasCdkMarks || run.cdk.targetOf(template) ? 'cdk' : undefined;
}

function declaredIn(stack: Stack): DeclaredResource[] {
  const { nesting } = stack.placement;
  return [...stack.expansion.declarations.values()]
    .filter(({ logicalId, type }) => type !== CDK_METADATA && !stack.nested(logicalId)?.stack)
    .map(({ logicalId, type, at, body, generatedBy }) => {
      return { logicalId, nesting, type, at, generatedBy, isRetained: lackingPolicies(body).length === 0 };
    });
}

function importsOf(stack: Stack): StackImport[] {
  const reader = new Evaluator(stack).aside();
  const names = new Set<string | undefined>();
  function visit(node: Syntax): void {
    const written = field(node, 'Fn::ImportValue');
    if (written) names.add(printableText(reader.evaluate(written)));
    for (const child of childrenOf(node)) visit(child);
  }
  visit(stack.template.body);
  return Array.from(names, (name) => ({
    name,
    exporters: name === undefined ? [] : stack.run.exports.exportersOf(name, stack),
  }));
}
