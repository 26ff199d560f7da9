import { LIMITS } from '../../../model/limits.js';
import { isScalar, listValue, printableText, scalarText, stringValue, type Value } from '../../../model/value.js';
import { overLimit } from '../findings.js';
import { functionOf, itemsOf, mapChildren, type Syntax } from '../source/syntax.js';
import type { Reader } from './scope.js';

export const LOOP_PREFIX = 'Fn::ForEach::';

/** Expands `Fn::ForEach` at every depth. A loop whose collection is not known stays as it is. */
export function expandLoops(reader: Reader, section: Syntax): Syntax {
  let produced = 0;

  function expand(node: Syntax): Syntax {
    if (node.is !== 'map' || ![...node.entries.keys()].some((key) => key.startsWith(LOOP_PREFIX))) {
      return mapChildren(node, expand);
    }
    const entries = new Map<string, Syntax>();
    for (const [key, child] of node.entries) {
      const repeated = key.startsWith(LOOP_PREFIX)
        ? (repeat(child) ?? [[key, child]])
        : [[key, expand(child)] as const];
      for (const [name, value] of repeated) {
        // Two unexpanded inner loops share a name; any other clash is CloudFormation's error too.
        if (entries.has(name) && !name.startsWith(LOOP_PREFIX)) {
          const message = `Fn::ForEach gives the key ${name} twice; the later one is used.`;
          reader.warn({ code: 'duplicate-key', message, at: child.at });
        }
        entries.set(name, value);
      }
    }
    return { ...node, entries };
  }

  function repeat(loop: Syntax): (readonly [string, Syntax])[] | undefined {
    const [identifier, collection, body] = itemsOf(loop);
    const name = printableText(identifier);
    const list = collection && reader.evaluate(collection);
    if (name === undefined || body?.is !== 'map' || list?.is !== 'list' || list.secret) return undefined;
    const items = list.items.flatMap((item) => printableText(item) ?? []);
    if (items.length < list.items.length) return undefined;
    return items.flatMap((item) => {
      const expanded = expand(bind(body, name, item));
      return expanded.is === 'map' ? [...expanded.entries] : [];
    });
  }

  function bind(node: Syntax, name: string, item: string): Syntax {
    if (++produced > LIMITS.collectionItems) {
      const problem = `has loops that expand to more than the limit of ${LIMITS.collectionItems} items`;
      throw overLimit(problem, node.at ?? reader.scope.template.at);
    }
    const intrinsic = functionOf(node);
    if (intrinsic?.name === 'Ref' && printableText(intrinsic.argument) === name) {
      return { ...stringValue(item), at: node.at };
    }
    if (node.is !== 'map') return mapChildren(node, (child) => bind(child, name, item));

    const entries = Array.from(node.entries, ([key, child]): [string, Value] => {
      const bound = bind(child, name, item);
      return [fill(key, name, item), NAMING_KEYS.has(key) ? fillFirst(bound, name, item) : bound];
    });
    return { ...node, entries: new Map(entries) };
  }

  return expand(section);
}

/** Keys whose text, or first item, may hold the loop's identifier. */
const NAMING_KEYS = new Set(['Fn::Sub', 'Ref', 'Fn::GetAtt', 'Fn::If', 'Condition', 'DependsOn']);

function fillFirst(node: Syntax, name: string, item: string): Syntax {
  if (isScalar(node)) return { ...stringValue(fill(scalarText(node), name, item)), at: node.at };
  const [first, ...rest] = node.is === 'list' ? node.items : [];
  return first ? { ...listValue([fillFirst(first, name, item), ...rest]), at: node.at } : node;
}

function fill(text: string, name: string, item: string): string {
  if (!text.includes('{')) return text;
  return text.replaceAll(`\${${name}}`, () => item).replaceAll(`&{${name}}`, item.replace(/[^A-Za-z0-9]/g, ''));
}
