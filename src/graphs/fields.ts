import type { Schema } from '../catalog/schema.js';
import type { Json } from '../model/json.js';
import { toCelValue } from './cel.js';
import type { Row, Slot } from './layout.js';
import { Namespace } from './names.js';
import { type Code, code } from './node.js';

export interface FieldDraft {
  /** The collection whose items have it. Undefined for a field of the instance itself. */
  readonly owner?: Slot;
  readonly schema: Schema;
  /** A value that holds a placeholder is left out of the instance. */
  readonly values: ReadonlyMap<Row, Json>;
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

export interface Field extends FieldDraft {
  readonly name: string;
  /** The expression that reads it. */
  readonly node: Code;
}

/** The fields of a graph's schema, and every row's values for them. */
export class Fields {
  /** By purpose, in the order they were added. */
  readonly #fields = new Map<string, Field>();
  readonly #purposes: string[] = [];
  readonly #names = new Map<Slot | undefined, Namespace>();
  readonly #specs = new Map<Row, Map<string, unknown>>();

  get all(): Field[] {
    return [...this.#fields.values()];
  }

  find(purpose: string): Field | undefined {
    return this.#fields.get(purpose);
  }

  /** Fields with the same purpose are one field. */
  add(purpose: string, names: readonly string[], draft: FieldDraft): Field {
    const earlier = this.find(purpose);
    if (earlier) return earlier;

    const name = this.#namesOf(draft.owner).take(...names);
    const field = { ...draft, name, node: code(`${draft.owner?.iterator ?? 'schema.spec'}.${name}`, draft.schema) };
    for (const [row, json] of draft.values) this.specOf(row).set(name, toCelValue(json));
    this.#fields.set(purpose, field);
    this.#purposes.push(purpose);
    return field;
  }

  /** The row's fields as CEL sees them. The map is live: it follows `add` and `attempt`. */
  specOf(row: Row): Map<string, unknown> {
    const spec = this.#specs.get(row) ?? new Map<string, unknown>();
    this.#specs.set(row, spec);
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
    for (const row of field.values.keys()) this.specOf(row).delete(field.name);
  }

  #namesOf(owner: Slot | undefined): Namespace {
    const names = this.#names.get(owner) ?? Namespace.ofFields();
    this.#names.set(owner, names);
    return names;
  }
}
