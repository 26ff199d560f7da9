import type { Span } from '../../../model/span.js';
import type { UnknownValue, Value } from '../../../model/value.js';
import type { ClassNode, FunctionNode, Parameter, Program } from '../syntax.js';

/** What a variable holds. A `Value` here is never a list or map: those are mutable, as `ArrayObject` and `Dict`. */
export type Runtime = Value | Container | Closure | ClassObject | Native | External | HostObject;
export type Container = ArrayObject | Dict;

let clock = 0;

/** Orders the creation of stores against the start of branches and loops. */
export function now(): number {
  return clock++;
}

/** The mutable part of a container, which all its aliases share. */
export abstract class Store {
  readonly born = now();
  /** Set once it may have changed in a way that was not followed. */
  lost?: UnknownValue;
  /** The derived conditions and collections that decided what it holds. */
  influences?: Set<Value>;
  /** Its content as a `Value`, until it or something in it changes. */
  frozen?: { readonly value: Value; readonly size: number };
  /** The stores whose `frozen` includes this one's. */
  holders?: Set<Store>;
  /** The store that this one stands in for, which cannot be trusted once this one changes. */
  copyOf?: Store;

  changed(): void {
    const stale: Store[] = [this];
    for (const store of stale) {
      if (store.frozen) stale.push(...(store.holders ?? []));
      store.frozen = undefined;
      store.holders = undefined;
    }
  }
}

export class ArrayStore extends Store {
  items: Runtime[] = [];
  isSet = false;
}

export class DictStore extends Store {
  readonly entries = new Map<string, Runtime>();
  positions?: Map<string, Span>;
  /** Python keys that are not strings, by their text. */
  keys?: Map<string, Value>;
  /** Set when it may have other keys than `entries`. */
  open?: UnknownValue;
  /** Set when some of `entries` may be absent. */
  unsureKeys?: UnknownValue;
  kind?: 'scope' | 'map' | 'record' | 'options' | 'regexp';
  class?: ClassObject;
  /** What the constructor of a base class from a package returned. */
  delegate?: Runtime;
  /** Sees, and may replace, what a read gives. */
  onRead?: (key: string, found: Runtime | undefined) => Runtime | undefined;
}

/** The marks of one view of a container. They hold as long as the content is still `plain`. */
interface Origin {
  readonly plain: Value;
  readonly marked: Value;
}

export interface ArrayObject {
  readonly is: 'array';
  readonly store: ArrayStore;
  readonly origin?: Origin;
}

export interface Dict {
  readonly is: 'dict';
  readonly store: DictStore;
  readonly origin?: Origin;
}

export interface Scope {
  readonly variables: DictStore;
  readonly parent?: Scope;
  readonly program: Program;
  /** The packages that Python's `import *` brought in. */
  readonly wildcards: string[];
}

export interface Closure {
  readonly is: 'closure';
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** Python evaluates them once, where the function is defined. */
  readonly defaults?: ReadonlyMap<Parameter, Runtime>;
  /** What it was read from, when it is a method, and the class that defines it. */
  readonly receiver?: Runtime;
  readonly owner?: ClassObject;
}

export interface ClassObject {
  readonly is: 'class';
  readonly node: ClassNode;
  readonly scope: Scope;
  readonly bases: readonly Runtime[];
  readonly members: DictStore;
}

export interface Arguments {
  readonly positional: readonly Runtime[];
  /** Python's keyword arguments. */
  readonly keywords?: Dict;
  /** Set when an unknown list was spread after `positional`. */
  readonly rest?: UnknownValue;
}

interface Native {
  readonly is: 'native';
  run(args: Arguments): Runtime;
}

/** Something in a package or the standard library, known only by its dotted path: `aws.s3.Bucket`, `py.json.dumps`. */
interface External {
  readonly is: 'external';
  readonly path: string;
}

/** An object of the Pulumi SDK, such as a resource or a `Config`. */
export interface HostObject {
  readonly is: 'host';
  /** The same for every view of one object. */
  readonly identity: object;
  /** What it stands for where data is expected. */
  value(): Value;
  member(name: string): Runtime;
}

/** An unknown output whose fields and items are references too. */
export type Selectable = UnknownValue & { readonly select?: (key: string | number) => Runtime };

/** How a statement ended, when not by reaching its end. */
export type Exit = { readonly is: 'break' | 'continue' } | { readonly is: 'return'; readonly value: Runtime };

/** The program threw, and something may catch it. */
export class Thrown {}

export function arrayOf(items: readonly Runtime[] = []): ArrayObject {
  const store = new ArrayStore();
  store.items = [...items];
  return { is: 'array', store };
}

export function dictOf(entries: Iterable<readonly [string, Runtime]> = [], kind?: DictStore['kind']): Dict {
  const store = new DictStore();
  store.kind = kind;
  for (const [key, value] of entries) store.entries.set(key, value);
  return { is: 'dict', store };
}

export function native(run: Native['run']): Native {
  return { is: 'native', run };
}

export function external(path: string): External {
  return { is: 'external', path };
}

/** A path as the program spells it. */
export function spellingOf(path: string): string {
  return path.replace(/^(js|py)\.|^\w+:/, '');
}

/** Whether it is in a standard library, or in a package that is known to create no resources. */
export function isGeneralPurpose(path: string): boolean {
  return /^(js|py|helper)\b/.test(path);
}

export function childScope(parent: Scope): Scope {
  return { ...parent, variables: dictOf([], 'scope').store, parent };
}

export function isContainer(runtime: Runtime): runtime is Container {
  return runtime.is === 'array' || runtime.is === 'dict';
}

const VALUE_KINDS = new Set(['null', 'bool', 'string', 'number', 'unknown', 'list', 'map']);

export function isValue(runtime: Runtime): runtime is Value {
  return VALUE_KINDS.has(runtime.is);
}

export function isUndefined(runtime: Runtime): boolean {
  return runtime.is === 'null' && 'isUndefined' in runtime;
}

/** A container that was lost is an unknown from then on. */
export function settled(runtime: Runtime): Runtime {
  return (isContainer(runtime) && runtime.store.lost) || runtime;
}

/** By position, or by Python's keyword. */
export function argument(args: Arguments, position: number, keyword = ''): Runtime | undefined {
  return args.positional[position] ?? keywordArgument(args, keyword) ?? args.rest;
}

export function keywordArgument(args: Arguments, keyword: string): Runtime | undefined {
  return args.keywords?.store.entries.get(keyword);
}
