import { arrayOf, isJsonObject, type Json, type JsonObject, objectOf, parseJsonIfValid } from '../../model/json.js';
import { type Expander, toCelValue } from '../cel/expander.js';

/** A marker's name and value. `validation` may come more than once. */
export type Marker = readonly [name: string, value: string];

/** A field of an RGD's SimpleSchema, with its named types looked up. */
export interface Declared {
  /** An atom's name, or `[]`, `map[string]` or `struct`. */
  readonly type: string;
  /** Of a list's items or a map's values. */
  readonly element?: Declared;
  readonly fields?: ReadonlyMap<string, Declared>;
  /** Set for a struct that stands under `types`. */
  readonly typeName?: string;
  readonly markers: readonly Marker[];
}

const CONTAINER = /^(\[\]|map\[string\])(.*)$/;
const MARKER = /(\w+)=("(?:[^"\\]|\\.)*"|.*?)(?=\s+\w+=|\s*$)/g;

/** `schema` is an RGD's `spec.schema` that has passed the audit. */
export function readDeclared(schema: JsonObject): Declared {
  const types = objectOf(schema.types);

  function field(json: Json | undefined): Declared {
    if (typeof json !== 'string') {
      const fields = Object.entries(objectOf(json)).flatMap(([name, child]) =>
        child ? [[name, field(child)] as const] : [],
      );
      return { type: 'struct', fields: new Map(fields), markers: [] };
    }
    const [name = '', text = ''] = json.split('|');
    return { ...typeCalled(name.trim()), markers: markersIn(text) };
  }

  function typeCalled(name: string): Declared {
    const [, container, rest = ''] = CONTAINER.exec(name) ?? [];
    if (container) return { type: container, element: typeCalled(rest), markers: [] };
    return Object.hasOwn(types, name) ? { ...field(types[name]), typeName: name } : { type: name, markers: [] };
  }

  return field(schema.spec);
}

/** The `spec` and `types` of a schema. */
export function writeDeclared(root: Declared): JsonObject {
  const types = new Map<string, JsonObject>();
  const fieldsOf = ({ fields = new Map() }: Declared): JsonObject =>
    Object.fromEntries(Array.from(fields, ([name, child]) => [name, field(child)]));

  function field(declared: Declared): Json {
    if (declared.fields && !declared.typeName) return fieldsOf(declared);
    const markers = declared.markers.map(([name, value]) => `${name}=${value}`).join(' ');
    return markers ? `${typeOf(declared)} | ${markers}` : typeOf(declared);
  }

  // Two uses of one type may have grown apart.
  function typeOf(declared: Declared): string {
    const { type, element, typeName } = declared;
    if (!typeName) return element ? `${type}${typeOf(element)}` : type;
    const body = fieldsOf(declared);
    const isTaken = (name: string): boolean => JSON.stringify(types.get(name) ?? body) !== JSON.stringify(body);
    let name = typeName;
    for (let number = 2; isTaken(name); number += 1) name = `${typeName}${number}`;
    types.set(name, body);
    return name;
  }

  const spec = fieldsOf(root);
  return { spec, types: types.size > 0 ? Object.fromEntries(types) : undefined };
}

/** A marker's value without its quotes. */
export function markerOf({ markers }: Pick<Declared, 'markers'>, name: string): string | undefined {
  const value = markers.find(([one]) => one === name)?.[1];
  return value === undefined ? undefined : unquoted(value);
}

export function isRequired(declared: Declared): boolean {
  return markerOf(declared, 'required') === 'true';
}

/** The value as the API server stores it. */
export function withDefaults(json: Json | undefined, declared: Declared): Json | undefined {
  const given = json ?? defaultOf(declared);
  const { element, fields } = declared;
  if (Array.isArray(given) && element) return given.map((item) => withDefaults(item, element) ?? null);
  if (!isJsonObject(given)) return given;
  const children = fields ?? new Map(Object.keys(element ? given : {}).map((key) => [key, element as Declared]));
  const filled = Array.from(children, ([name, child]) => [name, withDefaults(given[name], child)]);
  return { ...given, ...Object.fromEntries(filled) };
}

/** Whether a value passes the markers that the audit leaves alone. A rule that cannot be evaluated refuses it. */
export function passesRules(json: Json | undefined, declared: Declared, expander: Expander): boolean {
  if (json === undefined) return true;
  const scope = new Map([['self', toCelValue(json)]]);
  const rules = declared.markers.flatMap(([name, value]) => {
    if (name === 'pattern') return `self.matches(${JSON.stringify(unquoted(value))})`;
    return name === 'validation' ? unquoted(value) : [];
  });
  const { element, fields = new Map() } = declared;
  return (
    rules.every((rule) => expander.tryExpand(`\${${rule}}`, scope) === true) &&
    [...fields].every(([name, child]) => passesRules(objectOf(json)[name], child, expander)) &&
    (!element || elementsOf(json).every((item) => passesRules(item, element, expander)))
  );
}

export function elementsOf(json: Json): Json[] {
  return isJsonObject(json) ? Object.values(json).filter((child) => child !== undefined) : [...arrayOf(json)];
}

/** kro gives a struct the default `{}` if one of its fields has a default and none is required. */
function defaultOf(declared: Declared): Json | undefined {
  const text = markerOf(declared, 'default');
  if (text !== undefined) return declared.type === 'string' ? text : parseJsonIfValid(text);
  const children = [...(declared.fields?.values() ?? [])];
  return children.some((child) => defaultOf(child) !== undefined) && !children.some(isRequired) ? {} : undefined;
}

function markersIn(text: string): Marker[] {
  return Array.from(text.matchAll(MARKER), ([, name = '', value = '']) => [name, value]);
}

function unquoted(value: string): string {
  return value.startsWith('"') ? value.slice(1, -1).replace(/\\(["\\])/g, '$1') : value;
}
