import { isJsonObject, type Json, type JsonObject, memberAt } from '../../../model/json.js';

/** The objects in a member that holds a list of them, or just one. */
export function objectsAt(json: Json | undefined, key: string): JsonObject[] {
  return [memberAt(json, key)].flat().filter(isJsonObject);
}

export function membersAt(json: Json | undefined, key: string): [string, Json | undefined][] {
  const member = memberAt(json, key);
  return isJsonObject(member) ? Object.entries(member) : [];
}
