import { isJsonObject, type Json, type JsonObject, mapMembers } from '../../model/json.js';
import { listAt, objectAt } from '../documents.js';
import { type Declared, defaultOf } from './simple-schema.js';
import { forCel, type Parser, piecesOf } from './syntax.js';

/** One object that an instance yields. It has the parts that follow from the instance and the siblings that are given. */
export interface Member {
  readonly id: string;
  readonly object: JsonObject;
  /** The item of its `forEach`, where that is a text. */
  readonly key: string | undefined;
  /** Its adoption-fields read a field that the instance does not have. */
  readonly lacksIdentifier: boolean;
  /** Every expression in its template had a value. */
  readonly isWhole: boolean;
  /** The fields that its template reads and the instance lacks. kro waits for them, and reports no error. */
  readonly waitsFor: readonly string[];
}

type Scope = Readonly<Record<string, unknown>>;

/** kro refuses more. */
const MAX_COLLECTION = 1000;

const PLAIN_PATH = /^([a-z]\w*)(\.\w+)+$/;
const SPEC_PATH = /(?<!has\()\bschema\.(spec(?:\.\w+(?![\w(]))+)/g;
const READS_FIELDS_ONLY = /^(?!.*\.status\.)[^(]*$/s;

export function membersOf(
  resources: readonly JsonObject[],
  spec: Declared,
  instance: JsonObject,
  parser: Parser,
  siblings: JsonObject = {},
): Member[] {
  const schema = { ...instance, spec: withDefaults(objectAt(instance, 'spec'), spec) };
  const scope = forCel({ ...siblings, schema }) as Scope;
  let gaps = 0;
  let waitsFor: string[] = [];
  const { namespace } = objectAt(instance, 'metadata');

  function expand(json: Json | undefined, variables: Scope): Json | undefined {
    if (Array.isArray(json)) return json.map((item) => expand(item, variables) ?? null);
    if (isJsonObject(json)) return mapMembers(json, (child) => expand(child, variables));
    if (typeof json !== 'string' || !json.includes('${')) return json;
    const values = (piecesOf(json) ?? []).map((piece) =>
      typeof piece === 'string' ? piece : evaluate(piece.source, parser, variables, waitsFor),
    );
    if (values.length === 0 || values.includes(undefined)) gaps += 1;
    if (values.length <= 1) return values[0];
    return values.every((value) => typeof value === 'string') ? values.join('') : undefined;
  }

  function scopesOf(resource: JsonObject): Scope[] {
    if (listAt(resource, 'includeWhen').some((condition) => expand(condition, scope) !== true)) return [];
    const loops = listAt(resource, 'forEach').flatMap((loop) => Object.entries(objectAt(loop)));
    return loops.reduce<Scope[]>(
      (scopes, [name, list]) => {
        const items = listAt({ items: expand(list, scope) }, 'items');
        return scopes
          .slice(0, MAX_COLLECTION)
          .flatMap((outer) => items.map((item) => ({ ...outer, [name]: forCel(item) })));
      },
      [scope],
    );
  }

  return resources
    .filter(({ template }) => isJsonObject(template))
    .flatMap((resource) =>
      scopesOf(resource).map((variables) => {
        gaps = 0;
        waitsFor = [];
        const object = objectAt(expand(resource.template, variables));
        const metadata = { namespace, ...objectAt(object, 'metadata') };
        const [written, expanded] = [resource.template, object].map(adoptionFieldsText);
        const readsFields = READS_FIELDS_ONLY.test(String(written ?? '(')) || String(written).includes('.?adopt.');
        const lacksIdentifier = (expanded === undefined || expanded === '{}') && readsFields;
        const item = variables[Object.keys(objectAt(listAt(resource, 'forEach')[0]))[0] ?? ''];
        const key = typeof item === 'string' ? item : undefined;
        return {
          id: String(resource.id),
          key,
          object: { ...object, metadata },
          lacksIdentifier,
          isWhole: gaps === 0,
          waitsFor,
        };
      }),
    );
}

export function adoptionFieldsText(object: Json | undefined): Json | undefined {
  return objectAt(object, 'metadata', 'annotations')['services.k8s.aws/adoption-fields'];
}

function withDefaults(json: Json, { properties, items }: Declared): Json {
  if (Array.isArray(json)) return json.map((item) => withDefaults(item, items ?? {}));
  if (!isJsonObject(json)) return json;
  const filled = Object.entries(properties ?? {}).map(([name, field]) => {
    const given = Object.hasOwn(json, name) ? json[name] : (defaultOf(field) ?? impliedDefault(field));
    return [name, given === undefined ? undefined : withDefaults(given, field)];
  });
  return { ...json, ...Object.fromEntries(filled) };
}

/** kro gives a nested map the default `{}` if one of its fields has a default and none is required. */
function impliedDefault({ properties = {} }: Declared): Json | undefined {
  const fields = Object.values(properties);
  const hasDefault = fields.some((field) => (defaultOf(field) ?? impliedDefault(field)) !== undefined);
  return hasDefault && !fields.some(({ markers }) => markers?.get('required') === 'true') ? {} : undefined;
}

/** Undefined for an expression that reads a sibling or an absent field, or that calls one of kro's own functions. */
function evaluate(source: string, parser: Parser, variables: Scope, absent: string[]): Json | undefined {
  // Letting the library throw for each plain reference to a sibling would be slow.
  const root = PLAIN_PATH.exec(source)?.[1];
  if (root !== undefined && !Object.hasOwn(variables, root)) return undefined;
  const expression = parser.parse(source);
  if (typeof expression === 'string') return undefined;
  try {
    const result: unknown = expression(variables);
    if (typeof result === 'string') return result;
    return JSON.parse(JSON.stringify(result, (_, value) => (typeof value === 'bigint' ? Number(value) : value)));
  } catch (error) {
    absent.push(...absentFields(source, error, variables));
    return undefined;
  }
}

/** The library names only the key that it missed, so the expression must show that this is a field of the instance. */
function absentFields(source: string, error: unknown, variables: Scope): string[] {
  const key = /^No such key: (\w+)/.exec((error as Error).message)?.[1];
  if (key === undefined) return [];
  return Array.from(source.matchAll(SPEC_PATH), ([, path = '']) => path).filter((path) => {
    const steps = path.split('.');
    const parent = objectAt(variables.schema as Json, ...steps.slice(0, steps.indexOf(key)));
    return steps.includes(key) && parent[key] === undefined;
  });
}
