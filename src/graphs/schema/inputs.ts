import { valueAt } from '../../mapping/combine.js';
import { contentsOf } from '../../model/contents.js';
import type { InputType, UnitInput } from '../../model/estate.js';
import { isJsonObject, type Json, stringsIn, toJson } from '../../model/json.js';
import { childrenOf, printableText, type Value } from '../../model/value.js';
import { camelName, type Words } from '../cel/names.js';
import { declaredSchema, isSimple, schemaOf } from '../cel/types.js';
import type { GraphContext } from '../instances/context.js';
import type { Expansion, Instance } from '../instances/layout.js';
import { argsOf, isTrue } from '../instances/origin.js';
import { MISSING, matches } from '../instances/placeholder.js';
import type { Field, Fields } from './fields.js';

/** A module with more inputs than this is a library, and its graph leaves out the features that nobody turned on. */
const MANY_INPUTS = 20;

const SOUNDS_SECRET = /pass(word|wd|phrase)|secret|token|credential|(private|api|access|licen[cs]e).?key/i;

/** The module's inputs, across its instances. */
export class Inputs {
  readonly #declared: ReadonlyMap<string, UnitInput>;
  readonly #fieldNames: ReadonlySet<string>;
  /** In a library, the inputs that every instance leaves at their defaults. */
  readonly #dormant: ReadonlySet<string>;
  readonly #dormantValues = new Map<Value, boolean>();
  readonly #refused = new Set<string>();
  readonly #texts = new Map<Instance, { readonly shown: string; taken?: string }>();

  constructor(
    private readonly instances: readonly Instance[],
    private readonly fields: Fields,
    private readonly context: GraphContext,
  ) {
    this.#declared = instances[0]?.group.unit.inputs ?? new Map();
    const names = [...this.#declared.keys()];
    this.#fieldNames = new Set(names.map((name) => camelName([name])));
    this.#dormant = new Set(names.length > MANY_INPUTS ? names.filter((name) => this.#isAtDefault(name)) : []);
  }

  /** Whether an input would want this name for its field. */
  claims(name: string): boolean {
    return this.#fieldNames.has(name);
  }

  /** The schema field for an input, or for an attribute of one. Undefined if kro cannot type it, or must not show it. */
  expose(path: Words): Field | undefined {
    const purpose = `input ${JSON.stringify(path)}`;
    if (this.#refused.has(purpose)) return undefined;
    const field = this.fields.find(purpose) ?? this.#add(purpose, path);
    if (!field) this.#refused.add(purpose);
    return field;
  }

  /** Whether the value follows from nothing but constants and dormant inputs. */
  isDormant(value: Value, instance: Instance): boolean {
    if (this.#dormant.size === 0) return false;
    const answer = this.#dormantValues.get(value) ?? this.#followsFromDormant(value, instance);
    this.#dormantValues.set(value, answer);
    return answer;
  }

  #followsFromDormant(value: Value, instance: Instance): boolean {
    const isDormant = (other: Value | undefined): boolean => other !== undefined && this.isDormant(other, instance);
    const { from } = value;
    if (value.refersTo || value.secret || value.is === 'unknown' || from?.op === 'each') return false;
    if (!from) return !contentsOf(value).derived || [...childrenOf(value)].every(isDormant);
    if (from.op === 'input') {
      return from.unit === instance.group.unit.id ? this.#dormant.has(from.name) : isDormant(from.given);
    }

    const [condition, whenTrue, whenFalse] = argsOf(value, 'if') ?? [];
    if (condition) return isDormant(condition) && isDormant(isTrue(condition) ? whenTrue : whenFalse);
    const isDecisive = (arg: Value): boolean => isTrue(arg) === (from.operator === 'or') && isDormant(arg);
    if (argsOf(value, 'and', 'or')?.some(isDecisive)) return true;
    return from.args.length > 0 && from.args.every(isDormant) && [...childrenOf(value)].every(isDormant);
  }

  #isAtDefault(name: string): boolean {
    return this.instances.every(({ group }) => {
      const input = group.unit.inputs.get(name);
      const json = printable(input?.value);
      return json !== undefined && matches(json, printable(input?.default));
    });
  }

  #add(purpose: string, path: Words): Field | undefined {
    const [name = '', ...attributes] = path;
    const declared = this.#declared.get(name);
    const values = this.#valuesAt(name, attributes);
    if (!declared || !values) return undefined;

    const known = [...values.values()].filter((json) => json !== MISSING);
    const schema = schemaOf(
      known,
      declaredSchema(attributes.reduce<InputType | undefined>(attributeType, declared.type)),
    );
    if (!schema || !isSimple(schema)) return undefined;

    // A default would fill in for a null or an unknown, which both mean something else.
    const fallback =
      known.length === this.instances.length ? printable(within(declared.default, attributes)) : undefined;
    const fits = (json: Json | undefined): json is Json =>
      json !== undefined && JSON.stringify(schemaOf([json], schema)) === JSON.stringify(schema);
    const allowed = attributes.length === 0 ? declared.allowed?.map(printable) : undefined;
    const isAllowed = allowed?.every(fits) && known.every((json) => allowed.includes(json));
    return this.fields.add(purpose, [camelName(path), camelName([...path, 'input'])], {
      schema,
      values,
      isInput: true,
      default:
        fits(fallback) && !(schema.type === 'string' && SOUNDS_SECRET.test(path.join(' '))) ? fallback : undefined,
      description: declared.description,
      allowed: isAllowed ? allowed?.filter(fits) : undefined,
    });
  }

