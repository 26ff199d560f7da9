import { type MapValue, type Reason, unknownValue, type Value } from '../../../model/value.js';

/** Computes each entry once, on first use. `onCycle` answers for one that is needed to compute itself. */
export class Memo<T> {
  readonly #results = new Map<string, T | undefined>();

  get(key: string, compute: () => T, onCycle: () => T): T {
    if (this.#results.has(key)) return this.#results.get(key) ?? onCycle();
    this.#results.set(key, undefined);
    const result = compute();
    this.#results.set(key, result);
    return result;
  }
}

type Reader = (name: string) => Value | undefined;

interface LazySource {
  names(): Iterable<string>;
  read: Reader;
  /** Called when an entry is asked for by name. */
  onRead?(name: string): void;
}

/** Entries that are computed when read, so that one attribute can be used while its neighbours wait on the user. */
class LazyEntries implements ReadonlyMap<string, Value> {
  readonly #source: LazySource;

  constructor(source: LazySource) {
    this.#source = source;
  }

  get(name: string): Value | undefined {
    this.#source.onRead?.(name);
    return this.#source.read(name);
  }

  has(name: string): boolean {
    return this.#source.read(name) !== undefined;
  }

  get size(): number {
    return this.#all().size;
  }

  keys(): MapIterator<string> {
    return this.#all().keys();
  }

  values(): MapIterator<Value> {
    return this.#all().values();
  }

  entries(): MapIterator<[string, Value]> {
    return this.#all().entries();
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }

  forEach(visit: (value: Value, name: string, map: ReadonlyMap<string, Value>) => void): void {
    this.#all().forEach(visit);
  }

  #all(): Map<string, Value> {
    const all = new Map<string, Value>();
    for (const name of this.#source.names()) {
      const value = this.#source.read(name);
      if (value) all.set(name, value);
    }
    return all;
  }
}

export function lazyObject(source: LazySource): MapValue {
  return { is: 'map', entries: new LazyEntries(source) };
}

const loneBlocks = new WeakSet<readonly Value[]>();

/** Only its provider knows whether a block that is written once is a list of one or an object, so it reads as both. */
export function markLoneBlock(items: readonly Value[]): void {
  loneBlocks.add(items);
}

export function isLoneBlock(items: readonly Value[]): boolean {
  return loneBlocks.has(items);
}

const REST = '*';
const readersOfRest = new WeakMap<Reason, Reader>();

/**
 * An object with more attributes than we can name, since only its provider knows them. One unknown entry stands for
 * the rest: it keeps `jsonencode` from giving a partial answer, and lets a copy made by `merge` still be asked.
 */
export function openObject(label: string, names: () => Iterable<string>, read: (name: string) => Value): MapValue {
  const rest = unknownValue({ cause: 'computed', message: `${label} as a whole is known only once deployed` });
  readersOfRest.set(rest.why, read);
  return lazyObject({ names: () => [...names(), REST], read: (name) => (name === REST ? rest : read(name)) });
}

/** Whether the object, or the one that it was copied from, has attributes that cannot be listed. */
export function isOpen(value: Value): boolean {
  return value.is === 'map' && readerOfRest(value) !== undefined;
}

export function entryOf(object: MapValue, name: string): Value | undefined {
  return object.entries.get(name) ?? readerOfRest(object)?.(name);
}

function readerOfRest(object: MapValue): Reader | undefined {
  const rest = object.entries.get(REST);
  return rest?.is === 'unknown' ? readersOfRest.get(rest.why) : undefined;
}
