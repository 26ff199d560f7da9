import { valueAt } from '../../mapping/combine.js';
import { belongsInManifest } from '../../mapping/tags.js';
import { contentsOf } from '../../model/contents.js';
import type { InputType, UnitInput } from '../../model/estate.js';
import { isJsonObject, type Json, stringsIn, toJson } from '../../model/json.js';
import { childrenOf, printableText, type Value } from '../../model/value.js';
import { STRING } from '../cel/expression.js';
import { camelName, type Words } from '../cel/names.js';
import { declaredSchema, isSimple, schemaOf } from '../cel/types.js';
import type { GraphContext } from '../instances/context.js';
import type { Expansion, Instance } from '../instances/layout.js';
import { argsOf } from '../instances/origin.js';
import { MISSING, matches } from '../instances/placeholder.js';
import type { Field, FieldDefinition, Fields } from './fields.js';

/** A module with more inputs than this is a library, and its graph leaves out the features that nobody turned on. */
const MANY_INPUTS = 20;

const SOUNDS_SECRET = /pass(word|wd|phrase)|secret|token|credential|(private|api|access|licen[cs]e).?key/i;

const MAKES_TEXT = ['concat', 'json', 'join', 'coalesce', 'toString', 'lower', 'upper', 'opaque'] as const;

const CONTEXT: Readonly<Record<string, Partial<FieldDefinition>>> = {
  region: { description: 'The AWS region.' },
  account: { description: 'The AWS account, from which ARNs and URLs are worked out.' },
  tags: {
    schema: { type: 'object', additionalProperties: STRING },
    default: {},
    description: 'The default tags of every resource.',
  },
};

/** The module's inputs, across its instances. */
export class Inputs {
  readonly #declared: ReadonlyMap<string, UnitInput>;
  /** In a library, the inputs that every instance leaves at their defaults. */
  readonly #dormant: ReadonlySet<string>;
  readonly #refused = new Set<string>();
  readonly #texts = new Map<Instance, { readonly shown: string; taken?: string }>();

  constructor(
    private readonly instances: readonly Instance[],
    private readonly fields: Fields,
    private readonly graphs: GraphContext,
  ) {
    this.#declared = instances[0]?.group.unit.inputs ?? new Map();
    const names = [...this.#declared.keys()];
    this.#dormant = new Set(names.length > MANY_INPUTS ? names.filter((name) => this.isAtDefault([name])) : []);
  }

  /** The schema field for an input, or for an attribute of one. Undefined if kro cannot type it, or must not show it. */
  expose(path: Words): Field | undefined {
    const purpose = `input ${JSON.stringify(path)}`;
    if (this.#refused.has(purpose)) return undefined;
    const field = this.fields.find(purpose) ?? this.#add(purpose, path);
    if (!field) this.#refused.add(purpose);
    return field;
  }

  /** The field of `context` with this name. Undefined for default tags that are not known, or are secret. */
  context(name: string): Field | undefined {
    const found = this.fields.find(`context ${name}`);
    if (found) return found;
    const values = new Map<Expansion, Json>();
    for (const instance of this.instances) {
      const json = name === 'tags' ? this.#defaultTagsOf(instance) : placeOf(instance, name);
      if (json !== undefined) values.set(instance, json);
      else if (name === 'tags') return undefined;
    }
    return this.fields.add(`context ${name}`, [name], {
      ...CONTEXT[name],
      schema: CONTEXT[name]?.schema ?? STRING,
      values,
      isContext: true,
    });
  }

  isDormant(name: string): boolean {
    return this.#dormant.has(name);
  }

  isAtDefault([name = '', ...attributes]: Words): boolean {
    return this.instances.every(({ group }) => {
      const input = group.unit.inputs.get(name);
      const json = printable(within(input?.value, attributes));
      return json !== undefined && matches(json, printable(within(input?.default, attributes)));
    });
  }

  /** Whether it is an object with the same attributes in all the instances. Those are fields of their own. */
  hasOneShape([name = '', ...attributes]: Words): boolean {
    const shapes = this.instances.map(({ group }) => {
      const value = within(group.unit.inputs.get(name)?.value, attributes);
      return value?.is === 'map' && !value.collection ? [...value.entries.keys()].sort().join() : undefined;
    });
    return shapes.every((shape) => shape !== undefined && shape === shapes[0]);
  }

  #defaultTagsOf({ group }: Instance): Json | undefined {
    const tags = group.members.find(({ resource }) => resource.inheritedTags)?.resource.inheritedTags;
    const json = tags ? printable(this.graphs.plan.resolve(tags)) : {};
    if (!isJsonObject(json)) return undefined;
    const own = Object.entries(json).filter(([key, value]) => belongsInManifest(key) && value !== null);
    return Object.fromEntries(own.map(([key, value]) => [key, String(value)]));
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
    const mayBeSecret = (json: Json): boolean => SOUNDS_SECRET.test(path.join(' ')) && stringsIn(json).length > 0;
    const isNullWhenLeftOut =
      values.size < this.instances.length && fits(printable(within(declared.default, attributes)));
    const allowed = attributes.length === 0 ? declared.allowed?.map(printable) : undefined;
    const isAllowed = allowed?.every(fits) && known.every((json) => allowed.includes(json));
    return this.fields.add(purpose, [camelName(path), camelName([...path, 'input'])], {
      schema,
      values,
      input: path,
      default: fits(fallback) && !mayBeSecret(fallback) ? fallback : undefined,
      description: isNullWhenLeftOut
        ? `${declared.description ?? ''} Left out, it is null, and not the module's default.`
        : declared.description,
      allowed: isAllowed ? allowed?.filter(fits) : undefined,
    });
  }

  #valuesAt(name: string, attributes: Words): Map<Expansion, Json> | undefined {
    const values = new Map<Expansion, Json>();
    for (const instance of this.instances) {
      const input = instance.group.unit.inputs.get(name);
      const given = within(input?.value, attributes);
      if (!given || given.is === 'null') continue;
      const value = this.graphs.plan.resolve(given);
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

    const resources = this.graphs.resources.get(instance.group.unit) ?? [];
    texts.taken ??= textsBehind(
      resources.map(({ attributes }) => attributes),
      texts.shown,
    ).join('\n');
    return unseen.every((text) => !texts.taken?.includes(text));
  }
}

function placeOf({ group }: Instance, name: string): string | undefined {
  return group.members.map(({ region, account }) => (name === 'region' ? region : account)).find(Boolean);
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

/** The texts in the values, and those that went into one that no manifest shows, as through `base64encode`. */
function textsBehind(given: readonly (Value | undefined)[], shown: string): string[] {
  const values = new Set(given.filter((value) => value !== undefined));
  const texts: string[] = [];
  for (const value of values) {
    const text = printableText({ ...value, secret: false }) ?? '';
    texts.push(text);
    const isHidden = value.is === 'unknown' || (value.is === 'string' && !shown.includes(text));
    const made = value.is === 'unknown' ? argsOf(value, 'concat', 'json') : argsOf(value, ...MAKES_TEXT);
    const parts = argsOf(value, 'if')?.slice(1) ?? made ?? (value.from?.op === 'input' ? [value.from.given] : []);
    if (value.refersTo?.attribute !== '') for (const child of childrenOf(value)) values.add(child);
    if (isHidden && !value.refersTo) for (const part of parts) values.add(part);
  }
  return texts;
}
