import { printableText, type Value } from '../../../model/value.js';

/** Template text as written: a `Value` with positions, in which a function is a map in its long form. */
export type Syntax = Value;

interface FunctionCall {
  readonly name: string;
  readonly argument: Syntax;
}

const NO_ENTRIES: ReadonlyMap<string, Value> = new Map();

export function entriesOf(node: Value | undefined): ReadonlyMap<string, Value> {
  return node?.is === 'map' ? node.entries : NO_ENTRIES;
}

export function field(node: Value | undefined, ...keys: readonly string[]): Value | undefined {
  const found = keys.reduce((current, key) => entriesOf(current).get(key), node);
  return found?.is === 'null' ? undefined : found;
}

/** Where a template takes a list, it often takes a lone item too. */
export function itemsOf(node: Value | undefined): readonly Value[] {
  if (node === undefined || node.is === 'null') return [];
  return node.is === 'list' ? node.items : [node];
}

export function functionOf(node: Syntax | undefined): FunctionCall | undefined {
  if (node?.is !== 'map' || node.entries.size !== 1) return undefined;
  for (const [name, argument] of node.entries) {
    if (name === 'Ref' || /^(Fn::(?!ForEach::)|Rain::)/.test(name)) return { name, argument };
  }
  return undefined;
}

/** Whether a parameter is marked secret, in any of YAML's words for true. */
export function isNoEcho(parameter: Syntax | undefined): boolean {
  return /^(true|yes|on)$/i.test(printableText(field(parameter, 'NoEcho')) ?? '');
}

/** The same list or map with each child replaced; itself if none changes. */
export function mapChildren(node: Value, change: (child: Value, key?: string) => Value): Value {
  if (node.is === 'list') {
    const items = node.items.map((item) => change(item));
    return items.every((item, index) => item === node.items[index]) ? node : { ...node, items };
  }
  if (node.is !== 'map') return node;
  let entries: Map<string, Value> | undefined;
  for (const [key, child] of node.entries) {
    const changed = change(child, key);
    if (changed === child) continue;
    entries ??= new Map(node.entries);
    entries.set(key, changed);
  }
  return entries ? { ...node, entries } : node;
}
