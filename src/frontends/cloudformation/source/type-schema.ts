import { computedFrom } from '../../../eval/operators.js';
import { boolValue, type Value } from '../../../model/value.js';
import { readPackageJson } from '../../../package-files.js';
import { mapChildren } from './syntax.js';

interface UnknownProperty {
  readonly path: string;
  readonly value: Value;
}

/** Each member's name, with the index of its own shape if it has one, or that it is a boolean. `*` stands for any name. */
type Shape = ReadonlyMap<string, number | 'boolean' | undefined>;

/** The names that CloudFormation knows for one type. */
class TypeSchema {
  readonly attributes: ReadonlySet<string>;
  readonly #shapes: readonly Shape[];

  /** Takes the attribute names, then shapes such as `Name Enabled? Rules=2`, the first being the resource's own. */
  constructor([attributes = '', ...shapes]: readonly string[]) {
    this.attributes = new Set(attributes.split(' '));
    this.#shapes = shapes.map((shape) => new Map(shape.split(' ').map(parseMember)));
  }

  unknownProperties(value: Value, shapeIndex = 0, prefix = ''): UnknownProperty[] {
    if (value.is === 'list') return value.items.flatMap((item) => this.unknownProperties(item, shapeIndex, prefix));
    const shape = this.#shapes[shapeIndex];
    if (value.is !== 'map' || !shape) return [];
    return [...value.entries].flatMap(([name, child]) => {
      if (!shape.has(name) && !shape.has('*')) return [{ path: prefix + name, value: child }];
      const nested = shape.get(name) ?? shape.get('*');
      return typeof nested === 'number' ? this.unknownProperties(child, nested, `${prefix}${name}.`) : [];
    });
  }

  /** An unquoted `Yes` has only one reading in a boolean property, even if the CRD holds that as text. */
  withBooleans(value: Value, member: number | 'boolean' | undefined): Value {
    if (member === 'boolean' && value.is === 'string' && value.meaning !== undefined) {
      return { ...computedFrom([value], boolValue(value.meaning)), at: value.at };
    }
    const shape = typeof member === 'number' ? this.#shapes[member] : undefined;
    if (!shape) return value;
    return mapChildren(value, (child, name) => this.withBooleans(child, name === undefined ? member : shape.get(name)));
  }
}

let described: ReadonlyMap<string, readonly string[]> | undefined;
const schemas = new Map<string, TypeSchema>();

export function schemaOf(type: string): TypeSchema | undefined {
  if (!described) {
    described = new Map(Object.entries(readPackageJson<Record<string, string[]>>('data/cloudformation-types.json')));
  }
  const description = described.get(type);
  if (description && !schemas.has(type)) schemas.set(type, new TypeSchema(description));
  return schemas.get(type);
}

function parseMember(member: string): [string, number | 'boolean' | undefined] {
  if (member.endsWith('?')) return [member.slice(0, -1), 'boolean'];
  const [name = '', index] = member.split('=');
  return [name, index === undefined ? undefined : Number(index)];
}
