import type { Schema } from '../../catalog/schema.js';
import type { Json } from '../../model/json.js';
import { toCelValue } from '../cel/expander.js';
import { type Code, code } from '../cel/expression.js';
import { NamePool } from '../cel/names.js';
import type { Expansion, Instance, Slot } from '../instances/layout.js';

export interface FieldDefinition {
  /** The resource under whose entry of `adopt` it stands. Undefined for an input and for the context. */
  readonly owner?: Slot;
  readonly isContext?: boolean;
  readonly schema: Schema;
  /** By instance, or in a collection by member. A value that holds a placeholder is left out of the instance. */
  readonly values: ReadonlyMap<Expansion, Json>;
  readonly default?: Json;
  readonly description?: string;
  readonly allowed?: readonly Json[];
  /** The input that it stands for, and the attribute of that. */
  readonly input?: readonly string[];
  readonly isIdentifier?: boolean;
  /** It only says whether some other place is filled. */
  readonly isSwitch?: boolean;
  /** Why it had to be worked out ahead. */
  readonly precomputed?: string;
}

export interface Field extends FieldDefinition {
  readonly name: string;
  /** As `Expander.pathsIn` gives it: `schema.spec.adopt.queue.readOnly`. */
  readonly path: string;
  /** The expression that reads it. */
  readonly expression: Code;
}

type Node = Map<string, unknown>;

/** The fields of a graph's schema, and every instance's values for them. */
export class Fields {
  /** By purpose, in the order they were added. */
  readonly #fields = new Map<string, Field>();
  readonly #names = new Map<Slot | boolean, NamePool>();
  readonly #specs = new Map<Instance, Node>();

  constructor() {
    for (const own of ['context', 'adopt', 'create']) this.#namesOf({}).take(own);
  }

  get all(): Field[] {
    return [...this.#fields.values()];
  }

  get count(): number {
    return this.#fields.size;
  }

  find(purpose: string): Field | undefined {
    return this.#fields.get(purpose);
  }

  /** Fields with the same purpose are one field. */
  add(purpose: string, names: readonly string[], definition: FieldDefinition): Field {
    const earlier = this.find(purpose);
    if (earlier) return earlier;

    const { owner, schema, values } = definition;
    const name = this.#namesOf(definition).take(...names);
    const parent = ['schema.spec', ...sectionOf(definition)].join('.');
    const item = owner?.iterator ? `[${owner.iterator}]` : '';
    const field = {
      ...definition,
      name,
      path: `${parent}.${name}`,
      expression: code(`${parent}${item}.${name}`, schema),
    };
    for (const [expansion, json] of values) this.#parentOf(field, expansion).set(name, toCelValue(json));
    this.#fields.set(purpose, field);
    return field;
  }

  /** The instance's `spec` as CEL sees it. The map is live: it follows `add` and `keepFirst`. */
  specOf(instance: Instance): Node {
    const spec = this.#specs.get(instance) ?? new Map<string, unknown>([['create', false]]);
    this.#specs.set(instance, spec);
    return spec;
  }

  /** Takes back the fields that were added later. */
  keepFirst(count: number): void {
    if (count === this.count) return;
    for (const [purpose, field] of [...this.#fields].slice(count)) {
      this.#fields.delete(purpose);
      this.#namesOf(field).release(field.name);
      for (const expansion of field.values.keys()) this.#parentOf(field, expansion).delete(field.name);
    }
  }

  #parentOf(field: Field, expansion: Expansion): Node {
    return placeOf(field, expansion).reduce((parent, key) => {
      if (!parent.has(key)) parent.set(key, new Map());
      return parent.get(key) as Node;
    }, this.specOf(expansion.instance));
  }

  #namesOf({ owner, isContext = false }: Pick<FieldDefinition, 'owner' | 'isContext'>): NamePool {
    const names = this.#names.get(owner ?? isContext) ?? NamePool.ofFields();
    this.#names.set(owner ?? isContext, names);
    return names;
  }
}

/** The keys that lead from an instance's `spec` to the map that has the field. */
export function placeOf(field: Field, { member }: Expansion): string[] {
  return [...sectionOf(field), ...(field.owner?.iterator && member ? [member.key] : [])];
}

function sectionOf({ owner, isContext }: FieldDefinition): string[] {
  if (owner) return ['adopt', owner.id];
  return isContext ? ['context'] : [];
}

/** The CEL for a field under `adopt` as an optional, since any part of the way there may be absent. */
export function optionalOf({ owner, name }: Field, key = owner?.iterator): string {
  return `schema.spec.?adopt.?${owner?.id}${key ? `[?${key}]` : ''}.?${name}`;
}
