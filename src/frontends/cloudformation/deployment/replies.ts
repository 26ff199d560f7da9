import { isJsonObject, type Json, type JsonObject, memberAt } from '../../../model/json.js';

export function textAt(json: Json | undefined, key: string): string | undefined {
  const member = memberAt(json, key);
  return typeof member === 'string' ? member : undefined;
}

/** The objects in a member that holds a list of them, or just one. */
export function objectsAt(json: Json | undefined, key: string): JsonObject[] {
  return [memberAt(json, key)].flat().filter(isJsonObject);
}

export function membersAt(json: Json | undefined, key: string): [string, Json | undefined][] {
  const member = memberAt(json, key);
  return isJsonObject(member) ? Object.entries(member) : [];
}
