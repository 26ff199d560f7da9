import { propertyOf, type Schema, schemaAt } from '../catalog/schema.js';
import { computedFrom } from '../eval/operators.js';
import { contentsOf } from '../model/contents.js';
import { InternalError } from '../model/internal-error.js';
import { asSecret, listValue, mapValue, type Value } from '../model/value.js';
import { combineAll } from './combine.js';
import { type Fitting, fit } from './fit.js';
import { Input, isEmpty, type Reader, Undecided } from './input.js';
import type { Leftover } from './leftovers.js';
import { fieldNamed, shapesAgree } from './name-match.js';
import {
  headOf,
  type Note,
  parseRules,
  type RuleContext,
  type RuleResult,
  type Rules,
  type Write,
  withRules,
} from './rules.js';
import { fieldsWrittenBy } from './targets.js';

/** What the planner supplies to one mapping. */
export interface MappingHost extends Omit<RuleContext, 'input'> {
  resolve(value: Value): Value;
}

/** Applies rules to one resource's attributes, and keeps account of what they touched. */
export class Mapper implements Fitting {
  readonly context: RuleContext;
  readonly notes: Leftover[] = [];
  /** For each top-level field, the top-level attributes that speak of it, even if only to say that it is not set. */
  readonly attributesByField = new Map<string, Set<string>>();
  readonly #reader: Reader;

