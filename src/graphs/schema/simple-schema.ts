import type { Schema } from '../../catalog/schema.js';
import type { Json, JsonObject } from '../../model/json.js';
import { stringsIn } from '../../model/json.js';
import { NamePool, pascalName, type Words } from '../cel/names.js';
import type { Rule } from './assumptions.js';
import type { Field } from './fields.js';

/** A default or an enum is not escaped the way JSON is, so only plain text can be one. */
const PLAIN_TEXT = /^[^"\\|\p{C}\u2028\u2029]*$/u;

/** Writes fields in kro's SimpleSchema, and collects the named types that they need. */
export class SchemaWriter {
  readonly #types = new Map<string, JsonObject>();
  readonly #namesByShape = new Map<string, string>();
  readonly #names = NamePool.empty();

  get types(): JsonObject | undefined {
    return this.#types.size > 0 ? Object.fromEntries(this.#types) : undefined;
  }

  declare(field: Field, isRequired: boolean, rules: readonly Rule[] = []): string {
    const type = this.#typeOf(field.schema, [field.owner?.id ?? '', field.name]);
    const { allowed, isIdentifier } = field;
    const hasDefault =
      field.default !== undefined && isPlain(field.default) && rules.every((rule) => rule.accepts(field.default));
    const isEnum = allowed?.every((json) => isPlain(json) && /^[^,\s]([^,]*[^,\s])?$/.test(String(json)));
    const validation = rules.map(({ cel }) => cel).join(' && ');
    // kro's message for a broken rule names none, and it updates no CRD in which only a rule has changed.
    const limit = rules
      .map(({ cel, meaning }) => (meaning ? `It must be ${meaning}.` : `The graph needs ${cel}.`))
      .join(' ');
    const about = plainText(field.description ?? field.precomputed ?? '');
    const description = plainText(`${about}${limit && /[^.!?]$/.test(about) ? '.' : ''} ${limit}`);
    const markers = [
      isRequired && !hasDefault && 'required=true',
      hasDefault && `default=${JSON.stringify(field.default)}`,
      isIdentifier && 'minLength=1',
      isEnum && allowed?.length && field.schema.type !== 'boolean' && `enum="${allowed.join(',')}"`,
      validation && `validation="${validation}"`,
      description && `description="${description}"`,
    ].filter(Boolean);
    return markers.length > 0 ? `${type} | ${markers.join(' ')}` : type;
  }

  /** Types with the same members are one type. */
  nameType(words: Words, members: JsonObject): string {
    const shape = JSON.stringify(members);
    const name = this.#namesByShape.get(shape) ?? this.#names.take(pascalName(words));
    this.#namesByShape.set(shape, name);
    this.#types.set(name, members);
    return name;
  }

  #typeOf({ type, items, properties, additionalProperties }: Schema, words: Words): string {
    if (items) return `[]${this.#typeOf(items, words)}`;
    if (additionalProperties) return `map[string]${this.#typeOf(additionalProperties, words)}`;
    if (!properties) return type === 'number' ? 'float' : (type ?? 'object');
    const members = Object.entries(properties).map(([name, member]) => [name, this.#typeOf(member, [...words, name])]);
    return this.nameType(words, Object.fromEntries(members));
  }
}

export function plainText(text: string): string {
  return text
    .replace(/["\\|]/g, "'")
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();
}

function isPlain(json: Json): boolean {
  const keys = typeof json === 'object' && json !== null ? Object.keys(json) : [];
  return [...keys, ...stringsIn(json)].every((text) => PLAIN_TEXT.test(text));
}
