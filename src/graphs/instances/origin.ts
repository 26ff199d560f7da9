import { itemOf } from '../../eval/operators.js';
import { contentsOf } from '../../model/contents.js';
import { jsonText } from '../../model/json.js';
import {
  childrenOf,
  type Derivation,
  isScalar,
  type Operator,
  printableText,
  scalarText,
  type Value,
} from '../../model/value.js';

/** The derivation of a value that belongs to one instance, though nothing in the module computes it. */
export const PER_INSTANCE: Derivation = { op: 'call', operator: 'opaque', args: [] };

export function argsOf(value: Value | undefined, ...operators: Operator[]): readonly Value[] | undefined {
  const from = value?.from;
  return from?.op === 'call' && operators.includes(from.operator) ? from.args : undefined;
}

export function isTrue(value: Value | undefined): boolean {
  return printableText(value) === 'true';
}

/** Traces the values of one instance back through the steps that only hand them on. */
export class OriginTracer {
  readonly #origins = new Map<Value, Value>();

  constructor(
    private readonly unit: string,
    private readonly isInnerUnit: (unit: string) => boolean,
    private readonly resolve: (value: Value) => Value,
  ) {}

  /** The earliest value that is still the same one, give or take a conversion. It keeps the first reference met. */
  origin(value: Value): Value {
    let origin = this.#origins.get(value);
    if (!origin) {
      const earlier = value.secret ? undefined : this.#stepBack(value);
      origin = earlier ? this.origin(earlier) : value;
      if (earlier && value.refersTo) origin = { ...origin, refersTo: value.refersTo };
      this.#origins.set(value, origin);
    }
    return origin;
  }

  /** An item of a list or map, with the most telling derivation that it has. */
  child(container: Value, key: string | number): Value | undefined {
    const origin = this.origin(container);
    const own = rawChild(container, key);
    if (!own || !origin.from) return own && (rawChild(origin, key) ?? own);

    const source = this.#sourceOf(origin, key);
    if (source) return own.refersTo ? { ...source, refersTo: own.refersTo } : source;
    const isRebuilt = argsOf(origin, 'opaque', 'tagList', 'append') !== undefined;
    if (isRebuilt && (own.from || own.refersTo || !isScalar(own))) return own;
    return itemOf(origin, key, own);
  }

  /** The names of the unit's inputs that the value follows from, as far as a glance shows. */
  inputsOf(value: Value, depth = 4): string[] {
    const { from } = this.origin(value);
    if (from?.op === 'input') return from.unit === this.unit ? [from.name] : [];
    if (from?.op !== 'call' || depth === 0) return [];
    return [...new Set(from.args.slice(0, 4).flatMap((arg) => this.inputsOf(arg, depth - 1)))];
  }

  #stepBack(value: Value): Value | undefined {
    const { from } = value;
    if (from?.op === 'input') return from.unit !== this.unit && this.isInnerUnit(from.unit) ? from.given : undefined;
    if (from?.op !== 'call') return undefined;

    const [first, second, third] = from.args;
    if (!first) return undefined;
    switch (from.operator) {
      case 'toString':
        return first;
      case 'concat':
      case 'merge':
      case 'append':
        return second ? undefined : first;
      case 'lookup':
        return second && (this.#itemAt(first, second) ?? this.#fallback(first, second, third));
      case 'get':
      case 'element':
        return second && this.#itemAt(first, second);
      case 'opaque':
        return this.#leavesAsIs(from.args, value) ? first : undefined;
      default:
        return undefined;
    }
  }

  /** Undefined where taking the item is itself the step to show, as from an input. */
  #itemAt(container: Value, key: Value): Value | undefined {
    const name = printableText(key);
    if (name === undefined || this.origin(key).from) return undefined;
    const item = this.child(container, name);
    const [takenFrom] = argsOf(item, 'get') ?? [];
    return takenFrom === this.origin(container) ? undefined : item;
  }

  #fallback(map: Value, key: Value, fallback: Value | undefined): Value | undefined {
    const name = printableText(key);
    return map.is === 'map' && name !== undefined && !map.entries.has(name) ? fallback : undefined;
  }

  /** The argument that a merge, a conditional or a concatenation took this item from. */
  #sourceOf(container: Value, key: string | number): Value | undefined {
    const merged = argsOf(container, 'merge')?.findLast((map) => rawChild(map, key));
    if (merged) return this.child(merged, key);

    const [condition, whenTrue, whenFalse] = argsOf(container, 'if') ?? [];
    const taken = condition && (isTrue(this.resolve(condition)) ? whenTrue : whenFalse);
    if (taken) return this.child(taken, key);

    let index = Number(key);
    for (const list of argsOf(container, 'append') ?? []) {
      if (list.is !== 'list') return undefined;
      if (index < list.items.length) return this.child(list, index);
      index -= list.items.length;
    }
    return undefined;
  }

  /** A conversion, or a function such as `trimsuffix` or `distinct` that found nothing to do. */
  #leavesAsIs([first, ...others]: readonly Value[], result: Value): boolean {
    if (!first || others.some((other) => contentsOf(other).derived)) return false;
    const before = this.resolve(first);
    if (isScalar(before) && isScalar(result)) {
      const isCoincidence = result.is !== 'string' && (before.is !== 'string' || others.length > 0);
      return !isCoincidence && scalarText(before) === scalarText(result);
    }
    if (before.is !== result.is || [...childrenOf(before)].length !== [...childrenOf(result)].length) return false;
    return !contentsOf(before).unknown && !contentsOf(result).unknown && jsonText(before) === jsonText(result);
  }
}

function rawChild(container: Value, key: string | number): Value | undefined {
  if (container.is === 'list') return container.items[Number(key)];
  return container.is === 'map' ? container.entries.get(String(key)) : undefined;
}