  /** With `only`, no other top-level field is mapped and no other attribute is resolved. */
  constructor(
    private readonly specSchema: Schema,
    host: MappingHost,
    private readonly only?: string,
  ) {
    this.#reader = { reads: [], resolve: host.resolve };
    const { layer, text, own, typeOf, factOf } = host;
    this.context = { layer, text, own, typeOf, factOf, input: (value) => new Input(value, 'the value', this.#reader) };
  }

  root(attributes: Value): Input {
    return new Input(attributes, '', this.#reader);
  }

  mapBlock(block: Input, rules: Rules, schema: Schema, setAside: readonly string[] = []): Value {
    const writes: Value[] = [];
    const ruled = new Set(setAside);
    for (const { attributes, heads, rule } of parseRules(rules)) {
      if (!heads.some((head) => block.has(head))) continue;
      for (const head of heads) ruled.add(head);
      if (rule.is === 'write') writes.push(...this.#write(block, attributes, rule, schema));
      else if (!this.only) this.#note(block, attributes, rule);
    }
    for (const attribute of block.value?.is === 'map' ? block.value.entries.keys() : []) {
      if (!ruled.has(attribute)) writes.push(...this.#writeByName(block, attribute, schema));
    }
    return combineAll(writes, '') ?? mapValue();
  }

  /** Runs a rule's own code and fits the result to its field. */
  evaluate(rule: () => RuleResult, schema: Schema, inputs: readonly Input[] = []): Value | undefined {
    return this.guard(() => fit(rule(), schema, this), inputs);
  }

  /** Whatever `compute` reads marks its result, and an unknown that it looks into becomes the result. */
  guard(compute: () => Value | undefined, inputs: readonly Input[]): Value | undefined {
    const outerReads = this.#reader.reads;
    const reads: Value[] = [];
    this.#reader.reads = reads;
    try {
      const value = compute();
      return value && markedBy(reads, value);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      for (const input of inputs) input.claimed = true;
      return markedBy([...reads, error.value], { is: 'unknown', why: error.value.why });
    } finally {
      this.#reader.reads = outerReads;
    }
  }

  touch(field: string, attribute: string): void {
    const attributes = this.attributesByField.get(field) ?? new Set();
    this.attributesByField.set(field, attributes.add(attribute));
  }

  #write(block: Input, attributes: readonly string[], rule: Write, schema: Schema): Value[] {
    if (rule.to !== '' && !this.#isWanted(headOf(rule.to), schema)) return [];
    const spoken = attributes.filter((attribute) => block.has(headOf(attribute)));
    const inputs = attributes.map((attribute) => block.get(attribute));
    const present = inputs.filter((input) => input.value !== undefined);
    // An empty block in state says that the settings inside it are not set.
    for (const attribute of spoken) this.#touchTarget(rule, schema, block.member(headOf(attribute)));

    const [input] = present;
    if (!input || present.every(({ value }) => value?.is === 'null')) return [];

    const target = schemaAt(schema, rule.to);
    if (!target)
      throw new InternalError(`The rule for "${attributes.join(' + ')}" names "${rule.to}", which the CRD lacks.`);
    const value = this.evaluate(() => this.#resultOf(rule, input, block), target, present);
    if (!value) return [];
    if (rule.to !== '') return [nest(rule.to, value, schema)];
    if (schema === this.specSchema && value.is === 'map') {
      for (const field of value.entries.keys()) this.#touchTop(field, schema, input);
    }
    return value.is === 'unknown' ? [spreadUnknown(value, rule, schema)] : [value];
  }

  #resultOf(rule: Write, input: Input, block: Input): RuleResult {
    if (rule.convert) return rule.convert(rule.together ? block : input, this.context);
    return rule.rules ? withRules(input, rule.rules) : input;
  }

  #writeByName(block: Input, attribute: string, schema: Schema): Value[] {
    const field = fieldNamed(attribute, schema);
    const target = field === undefined ? undefined : propertyOf(schema, field);
    if (field === undefined || !target || !this.#isWanted(field, schema)) return [];

    const input = block.member(attribute);
    if (!input.value || !shapesAgree(input.value, field, target)) return [];
    this.#touchTop(field, schema, input);
    const value = this.evaluate(() => input, target, [input]);
    return value ? [mapValue([[field, value]])] : [];
  }

  #note(block: Input, attributes: readonly string[], note: Note): void {
    for (const attribute of attributes.filter((path) => block.has(headOf(path)))) {
      const input = block.get(attribute);
      const applies = this.#applies(note, input);
      // A condition only singles out some values; the others may have a rule of their own.
      if (applies || !note.when) input.claimed = true;
      if (applies) this.notes.push({ attribute: input.path, is: note.is, reason: note.reason, at: input.value?.at });
    }
  }

  #applies(note: Note, input: Input): boolean {
    const { value } = input;
    if (value === undefined || value.is === 'null') return false;
    // AWS switches some features on with an empty block, and state switches them off with false.
    const isOff = value.is === 'bool' ? !value.value : isEmpty(value) && value.is !== 'map';
    if (!note.when) return note.is === 'cannotExpress' ? !isOff : !isEmpty(value);
    try {
      return note.when(input, this.context);
    } catch (error) {
      if (error instanceof Undecided) return true;
      throw error;
    }
  }

  #isWanted(field: string, schema: Schema): boolean {
    return this.only === undefined || schema !== this.specSchema || field === this.only;
  }

  #touchTarget(rule: Write, schema: Schema, input: Input): void {
    for (const field of fieldsWrittenBy(rule)) this.#touchTop(field, schema, input);
  }

  #touchTop(field: string, schema: Schema, input: Input): void {
    if (schema === this.specSchema) this.touch(field, /^[^.[]*/.exec(input.path)?.[0] ?? input.path);
  }
}

function markedBy(reads: readonly Value[], value: Value): Value {
  const decisive = reads.filter((read) => read !== value);
  if (decisive.length === 0) return value;
  const marked = computedFrom(decisive, value);
  return decisive.some((read) => contentsOf(read).secret) ? asSecret(marked) : marked;
}

/** A block that is lifted into its parent and is unknown could have set any field of that parent. */
function spreadUnknown(unknown: Value, rule: Write, schema: Schema): Value {
  if (rule.convert) return unknown;
  const named = fieldsWrittenBy(rule).filter((field) => propertyOf(schema, field));
  return named.length > 0 ? mapValue(named.map((field) => [field, unknown])) : unknown;
}

/** Wraps a value in the structs of a dotted path. A list on the way gets one item. */
function nest(path: string, value: Value, schema: Schema): Value {
  const head = headOf(path);
  if (head === path) return mapValue([[path, value]]);
  const field = propertyOf(schema, head) ?? {};
  const inner = nest(path.slice(head.length + 1), value, field.items ?? field);
  return mapValue([[head, field.items ? listValue([inner]) : inner]]);
}
