import { itemOf } from '../../eval/operators.js';
import { contentsOf } from '../../model/contents.js';
import { jsonText } from '../../model/json.js';
import {
  childrenOf,
  type Derivation,
  isScalar,
  type Loop,
  type Operator,
  printableText,
  scalarText,
  type Value,
} from '../../model/value.js';

/** The derivation of a value that belongs to one instance, though nothing in the module computes it. */
export const PER_INSTANCE: Derivation = { op: 'call', operator: 'opaque', args: [] };

/** A value's `shape` is its keys or its length, or for a scalar whether it is null or empty. */
export type Aspect = 'value' | 'shape';

/** Told of each thing that must stay as it is for a step back to be right. `loop` is set where a key was taken as fixed. */
export type Assume = (value: Value, aspect: Aspect, isLoop?: boolean) => void;

interface Surroundings {
  readonly unit: string;
  isInnerUnit(unit: string): boolean;
  resolve(value: Value): Value;
  isConstant(value: Value): boolean;
  /** Whether the template has a variable for this loop's key. */
  isIterated(loop: Loop | undefined): boolean;
}

const CONVERSIONS = new Set([undefined, 'tobool', 'tonumber', 'tolist', 'tomap']);

export function argsOf(value: Value | undefined, ...operators: Operator[]): readonly Value[] | undefined {
  const from = value?.from;
  return from?.op === 'call' && operators.includes(from.operator) ? from.args : undefined;
}

export function functionOf({ from }: Value): string | undefined {
  return from?.op === 'call' ? from.name : undefined;
}

export function isTrue(value: Value | undefined): boolean {
  return printableText(value) === 'true';
}

/** Whether it has an item for each instance of a repeated block, as `queue[*].arn` has. */
export function isAllOfBlock(value: Value | undefined): boolean {
  if (!value?.from) return value?.repeatedBy !== undefined;
  const [source, other] = argsOf(value, functionOf(value) === 'values' ? 'opaque' : 'shaped') ?? [];
  return !other && isAllOfBlock(source);
}

/** What of a loop's count or collection decides its keys. */
export function aspectOfKeys({ over }: Loop): Aspect {
  return over.is === 'map' ? 'shape' : 'value';
}

/** Whether two blocks repeat in step, as a role and its policy do. */
export function isSameLoop(a: Loop | undefined, b: Loop | undefined): boolean {
  return a === b || (a?.over.from !== undefined && b !== undefined && isSameComputation(a.over, b.over, 4));
}

function isSameComputation(a: Value, b: Value, depth: number): boolean {
  const [one, other] = [a.from, b.from];
  if (!one || !other) return !one && !other && isScalar(a) && isScalar(b) && scalarText(a) === scalarText(b);
  if (one === other) return true;
  if (depth === 0 || one.op !== 'call' || other.op !== 'call' || one.args.length !== other.args.length) return false;
  // Two loops or unnamed functions may do anything with the same arguments.
  const isOwn = one.operator === 'shaped' || (one.operator === 'opaque' && one.name === undefined);
  const isSameStep = !isOwn && one.operator === other.operator && one.name === other.name;
  return isSameStep && one.args.every((arg, at) => isSameComputation(arg, other.args[at] ?? arg, depth - 1));
}

/** Traces the values of one instance back through the steps that only hand them on. */
export class OriginTracer {
  readonly #origins = new Map<Value, { readonly origin: Value; readonly assumed: Parameters<Assume>[] }>();

  constructor(private readonly around: Surroundings) {}

  /** The earliest value that is still the same one, give or take a conversion. It keeps the first reference met. */
  origin(value: Value, assume: Assume = () => {}): Value {
    let traced = this.#origins.get(value);
    if (!traced) {
      const assumed: Parameters<Assume>[] = [];
      const note: Assume = (...assumption) => assumed.push(assumption);
      const earlier = value.secret ? undefined : this.#stepBack(value, note);
      if (!earlier) assumed.length = 0;
      const origin = earlier ? this.origin(earlier, note) : value;
      traced = { origin: earlier && value.refersTo ? { ...origin, refersTo: value.refersTo } : origin, assumed };
      this.#origins.set(value, traced);
    }
    for (const assumption of traced.assumed) assume(...assumption);
    return traced.origin;
  }

