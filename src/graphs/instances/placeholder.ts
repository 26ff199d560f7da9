import { digestOf } from '../../model/digest.js';
import { isJsonObject, type Json, stringsIn } from '../../model/json.js';
import { childJson } from '../json.js';

// Placeholders let a template be tried on values that are not known yet. None is ever written to a file.
const MARK = 'x7c41placeholder';

/** A value that the user must supply before a held-back instance can be applied. */
export const MISSING = `${MARK}missing`;

/** Splitting on it leaves each pending fact at an odd index. */
export const PENDING_FACT = new RegExp(`(${MARK}[0-9a-f]{16})`);

/** A fact that the member's status will give. */
export function pendingFact(resource: string, fact: string): string {
  return `${MARK}${digestOf(`${resource}#${fact}`).slice(-16)}`;
}

export function holdsPlaceholder(json: Json | undefined): boolean {
  return stringsIn(json).some((text) => text.includes(MARK));
}

export function holdsPendingFact(json: Json | undefined): boolean {
  return stringsIn(json).some((text) => PENDING_FACT.test(text));
}

/** The path of the first difference, if there is one. Only what is itself unknown may stand for a missing value. */
export function differenceBetween(actual: Json | undefined, expected: Json | undefined): string[] | undefined {
  if (expected === MISSING) return holdsPlaceholder(actual) ? undefined : [];
  if (actual === expected) return undefined;
  const areLists = Array.isArray(actual) && Array.isArray(expected);
  if (!areLists && !(isJsonObject(actual) && isJsonObject(expected))) return [];

  for (const key of new Set([...Object.keys(actual), ...Object.keys(expected)])) {
    const path = differenceBetween(childJson(actual, key), childJson(expected, key));
    if (path) return [key, ...path];
  }
  return undefined;
}

export function matches(actual: Json | undefined, expected: Json | undefined): boolean {
  return differenceBetween(actual, expected) === undefined;
}
