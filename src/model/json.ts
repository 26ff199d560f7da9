import { goQuoted } from '../text/json-escapes.js';
import { own } from './collections.js';
import { InternalError } from './internal-error.js';
import { boolValue, listValue, NULL, numberValue, stringValue, type Value } from './value.js';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export function isJsonObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

/** Anything but an object counts as an empty one. */
export function objectOf(json: Json | undefined): JsonObject {
  return isJsonObject(json) ? json : {};
}

/** Anything but an array counts as an empty one. */
export function arrayOf(json: Json | undefined): readonly Json[] {
  return Array.isArray(json) ? json : [];
}

export function nonEmptyText(json: Json | undefined): string | undefined {
  return typeof json === 'string' && json !== '' ? json : undefined;
}

export function memberAt(json: Json | undefined, key: string): Json | undefined {
  return isJsonObject(json) ? own(json, key) : undefined;
}

/** The text at a dotted path. */
export function textAt(json: Json | undefined, path: string): string | undefined {
  const found = path.split('.').reduce(memberAt, json);
  return typeof found === 'string' ? found : undefined;
}

const START_OF_JSON = /^\s*(?:[-\d"[{]|true|false|null)/;

export function parseJsonIfValid(text: string): Json | undefined {
  // Most text that is no JSON shows it at once, and an exception costs a hundred times the parsing.
  if (!START_OF_JSON.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** The object with each defined member changed. */
export function mapMembers(json: JsonObject, change: (member: Json) => Json | undefined): JsonObject {
  // The copy has `__proto__` as a key of its own if the original has, so assigning to that sets no prototype.
  const changed: Record<string, Json | undefined> = { ...json };
  for (const key of Object.keys(json)) {
    const member = json[key];
    if (member === undefined) delete changed[key];
    else changed[key] = change(member);
  }
  return changed;
}

/** Every string at any depth, keys aside. */
export function stringsIn(json: Json | undefined, found: string[] = []): string[] {
  if (typeof json === 'string') found.push(json);
  else if (typeof json === 'object' && json !== null) for (const child of Object.values(json)) stringsIn(child, found);
  return found;
}

export function fromJson(json: Json): Value {
  if (json === null) return NULL;
  if (typeof json === 'string') return stringValue(json);
  if (typeof json === 'boolean') return boolValue(json);
  if (typeof json === 'number') return numberValue(json);
  if (!isJsonObject(json)) return listValue(json.map(fromJson));

  const entries = new Map<string, Value>();
  for (const key of Object.keys(json)) {
    const child = json[key];
    if (child !== undefined) entries.set(key, fromJson(child));
  }
  return { is: 'map', entries };
}

/** Drops every mark, secrecy included, so check `contentsOf` first. Throws on an unknown. */
export function toJson(value: Value): Json {
  switch (value.is) {
    case 'null':
      return null;
    case 'number':
      return value.value.toNumber();
    case 'list':
      return value.items.map(toJson);
    case 'map':
      return Object.fromEntries(Array.from(value.entries, ([key, child]) => [key, toJson(child)]));
    case 'unknown':
      throw new InternalError(`An unknown value has no JSON form: ${value.why.message}`);
    default:
      return value.value;
  }
}

/** Compact JSON with sorted keys and exact numbers: equal values give equal text. Throws on an unknown. */
export function jsonText(value: Value): string {
  switch (value.is) {
    case 'number':
      return value.value.toString();
    case 'list':
      return `[${value.items.map(jsonText).join(',')}]`;
    case 'map': {
      const members = [...value.entries].sort(([a], [b]) => compareText(a, b));
      return `{${members.map(([key, child]) => `${JSON.stringify(key)}:${jsonText(child)}`).join(',')}}`;
    }
    default:
      return JSON.stringify(toJson(value));
  }
}

/** JSON as Go writes it: compact, with sorted keys, and safe for HTML. */
export function goJson(json: Json | undefined): string {
  if (typeof json === 'string') return goQuoted(json);
  if (Array.isArray(json)) return `[${json.map(goJson).join(',')}]`;
  if (!isJsonObject(json)) return JSON.stringify(json ?? null);
  const keys = Object.keys(json).sort(compareText);
  return `{${keys.map((key) => `${goQuoted(key)}:${goJson(json[key])}`).join(',')}}`;
}

/** The same order in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
