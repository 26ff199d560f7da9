import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import { computedFrom, itemOf } from '../../../eval/operators.js';
import { InputError } from '../../../model/diagnostic.js';
import { traceFailure } from '../../../model/internal-error.js';
import { fromJson, type Json, toJson } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import {
  listValue,
  type Operator,
  stringValue,
  type UnknownValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { UNDEFINED } from '../syntax.js';
import {
  type ArrayObject,
  arrayOf,
  type Container,
  type Dict,
  type DictStore,
  dictOf,
  isContainer,
  isUndefined,
  isValue,
  type Runtime,
  type Store,
  settled,
  spellingOf,
} from './runtime.js';

const CYCLE = unknownValue({ cause: 'unsupported', message: 'the value contains itself' });
const CODE = unknownValue({ cause: 'unsupported', message: 'the value is code, not data' });

export function limitExceeded(what: string): InputError {
  const remedy =
    'Look for a loop or recursion that does not end, or pass the output of `pulumi stack export` as --state.';
  return new InputError({ code: 'limit-exceeded', message: `The program passes the limit of ${what}.`, remedy });
}

export function checkSize(items: number): void {
  if (items > LIMITS.collectionItems) throw limitExceeded(`${LIMITS.collectionItems} items in one value`);
}

/** What a runtime value holds at this moment, as an immutable `Value`. */
export function freeze(runtime: Runtime): Value {
  if (isValue(runtime)) return runtime;
  if (runtime.is === 'host') return runtime.value();
  if (runtime.is === 'external') {
    const name = spellingOf(runtime.path);
    return unknownValue({ cause: 'impure', message: `${name} is known only when the program runs` });
  }
  if (!isContainer(runtime)) return CODE;

  const plain = freezeStore(runtime);
  if (!runtime.origin) return plain;
  return runtime.origin.plain === plain ? runtime.origin.marked : computedFrom([runtime.origin.marked], plain);
}

function freezeStore(container: Container): Value {
  const { store } = container;
  if (store.frozen) return store.frozen.value;

  store.frozen = { value: CYCLE, size: 1 };
  let size = 1;
  const freezeChild = (child: Runtime): Value => {
    const value = freeze(child);
    if (isContainer(child)) {
      child.store.holders ??= new Set();
      child.store.holders.add(store);
    }
    size += isContainer(child) ? (child.store.frozen?.size ?? 1) : 1;
    return value;
  };
  const content =
    store.lost ??
    (container.is === 'array'
      ? listValue(container.store.items.map(freezeChild))
      : freezeEntries(container.store, freezeChild));
  checkSize(size);
  store.frozen = { value: store.influences ? computedFrom([...store.influences], content) : content, size };
  return store.frozen.value;
}

function freezeEntries(store: DictStore, freezeChild: (child: Runtime) => Value): Value {
  if (store.delegate) return freezeChild(store.delegate);
  if (store.open) return store.open;
  const entries = new Map<string, Value>();
  for (const [key, child] of store.entries) {
    const value = freezeChild(child);
    const at = store.positions?.get(key);
    entries.set(key, at ? { ...value, at } : value);
  }
  return { is: 'map', entries };
}

export function thaw(value: Value): Runtime {
  if (value.is !== 'list' && value.is !== 'map') return value;
  const container =
    value.is === 'list'
      ? arrayOf(value.items.map(thaw))
      : dictOf(Array.from(value.entries, ([key, child]) => [key, thaw(child)]));
  return value.from || value.secret || value.refersTo ? remark(container, () => value) : container;
}

/** The same thing with other marks. A container stays the same container. */
export function remark(runtime: Runtime, mark: (value: Value) => Value): Runtime {
  if (isValue(runtime)) return mark(runtime);
  if (!isContainer(runtime)) return runtime;
  return { ...runtime, origin: { plain: freezeStore(runtime), marked: mark(freeze(runtime)) } };
}

/** Whether the thing itself, rather than something in it, is derived or secret. */
export function isMarked(runtime: Runtime): boolean {
  if (isContainer(runtime)) return Boolean(runtime.origin || runtime.store.influences);
  return isValue(runtime) && Boolean(runtime.from || runtime.secret || runtime.learntFrom);
}

/** A result that was built by walking `sources`. */
export function builtFrom(sources: readonly Runtime[], result: Runtime): Runtime {
  const marked = sources.filter(isMarked).map(freeze);
  return marked.length > 0 ? remark(result, (value) => computedFrom(marked, value)) : result;
}

export function takenFrom(container: Container, key: Value | string | number, item: Runtime): Runtime {
  // What merely influenced the content says nothing of one item.
  const hasMarks = container.origin !== undefined || (typeof key === 'object' && isMarked(key));
  return hasMarks ? remark(item, (value) => itemOf(freeze(container), key, value)) : item;
}

function itemsOf(array: ArrayObject): Runtime[] {
  return array.store.items.map((item, index) => takenFrom(array, index, item));
}

export function entriesOf(dict: Dict): [string, Runtime][] {
  return Array.from(dict.store.entries, ([key, item]) => [key, takenFrom(dict, key, item)]);
}

export function keyValue(dict: Dict, key: string): Value {
  return dict.store.keys?.get(key) ?? stringValue(key);
}

/** Why the keys of a dictionary cannot be listed, if they cannot. */
export function unknownKeys({ store }: Dict): UnknownValue | undefined {
  return store.lost ?? store.open ?? store.unsureKeys;
}

/** The items of a list, or the keys of a dictionary, as a loop sees them. */
export function iterate(runtime: Runtime): Runtime[] | UnknownValue {
  const subject = settled(runtime);
  if (subject.is === 'array') return itemsOf(subject);
  if (subject.is === 'string') return [...subject.value].map((letter) => builtFrom([subject], stringValue(letter)));
  if (subject.is !== 'dict') return asUnknown(subject);
  if (subject.store.class) return CODE;
  return (
    unknownKeys(subject) ??
    entriesOf(subject).map(([key, item]) => {
      const name = builtFrom([subject], keyValue(subject, key));
      return subject.store.kind === 'map' ? arrayOf([name, item]) : name;
    })
  );
}

/** An unknown for a result that depends on `runtime`, for the same reason if that is unknown too. */
export function asUnknown(runtime: Runtime): UnknownValue {
  const value = freeze(runtime);
  const why =
    value.is === 'unknown' ? value.why : ({ cause: 'unsupported', message: `a ${value.is} is used oddly` } as const);
  return computedFrom([value], unknownValue(why)) as UnknownValue;
}

/** Gives up on a container and on all that it holds. */
export function loseDeeply(runtime: Runtime, reason: UnknownValue): void {
  const reached = new Set<Runtime>([runtime]);
  for (const current of reached) {
    if (!isContainer(current) || current.store.lost) continue;
    const children = current.is === 'array' ? current.store.items : current.store.entries.values();
    for (const child of children) reached.add(child);
    lose(current.store, reason);
  }
}

export function lose(store: Store, reason: UnknownValue): void {
  store.lost ??= { is: 'unknown', why: reason.why, secret: reason.secret };
  store.changed();
}

export type PlainFunction = (...args: never[]) => Json | undefined;

/** Runs a function of plain data once its arguments are known. */
export function compute(run: PlainFunction, args: readonly Runtime[], operator?: Operator): Runtime {
  const builtin: Builtin = {
    operator,
    run(known) {
      const result = runChecked(run, known);
      return result === undefined ? UNDEFINED : fromJson(result);
    },
  };
  return thaw(call(builtin, args.map(freeze)));
}

function runChecked(run: PlainFunction, args: readonly Value[]): Json | undefined {
  let result: Json | undefined;
  try {
    result = run(...(args.map((arg) => (isUndefined(arg) ? undefined : toJson(arg))) as never[]));
  } catch (error) {
    if (error instanceof EvaluationError || error instanceof InputError) throw error;
    // The engine's messages quote their arguments.
    traceFailure(error);
    throw new EvaluationError('a function refused its arguments');
  }
  if (typeof result === 'number' && !(Math.abs(result) <= Number.MAX_SAFE_INTEGER)) {
    throw new EvaluationError('the result is not an exact number');
  }
  if (typeof result === 'string' && result.length > LIMITS.stringLength) {
    throw limitExceeded(`${LIMITS.stringLength} characters in one string`);
  }
  if (Array.isArray(result)) checkSize(result.length);
  return result;
}

/** Gives a result that was built item by item the derivation of the operator that builds it in one step. */
export function asOperator(operator: Operator, operands: readonly Runtime[], result: Value): Value {
  return call({ operator, needs: 'nothing', run: () => result }, operands.map(freeze));
}
