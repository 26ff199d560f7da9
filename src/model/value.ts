import { Decimal as DecimalJs } from 'decimal.js';
import type { Blocker } from './blocker.js';
import type { Span } from './span.js';

/** Exact decimals, at least as precise as Terraform's 512 bits, and never printed with an exponent. */
export const Decimal = DecimalJs.clone({ precision: 155, toExpNeg: -9e15, toExpPos: 9e15 });
export type Decimal = DecimalJs;

/** An attribute of another resource, spelt in that resource's dialect. `Ref` is CloudFormation's default one. */
export interface Reference {
  readonly resource: string;
  /** Dotted when nested, and empty for the resource as a whole. */
  readonly attribute: string;
}

/** The computations that a kro graph can repeat in CEL. All others are `opaque`. */
export type Operator =
  | 'concat' // strings
  | 'json'
  | 'get' // collection, key
  | 'element' // list, index that wraps round
  | 'lookup' // map, key, fallback
  | 'if' // condition, then, else
  | 'equals'
  | 'not'
  | 'and'
  | 'or'
  | 'less'
  | 'greater'
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'toString'
  | 'lower'
  | 'upper'
  | 'length'
  | 'join' // separator, list
  | 'contains' // list, item
  | 'append' // lists
  | 'merge' // maps
  | 'coalesce'
  | 'tagList' // map, name of the key field, name of the value field
  | 'shaped' // collections whose keys or length, and scalars whose values, chose the items; those keep their own marks
  | 'opaque';

/** What repeats a block, or switches it on. */
export interface Loop {
  /** A count, a collection or a condition. */
  readonly over: Value;
  /** It gives one instance at most, whatever the inputs. */
  readonly isSwitch: boolean;
}

/** How a value follows from a unit's inputs or from other resources. A constant has no derivation. */
export type Derivation =
  | { readonly op: 'input'; readonly unit: string; readonly name: string; readonly given: Value }
  /** The index, key or item of the loop that repeats the resource. An item comes with its `key`. */
  | { readonly op: 'each'; readonly loop?: Loop; readonly key?: Value }
  /** The region, account or default tags of the deployment. */
  | { readonly op: 'context'; readonly name: 'region' | 'account' | 'tags' }
  /** `name` is that of a Terraform function that has no operator. */
  | { readonly op: 'call'; readonly operator: Operator; readonly args: readonly Value[]; readonly name?: string };

interface Marks {
  readonly at?: Span;
  /** Covers everything inside the value, and spreads to whatever is computed from it. */
  readonly secret?: boolean;
  readonly from?: Derivation;
  /** On the collection of a repeated block's instances: a flag that is derived from whatever decides their keys. */
  readonly repeatedBy?: Value;
  /** The value is exactly this attribute, known or not. */
  readonly refersTo?: Reference;
  /** Only state or a look-up knows this string or number. It names what was read there, and spreads. */
  readonly learntFrom?: readonly Reference[];
}

type UnknownCause =
  | 'input' // a variable, parameter or config value that nobody gave
  | 'computed' // AWS or the IaC tool decides it at deployment
  | 'lookup' // a data source, import or dynamic reference
  | 'environment' // the account, region or stack name
  | 'impure' // differs on every run
  | 'secret'
  | 'unsupported'
  | 'error';

export interface Reason {
  readonly cause: UnknownCause;
  /** A clause that can follow "because": `var.env has no value`. */
  readonly message: string;
  readonly remedy?: string;
  readonly at?: Span;
  /** The root cause, however many computations have reworded the message. Without one, it follows from `cause`. */
  readonly blocker?: Blocker;
  /** The ids of the resources whose blockers are its own. */
  readonly waitsFor?: readonly string[];
}

/** A computation that waits for its arguments, so that evidence found later can finish it. */
interface Pending {
  readonly operator: Operator;
  readonly args: readonly Value[];
  readonly retry: (args: readonly Value[]) => Value;
}

type NullValue = Marks & { readonly is: 'null' };
export type BoolValue = Marks & { readonly is: 'bool'; readonly value: boolean };
/** `meaning` is the boolean that YAML 1.1 reads an unquoted `Yes` or `Off` as. */
export type StringValue = Marks & { readonly is: 'string'; readonly value: string; readonly meaning?: boolean };
type NumberValue = Marks & {
  readonly is: 'number';
  readonly value: Decimal;
  /** Keeps what YAML would lose, such as a version's trailing zero. */
  readonly spelling?: string;
  /** Its text once YAML 1.1 has read it, where that is not its spelling. */
  readonly meaning?: string;
};
/** Without `collection`, a list is a Terraform tuple and a map is an object. */
export type ListValue = Marks & {
  readonly is: 'list';
  readonly items: readonly Value[];
  readonly collection?: 'list' | 'set';
};
export type MapValue = Marks & {
  readonly is: 'map';
  readonly entries: ReadonlyMap<string, Value>;
  readonly collection?: 'map';
};
export type UnknownValue = Marks & { readonly is: 'unknown'; readonly why: Reason; readonly pending?: Pending };

export type ScalarValue = BoolValue | StringValue | NumberValue;
/** Immutable. Absent (`undefined`), null and unknown are three different things. */
export type Value = NullValue | ScalarValue | ListValue | MapValue | UnknownValue;

export const NULL: NullValue = { is: 'null' };

export function boolValue(value: boolean): BoolValue {
  return { is: 'bool', value };
}

export function stringValue(value: string): StringValue {
  return { is: 'string', value };
}

export function numberValue(value: Decimal | number | string): NumberValue {
  return { is: 'number', value: new Decimal(value) };
}

export function listValue(items: readonly Value[]): ListValue {
  return { is: 'list', items };
}

export function mapValue(entries: Iterable<readonly [string, Value]> = []): MapValue {
  return { is: 'map', entries: new Map(entries) };
}

export function unknownValue(why: Reason): UnknownValue {
  return { is: 'unknown', why };
}

/** An attribute that only deployment decides. `label` is how the source spells it: `aws_vpc.main.id`. */
export function referenceValue(refersTo: Reference, label: string): UnknownValue {
  return { is: 'unknown', why: { cause: 'computed', message: `${label} is known only once deployed` }, refersTo };
}

export function asSecret<V extends Value>(value: V): V {
  return value.secret ? value : { ...value, secret: true };
}

export function isScalar(value: Value): value is ScalarValue {
  return value.is === 'string' || value.is === 'number' || value.is === 'bool';
}

export function scalarText(value: ScalarValue): string {
  return value.is === 'number' ? (value.spelling ?? value.value.toString()) : String(value.value);
}

/** The text of a known scalar that may be shown to the user. */
export function printableText(value: Value | undefined): string | undefined {
  return value && isScalar(value) && !value.secret ? scalarText(value) : undefined;
}

export function childrenOf(value: Value): Iterable<Value> {
  if (value.is === 'list') return value.items;
  return value.is === 'map' ? value.entries.values() : [];
}
