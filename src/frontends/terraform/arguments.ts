import { computedFrom, shapedBy } from '../../eval/operators.js';
import { listValue, type MapValue, mapValue, unknownValue, type Value } from '../../model/value.js';
import { nestedName } from './config/module.js';
import { pairsOf } from './expression/collections.js';
import { evaluate } from './expression/evaluate.js';
import { bind, type Scope } from './expression/scope.js';
import type { DeploymentRun } from './run.js';
import { argumentOf, type Block, type Body, blocksOf, leadingNames } from './syntax/tree.js';

/** The names of a body's arguments and nested blocks, each once. */
export function namesIn({ attributes, blocks }: Body): string[] {
  return [...new Set([...attributes.keys(), ...blocks.map(nestedName)])];
}

export function nestedBlocks(body: Body, name: string): Block[] {
  return body.blocks.filter((block) => nestedName(block) === name);
}

/** The bodies that a nested block gives its items. */
export function contentOf(block: Block): Body[] {
  return block.type === 'dynamic' ? blocksOf(block.body, 'content').map(({ body }) => body) : [block.body];
}

/** One argument, or all the nested blocks of one name as a list of maps. Undefined if there is neither. */
export function evaluateArgument(body: Body, name: string, scope: Scope, run: DeploymentRun): Value | undefined {
  const attribute = body.attributes.get(name);
  if (attribute) {
    const { expression, at } = attribute;
    return { ...run.guard(`The argument ${name}`, at, () => evaluate(expression, scope), scope), at };
  }
  const blocks = nestedBlocks(body, name);
  const at = blocks[0]?.at;
  return at && { ...run.guard(`The block ${name}`, at, () => evaluateBlocks(blocks, scope, run), scope), at };
}

export function objectOfArguments(names: readonly string[], read: (name: string) => Value | undefined): MapValue {
  const entries = new Map<string, Value>();
  for (const name of names) {
    const value = read(name);
    if (value) entries.set(name, value);
  }
  return { is: 'map', entries };
}

function evaluateBlocks(blocks: readonly Block[], scope: Scope, run: DeploymentRun): Value {
  const items: Value[] = [];
  const collections: Value[] = [];

  function addItem(block: Block, inner: Scope): void {
    for (const body of contentOf(block)) {
      const item = objectOfArguments(namesIn(body), (name) => evaluateArgument(body, name, inner, run));
      items.push({ ...item, at: block.at });
    }
  }

  for (const block of blocks) {
    const source = block.type === 'dynamic' ? argumentOf(block.body, 'for_each') : undefined;
    if (!source) {
      addItem(block, scope);
      continue;
    }
    const collection = evaluate(source, scope);
    if (collection.is === 'unknown') return computedFrom([collection], unknownValue(collection.why));
    collections.push(collection);
    const [iterator = nestedName(block)] = leadingNames(argumentOf(block.body, 'iterator'));
    const pairs = pairsOf(collection);
    run.spend(pairs.length, source.at);
    for (const [key, value] of pairs) addItem(block, bind(scope, iterator, mapValue(Object.entries({ key, value }))));
  }
  const marked = collections.filter((collection) => collection.from || collection.secret);
  return shapedBy(marked, listValue(items));
}
