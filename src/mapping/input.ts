import { itemOf } from '../eval/operators.js';
import { whereTextMatters } from '../eval/yaml-readings.js';
import { contentsOf } from '../model/contents.js';
import { type Json, toJson } from '../model/json.js';
import { isScalar, scalarText, type UnknownValue, type Value } from '../model/value.js';
import { booleanIn, numberIn } from './coerce.js';

/** Thrown when a rule looks inside an unknown. The engine makes that rule's whole result unknown. */
export class Undecided extends Error {
  constructor(readonly value: UnknownValue) {
    super(value.why.message);
  }
}

/** What all the inputs of one mapping share. */
export interface Reader {
  /** The values that the running rule has looked at: its result inherits their secrecy and derivation. */
  reads: Value[];
  resolve(value: Value): Value;
}

/**
 * A place in a resource's attributes. Return it from a rule to pass it through with its references intact, or read it
 * to decide something. Either way it counts as used; whatever stays unused is reported.
 */
export class Input {
  /** Everything at and below this place is accounted for. */
  claimed = false;
  readonly visited = new Map<string | number, Input>();

  constructor(
    readonly value: Value | undefined,
    readonly path: string,
    private readonly reader: Reader,
  ) {}

  /** Follows a dotted path, stepping into single blocks. Below an absent or unknown value, all is absent or unknown. */
  get(path: string): Input {
    const dot = path.indexOf('.');
    return dot < 0
      ? this.block().member(path)
      : this.block()
          .member(path.slice(0, dot))
          .get(path.slice(dot + 1));
  }

  /** A Terraform block is a list of one map: this is that map. */
  block(): Input {
    return this.value?.is === 'list' && this.value.items.length === 1 ? this.member(0) : this;
  }

  /** Like `get`, for one key taken literally. */
  member(key: string | number): Input {
    let child = this.visited.get(key);
    if (!child) {
      child = new Input(this.#valueOf(key), this.#pathOf(key), this.reader);
      this.visited.set(key, child);
    }
    return child;
  }

  /** Whether a map has the key at all, whatever its value. */
  has(key: string): boolean {
    return this.value?.is === 'map' && this.value.entries.has(key);
  }

  /** Present, and neither null nor empty. */
  isSet(): boolean {
    if (this.value?.is === 'unknown' && this.value.refersTo) return true;
    return !isEmpty(this.#known());
  }

  /** A list's items; a single value counts as a list of one. */
  items(): Input[] {
    const value = this.#known();
    if (value?.is === 'list') return value.items.map((_, index) => this.member(index));
    return value === undefined || value.is === 'null' ? [] : [this];
  }

  entries(): [string, Input][] {
    const block = this.block();
    const value = block.#known();
    return value?.is === 'map' ? Array.from(value.entries.keys(), (key) => [key, block.member(key)]) : [];
  }

  /** Undefined when absent, null or empty, as are `number` and `boolean`. */
  string(): string | undefined {
    const value = this.#read();
    return value && isScalar(value) && !isEmpty(value) ? scalarText(value) : undefined;
  }

  number(): number | undefined {
    return this.#readAs(numberIn, 'a number')?.toNumber();
  }

  boolean(): boolean | undefined {
    return this.#readAs(booleanIn, 'true or false');
  }

  /** The whole value as plain data. */
  json(): Json | undefined {
    const value = this.#read();
    const unknown = value && contentsOf(whereTextMatters(value)).unknown;
    if (unknown) throw new Undecided(unknown);
    return value && toJson(value);
  }

  /** Claims the whole value and hands it over. Unlike an input, a value is written even when it is empty. */
  take(): Value | undefined {
    this.claimed = true;
    return this.value;
  }

  /** Gives up on a value that the rule cannot translate, so that its field counts as unknown. */
  refuse(problem: string): never {
    const why = { cause: 'unsupported', message: `${this.path} ${problem}`, at: this.value?.at } as const;
    throw new Undecided({ is: 'unknown', why });
  }

  #known(): Value | undefined {
    if (this.value?.is === 'unknown') throw new Undecided(this.value);
    return this.value;
  }

  #read(): Value | undefined {
    this.claimed = true;
    if (this.value) this.reader.reads.push(this.value);
    return this.#known();
  }

  #readAs<T>(parse: (value: Value) => T | undefined, expected: string): T | undefined {
    const value = this.#read();
    if (value === undefined || isEmpty(value)) return undefined;
    return parse(value) ?? this.refuse(`is not ${expected}`);
  }

  #valueOf(key: string | number): Value | undefined {
    const { value } = this;
    if (value?.is === 'unknown') return itemOf(value, key, { is: 'unknown', why: value.why });

    let child: Value | undefined;
    if (value?.is === 'map' && typeof key === 'string') child = value.entries.get(key);
    if (value?.is === 'list' && typeof key === 'number') child = value.items[key];
    if (!value || !child) return undefined;
    // Attributes are resolved one at a time, so that a policy may name the ARN of the resource that holds it.
    return itemOf(value, key, this.path === '' ? this.reader.resolve(child) : child);
  }

  #pathOf(key: string | number): string {
    if (typeof key === 'number') return `${this.path}[${key}]`;
    return this.path === '' ? key : `${this.path}.${key}`;
  }
}

/** The ways in which IaC tools spell "not set". */
export function isEmpty(value: Value | undefined): boolean {
  if (value === undefined || value.is === 'null') return true;
  if (value.is === 'list') return value.items.length === 0;
  return value.is === 'map' ? value.entries.size === 0 : value.is === 'string' && value.value === '';
}