  #valuesAt(name: string, attributes: Words): Map<Expansion, Json> | undefined {
    const values = new Map<Expansion, Json>();
    for (const instance of this.instances) {
      const input = instance.group.unit.inputs.get(name);
      const given = within(input?.value, attributes);
      if (!given || given.is === 'null') continue;
      const value = this.context.plan.resolve(given);
      const { secret, unknown } = contentsOf(value);
      if (secret) return undefined;
      if (unknown && instance.isHeldBack) values.set(instance, MISSING);
      if (unknown) continue;

      const json = toJson(value);
      if (!input?.allowed && !this.#mayShow(json, [name, ...attributes].join(' '), instance)) return undefined;
      values.set(instance, json);
    }
    return values;
  }

  /** A password that the source does not mark is in no manifest, and a condition on it must not bring it into one. */
  #mayShow(json: Json, name: string, instance: Instance): boolean {
    const { members } = instance.group;
    const texts = this.#texts.get(instance) ?? { shown: stringsIn(members.map(({ spec }) => spec)).join('\n') };
    this.#texts.set(instance, texts);
    const unseen = stringsIn(json).filter((text) => !texts.shown.includes(text) && !/^(true|false)$/.test(text));
    if (unseen.length === 0) return true;
    if (SOUNDS_SECRET.test(name) || isJsonObject(json)) return false;

    const resources = this.context.resources.get(instance.group.unit) ?? [];
    texts.taken ??= resources.flatMap(({ attributes }) => textsIn(attributes)).join('\n');
    return unseen.every((text) => !texts.taken?.includes(text));
  }
}

function within(value: Value | undefined, attributes: Words): Value | undefined {
  return attributes.reduce<Value | undefined>(valueAt, value);
}

function attributeType(type: InputType | undefined, name: string): InputType | undefined {
  return type?.is === 'object' ? type.fields.get(name) : undefined;
}

function printable(value: Value | undefined): Json | undefined {
  return value && !contentsOf(value).secret && !contentsOf(value).unknown ? toJson(value) : undefined;
}

function textsIn(value: Value | undefined): string[] {
  if (!value) return [];
  if (value.is === 'unknown') return argsOf(value, 'concat', 'json')?.flatMap(textsIn) ?? [];
  return [printableText({ ...value, secret: false }) ?? '', ...[...childrenOf(value)].flatMap(textsIn)];
}
