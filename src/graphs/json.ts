import { headOf } from '../mapping/rules.js';
import { type Json, type JsonObject, memberAt, objectOf } from '../model/json.js';

export function isEmptyJson(json: Json): boolean {
  return json === null || json === '' || (typeof json === 'object' && Object.keys(json).length === 0);
}

export function childJson(json: Json | undefined, key: string | number): Json | undefined {
  if (Array.isArray(json)) return json[Number(key)];
  return memberAt(json, String(key));
}

/** A copy of `json` with `child` at a dotted path. */
export function withJsonAt(json: Json | undefined, path: string, child: Json): JsonObject {
  const key = headOf(path);
  const value = key === path ? child : withJsonAt(childJson(json, key), path.slice(key.length + 1), child);
  return { ...objectOf(json), [key]: value };
}
