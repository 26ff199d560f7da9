import type { Schema } from '../../catalog/schema.js';
import type { Json } from '../../model/json.js';
import { toCelValue } from '../cel/expander.js';
import { type Code, code } from '../cel/expression.js';
import { NamePool } from '../cel/names.js';
import type { Expansion, Slot } from '../instances/layout.js';

export interface FieldDefinition {
  /** The collection whose items have it. Undefined for a field of the instance itself. */
  readonly owner?: Slot;
  readonly schema: Schema;
  /** A value that holds a placeholder is left out of the instance. */
  readonly values: ReadonlyMap<Expansion, Json>;
  readonly default?: Json;
  readonly description?: string;
  readonly allowed?: readonly Json[];
  readonly isInput?: boolean;
  readonly isIdentifier?: boolean;
  /** It only says whether some other place is filled. */
  readonly isSwitch?: boolean;
  /** Why it had to be worked out ahead. */
  readonly precomputed?: string;
}

export interface Field extends FieldDefinition {
  readonly name: string;
  /** The expression that reads it. */
  readonly expression: Code;
}

/** The fields of a graph's schema, and every expansion's values for them. */
export class Fields {
  /** By purpose, in the order they were added. */
  readonly #fields = new Map<string, Field>();
  readonly #purposes: string[] = [];
  readonly #names = new Map<Slot | undefined, NamePool>();
  readonly #specs = new Map<Expansion, Map<string, unknown>>();

  get all(): Field[] {
    return [...this.#fields.values()];
  }

  find(purpose: string): Field | undefined {
    return this.#fields.get(purpose);
  }

  /** Fields with the same purpose are one field. */
  add(purpose: string, names: readonly string[], definition: FieldDefinition): Field {
    const earlier = this.find(purpose);
    if (earlier) return earlier;

    const name = this.#namesOf(definition.owner).take(...names);
    const field = {
      ...definition,
      name,
      expression: code(`${definition.owner?.iterator ?? 'schema.spec'}.${name}`, definition.schema),
    };
    for (const [expansion, json] of definition.values) this.specOf(expansion).set(name, toCelValue(json));
    this.#fields.set(purpose, field);
    this.#purposes.push(purpose);
    return field;
  }

  /** The expansion's fields as CEL sees them. The map is live: it follows `add` and `attempt`. */
  specOf(expansion: Expansion): Map<string, unknown> {
    const spec = this.#specs.get(expansion) ?? new Map<string, unknown>();
    this.#specs.set(expansion, spec);
    return spec;
  }

  /** Takes back the fields that `action` added, unless it comes to a result. */
  attempt<T>(action: () => T | undefined): T | undefined {
    const before = this.#purposes.length;
    const result = action();
    if (result === undefined) for (const purpose of this.#purposes.splice(before)) this.#remove(purpose);
    return result;
  }

  #remove(purpose: string): void {
    const field = this.#fields.get(purpose);
    if (!field) return;
    this.#fields.delete(purpose);
    this.#namesOf(field.owner).release(field.name);
    for (const expansion of field.values.keys()) this.specOf(expansion).delete(field.name);
  }

  #namesOf(owner: Slot | undefined): NamePool {
    const names = this.#names.get(owner) ?? NamePool.ofFields();
    this.#names.set(owner, names);
    return names;
  }
}
