import { remembered } from '../model/collections.js';
import type { Value } from '../model/value.js';
import type { Input } from './input.js';

/**
 * What a rule returns. The engine fits it to the CRD's field: it coerces scalars, turns documents into JSON strings,
 * unwraps blocks, matches names and flattens lists. An object's keys are CRD fields; a Map's are the user's.
 */
export type RuleResult =
  | undefined
  | null
  | string
  | number
  | boolean
  | Input
  | Shaped
  | Value
  | readonly RuleResult[]
  | ReadonlyMap<string, RuleResult>
  | { readonly [field: string]: RuleResult };

/** Where attributes come from: the IaC's code, its state, or AWS itself. */
export type Layer = 'source' | 'state' | 'live';

export interface RuleContext {
  readonly layer: Layer;
  /** Fills a template from the object's facts and `{region}`, `{account}`, `{partition}`, `{dnsSuffix}`. */
  text(template: string): Value;
  /** An attribute of the resource being mapped, as a reference to it would give. For folds, that is the child. */
  own(attribute: string): Value;
  /** The IaC type of the resource that an input refers to. */
  typeOf(input: Input): string | undefined;
  /** A fact of the resource that an input refers to, if that has a Kind with such a fact. */
  factOf(input: Input, fact: string): Value | undefined;
  /** Wraps a value, such as the result of `text`, so that it can be read. */
  input(value: Value): Input;
}

export type Convert = (input: Input, context: RuleContext) => RuleResult;

export interface Write {
  readonly is: 'write';
  /** A dotted path of CRD fields below the enclosing one; empty for that one itself. */
  readonly to: string;
  readonly rules?: Rules;
  readonly convert?: Convert;
  /** `convert` is given the enclosing input instead of the attribute. */
  readonly together?: boolean;
}

export interface Note {
  readonly is: 'toolOnly' | 'noField' | 'cannotExpress';
  readonly reason: string;
  readonly when?: (input: Input, context: RuleContext) => boolean;
}

/** A string is the field that the attribute goes to. */
export type Rule = string | Write | Note;

/**
 * Keyed by attribute: a dotted path, or several joined by ` + ` for `together`. An attribute with no rule goes to the
 * field of the same name, ignoring case, underscores and a plural, if their shapes agree. Otherwise it is reported.
 */
export type Rules = Readonly<Record<string, Rule | readonly Rule[]>>;

/** An input and the rules for its members. */
export class Shaped {
  constructor(
    readonly input: Input,
    readonly rules: Rules,
  ) {}
}

/** For code to return: a block, or each block of a list, whose members go by these rules or else by name. */
export function withRules(input: Input, rules: Rules = {}): Shaped {
  return new Shaped(input, rules);
}

/** A block, or each block of a list, with rules for its members. `into('')` lifts the members up one level. */
export function into(to: string, rules: Rules = {}): Write {
  return { is: 'write', to, rules };
}

/** Runs when the attribute is present and not null. */
export function convert(to: string, how: Convert): Write {
  return { is: 'write', to, convert: how };
}

/** For a field made of several attributes. Runs on their enclosing block when any of them is present. */
export function together(to: string, how: Convert): Write {
  return { is: 'write', to, convert: how, together: true };
}

/** A list of blocks becomes a map. Blocks with no key, which state holds as placeholders, must have no value either. */
export function keyed(to: string, keyAttribute: string, valueAttribute: string): Write {
  return convert(
    to,
    (blocks) => new Map(blocks.items().flatMap((block) => entryOf(block, keyAttribute, valueAttribute))),
  );
}

/** One entry of a map, from two attributes of a block. */
export function entryOf(block: Input, keyAttribute: string, valueAttribute: string): [string, Input][] {
  const key = block.get(keyAttribute).string();
  const value = block.get(valueAttribute);
  if (key !== undefined) return [[key, value]];
  return value.isSet() ? block.get(keyAttribute).refuse('is generated, so only evidence can supply it') : [];
}

/** Leaves the field out for the values that mean "not set", as `0` and `false` often do in state. */
export function unless(unset: number | boolean | string, to: string): Write {
  return convert(to, (input) => {
    const isUnset = input.value?.is !== 'unknown' && input.string() === String(unset);
    return isUnset ? undefined : input;
  });
}

/** Writes the attribute even when it is empty, for a controller that tells an empty value from none. */
export function evenIfEmpty(to: string): Write {
  return convert(to, (input) => input.take());
}

/** For live rules: writes parts of the key that the reply does not repeat. Each fact is named after its field. */
export function fromKey(...fields: string[]): Write[] {
  return fields.map((field) => convert(field, (_, { text }) => text(`{${field}}`)));
}

/** A struct of the spec, with these values for the members that it lacks. */
export function filledIn(struct: Input, defaults: Readonly<Record<string, RuleResult>>): RuleResult {
  return { ...defaults, ...Object.fromEntries(struct.entries().map(([field, member]) => [field, member.take()])) };
}

/** A time as a CRD's `date-time`, from seconds since 1970 or from text, which is UTC unless it names a zone. */
export function isoTime(to: string): Write {
  return convert(to, (input) => {
    const text = input.string();
    if (text === undefined) return undefined;
    // JavaScript would read a time without a zone as the machine's own.
    const zoned = /[T ]\d\d:\d\d(:[\d.]+)?$/.test(text) ? `${text}Z` : text;
    const time = new Date(/^[\d.]+$/.test(text) ? Number(text) * 1000 : zoned);
    return Number.isNaN(time.getTime()) ? input.refuse('is not a time') : time.toISOString().replace('.000Z', 'Z');
  });
}

/** A flag becomes one of two values. */
export function flag(to: string, whenTrue: RuleResult, whenFalse: RuleResult): Write {
  return convert(to, (input) => {
    const value = input.boolean();
    if (value === undefined) return undefined;
    return value ? whenTrue : whenFalse;
  });
}

/** The attribute steers the IaC tool, or is handled elsewhere, and is no setting of the AWS resource. */
export function toolOnly(reason: string): Note {
  return { is: 'toolOnly', reason };
}

/** A real setting that the CRD lacks, and that the controller leaves alone. It is reported, and holds nothing back. */
export function noField(reason = 'The CRD has no such field; the controller leaves the setting as it is.'): Note {
  return { is: 'noField', reason };
}

/** A setting that the CRD lacks and that an update would erase. While it is in use, the object stays read-only. */
export function cannotExpress(setting: string, when?: Note['when']): Note {
  return { is: 'cannotExpress', reason: setting, when };
}

/** The same rule for several attributes, or the same declaration for several fields. */
export function all<const T>(names: readonly string[], entry: T): Readonly<Record<string, T>> {
  return Object.fromEntries(names.map((name) => [name, entry]));
}

interface ParsedRule {
  readonly attributes: readonly string[];
  /** The first part of each attribute's path. */
  readonly heads: readonly string[];
  readonly rule: Write | Note;
}

export const parseRules = remembered((rules: Rules): readonly ParsedRule[] =>
  Object.entries(rules).flatMap(([key, entry]) => {
    const attributes = key.split(' + ');
    return [entry].flat().map((rule) => ({
      attributes,
      heads: attributes.map(headOf),
      rule: typeof rule === 'string' ? ({ is: 'write', to: rule } as const) : rule,
    }));
  }),
);

export function headOf(path: string): string {
  const dot = path.indexOf('.');
  return dot < 0 ? path : path.slice(0, dot);
}