  /** An item of a list or map, with the most telling derivation that it has. */
  child(container: Value, key: string | number, assume: Assume = () => {}): Value | undefined {
    const origin = this.origin(container, assume);
    const own = rawChild(container, key);
    if (!own || !origin.from) return own && (rawChild(origin, key) ?? own);

    const source = this.#sourceOf(origin, key, assume);
    if (source) return own.refersTo ? { ...source, refersTo: own.refersTo } : source;
    const isRebuilt = argsOf(origin, 'opaque', 'tagList', 'append') && (own.from || own.refersTo || !isScalar(own));
    if (!isRebuilt && !argsOf(origin, 'shaped')) return itemOf(origin, key, own);
    assume(origin, 'shape');
    return isRebuilt && !own.from && !own.refersTo ? itemOf(origin, key, own) : own;
  }

  /** `var.name`, or `var.settings.port` where the input is an object. */
  inputPath(value: Value, assume?: Assume): string[] | undefined {
    const origin = this.origin(value, assume);
    if (origin.from?.op === 'input') return origin.from.unit === this.around.unit ? [origin.from.name] : undefined;

    const [object, key] = argsOf(origin, 'get', 'lookup') ?? [];
    const attribute = key && !key.from ? printableText(key) : undefined;
    if (object?.is !== 'map' || object.collection || attribute === undefined) return undefined;
    const path = object.entries.has(attribute) ? this.inputPath(object, assume) : undefined;
    return path && path.length <= 2 ? [...path, attribute] : undefined;
  }

  #stepBack(value: Value, assume: Assume): Value | undefined {
    const { from } = value;
    const { unit, isInnerUnit, isIterated, isConstant, resolve } = this.around;
    if (from?.op === 'input') return from.unit !== unit && isInnerUnit(from.unit) ? from.given : undefined;
    if (from?.op === 'each' && from.loop && !isIterated(from.loop)) {
      const { over } = from.loop;
      assume(over, aspectOfKeys(from.loop), true);
      const key = over.is === 'map' ? printableText(from.key) : undefined;
      return key === undefined ? { ...value, from: undefined } : this.child(over, key, assume);
    }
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
      case 'if':
        if (!isConstant(first)) return undefined;
        return isTrue(resolve(first)) ? second : third;
      case 'lookup':
        return second && (this.#itemAt(first, second, assume) ?? this.#fallback(first, second, third, assume));
      case 'get':
      case 'element':
        return second && this.#itemAt(first, second, assume);
      case 'opaque':
        return CONVERSIONS.has(from.name) && this.leavesAsIs(value) ? first : undefined;
      default:
        return undefined;
    }
  }

  /** Undefined where taking the item is itself the step to show, as from an input. */
  #itemAt(container: Value, key: Value, assume: Assume): Value | undefined {
    const name = printableText(key);
    if (name === undefined || !this.#isFixed(key, assume)) return undefined;
    const item = this.child(container, name, assume);
    const [takenFrom] = argsOf(item, 'get') ?? [];
    return takenFrom === this.origin(container) ? undefined : item;
  }

  #isFixed(key: Value, assume: Assume): boolean {
    const origin = this.origin(key, assume);
    return !origin.from || this.around.isConstant(origin);
  }

  #fallback(map: Value, key: Value, fallback: Value | undefined, assume: Assume): Value | undefined {
    const name = printableText(key);
    if (map.is !== 'map' || name === undefined || map.entries.has(name) || !this.#isFixed(key, assume))
      return undefined;
    if (map.collection && fallback?.is !== 'null' && this.origin(map).from?.op === 'input') return undefined;
    assume(map, 'shape');
    return fallback;
  }

  /** The argument that a merge, a conditional or a concatenation took this item from. */
  #sourceOf(container: Value, key: string | number, assume: Assume): Value | undefined {
    const maps = argsOf(container, 'merge') ?? [];
    const at = maps.findLastIndex((map) => rawChild(map, key));
    const merged = maps[at];
    if (merged) {
      for (const map of maps.slice(at)) assume(map, 'shape');
      return this.child(merged, key, assume);
    }

    const [condition, whenTrue, whenFalse] = argsOf(container, 'if') ?? [];
    const taken = condition && (isTrue(this.around.resolve(condition)) ? whenTrue : whenFalse);
    if (condition && taken) {
      assume(condition, 'value');
      return this.child(taken, key, assume);
    }

    let index = Number(key);
    for (const list of argsOf(container, 'append') ?? []) {
      if (list.is !== 'list') return undefined;
      assume(list, 'shape');
      if (index < list.items.length) return this.child(list, index, assume);
      index -= list.items.length;
    }
    return undefined;
  }

  /** A conversion, or a function such as `trimsuffix` or `distinct` that found nothing to do. */
  leavesAsIs(result: Value): boolean {
    const [first, ...others] = argsOf(result, 'opaque') ?? [];
    if (!first || others.some((other) => contentsOf(other).derived)) return false;
    const before = this.around.resolve(first);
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
