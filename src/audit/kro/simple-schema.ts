import { own } from '../../model/collections.js';
import { isJsonObject, type Json, type JsonObject, parseJsonIfValid } from '../../model/json.js';
import { forCel, Parser } from './syntax.js';
import type { Type } from './types.js';

/** A field of an instance, as SimpleSchema declares it. */
export interface Declared extends Type {
  readonly properties?: Readonly<Record<string, Declared>>;
  readonly additionalProperties?: Declared;
  readonly items?: Declared;
  readonly markers?: ReadonlyMap<string, string>;
}

const ATOMS = new Map<string, Declared>([
  ['string', { type: 'string' }],
  ['integer', { type: 'integer' }],
  ['boolean', { type: 'boolean' }],
  ['float', { type: 'number' }],
  ['object', { type: 'object' }],
]);

const MARKERS = new Set(
  `required default description minimum maximum enum pattern minLength maxLength minItems maxItems uniqueItems immutable
  validation listType listMapKey`.split(/\s+/),
);

/** Reads `schema.spec`. What is wrong with it goes to `faults`, and counts as `dyn` from then on. */
export function readSimpleSchema(spec: JsonObject, types: JsonObject, faults: string[]): Declared {
  const named = new Map<string, Declared | 'being read'>();

  function fault(path: string, clause: string): Declared {
    faults.push(`${path} ${clause}.`);
    return {};
  }

  function readField(json: Json | undefined, path: string): Declared {
    if (isJsonObject(json)) {
      const fields = Object.entries(json).map(([name, field]) => [name, readField(field, `${path}.${name}`)]);
      return { type: 'object', properties: Object.fromEntries(fields) };
    }
    if (typeof json !== 'string') return fault(path, 'is neither a type nor a map of fields');

    const [name = '', text, ...more] = json.split('|');
    const type = readType(name.trim(), path);
    const markers = text === undefined ? new Map<string, string>() : readMarkers(text);
    if (more.length > 0 || !markers) return fault(path, 'has markers that kro cannot read');
    const unknown = [...markers.keys()].find((marker) => !MARKERS.has(marker));
    if (unknown !== undefined) return fault(path, `has the unknown marker ${unknown}`);

    const field = { ...type, markers };
    const fallback = defaultOf(field);
    const isUnusable =
      markers.has('default') && (fallback === undefined || misfits(fallback, type, '', true).length > 0);
    return isUnusable ? fault(path, 'has a default that is not of its type') : field;
  }

  function readType(name: string, path: string): Declared {
    if (name.startsWith('[]')) return { type: 'array', items: readType(name.slice(2), path) };
    if (name.startsWith('map[string]')) return { type: 'object', additionalProperties: readType(name.slice(11), path) };
    if (!Object.hasOwn(types, name)) return ATOMS.get(name) ?? fault(path, `has the unknown type "${name}"`);

    const known = named.get(name);
    if (known === 'being read') return fault(`schema.types.${name}`, 'contains itself');
    if (known) return known;
    named.set(name, 'being read');
    const type = readField(types[name], `schema.types.${name}`);
    named.set(name, type);
    return type;
  }

  return readField(spec, 'schema.spec');
}

export function defaultOf({ type, markers }: Declared): Json | undefined {
  const text = markers?.get('default');
  if (text === undefined) return undefined;
  return parseJsonIfValid(type === 'string' ? `"${text}"` : text);
}

/** What the API server would refuse or drop of an instance's value, each as a clause. */
export function misfits(json: Json, field: Declared, path: string, mustBeComplete: boolean): string[] {
  if (!field.type) return [];
  if (!isOfType(json, field.type)) return [`has a ${path} that is not of type ${field.type}`];
  const broken = brokenMarker(json, field);
  if (broken) return [`has a ${path} that breaks its ${broken}${demandOf(field, broken)}`];

  const { items, properties, additionalProperties } = field;
  if (Array.isArray(json)) {
    return json.flatMap((item, at) => misfits(item, items ?? {}, `${path}[${at}]`, mustBeComplete));
  }
  if (!isJsonObject(json) || !(properties ?? additionalProperties)) return [];

  const missing = Object.entries(mustBeComplete ? (properties ?? {}) : {}).filter(
    ([name, { markers }]) =>
      markers?.get('required') === 'true' && !markers.has('default') && !Object.hasOwn(json, name),
  );
  const wrong = Object.entries(json).flatMap(([name, child]) => {
    const declared = own(properties, name) ?? additionalProperties;
    if (!declared) return [`has ${path}.${name}, which is not in the schema`];
    return child === undefined ? [] : misfits(child, declared, `${path}.${name}`, mustBeComplete);
  });
  return [...missing.map(([name]) => `lacks the required ${path}.${name}`), ...wrong];
}

export function isOfType(json: Json, type: Type['type']): boolean {
  if (type === 'integer') return Number.isInteger(json);
  if (type === 'array') return Array.isArray(json);
  return type === 'object' ? isJsonObject(json) : typeof json === type;
}

function brokenMarker(json: Json, { markers = new Map() }: Declared): string | undefined {
  const size = typeof json === 'string' || Array.isArray(json) ? [...json].length : Number(json);
  const isBroken = ([marker, text]: readonly [string, string]): boolean => {
    if (marker === 'enum') return !text.split(',').some((choice) => choice.trim() === String(json));
    if (marker === 'validation') return breaksRule(json, text);
    if (marker.startsWith('min')) return size < Number(text);
    return marker.startsWith('max') && size > Number(text);
  };
  return [...markers].find(isBroken)?.[0];
}

/** A rule that refuses the field as such has its reason in the description. */
function demandOf({ markers }: Declared, marker: string): string {
  const [rule, description] = [markers?.get(marker), markers?.get('description')];
  const isRefusal = marker === 'validation' && (rule === 'false' || rule === '!self');
  return ` (${isRefusal && description ? description.replace(/\.?( \(rules \w+\))?$/, '') : rule})`;
}

let rules: Parser | undefined;

/** A rule that calls what only the API server has is left to it. */
function breaksRule(json: Json, rule: string): boolean {
  rules ??= new Parser();
  const expression = rules.parse(rule);
  try {
    return typeof expression !== 'string' && expression({ self: forCel(json) }) === false;
  } catch {
    return false;
  }
}

/** `a=1 b="x y" c=[1, 2]`. Undefined if that is not the form. */
function readMarkers(text: string): Map<string, string> | undefined {
  const words = [''];
  let depth = 0;
  for (const [token] of text.trimStart().matchAll(/"(?:[^"\\]|\\.)*"|\s+|[\s\S]/g)) {
    if (token === '"') return undefined;
    if (token === '[' || token === '{') depth += 1;
    if (token === ']' || token === '}') depth -= 1;
    if (depth === 0 && token.trim() === '') words.push('');
    else words[words.length - 1] += token;
  }
  if (depth !== 0 || !words.every((word) => word.includes('='))) return undefined;
  return new Map(
    words.map((word) => {
      const value = word.slice(word.indexOf('=') + 1);
      const isQuoted = value.startsWith('"') && value.endsWith('"');
      return [word.slice(0, word.indexOf('=')), isQuoted ? value.slice(1, -1).replace(/\\(["\\])/g, '$1') : value];
    }),
  );
}
