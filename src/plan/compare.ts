import { isKnown } from '../model/contents.js';
import { compareText, isJsonObject, type Json, jsonText, parseJsonIfValid } from '../model/json.js';
import type { Value } from '../model/value.js';

export function isIdentical(a: Value, b: Value): boolean {
  if (a.is === 'string' && b.is === 'string') return a.value === b.value;
  return isKnown(a) && isKnown(b) && jsonText(a) === jsonText(b);
}

/** Whether `deployed` has everything that `declared` says, in any order. AWS adds much that a source leaves out. */
export function isBorneOut(declared: Value, deployed: Value | undefined): boolean {
  if (!deployed) return false;
  if (declared.is === 'map' && deployed.is === 'map') {
    return [...declared.entries].every(([key, child]) => isBorneOut(child, deployed.entries.get(key)));
  }
  if (declared.is === 'list' && deployed.is === 'list') {
    return declared.items.every((item) => deployed.items.some((other) => isBorneOut(item, other)));
  }
  return isIdentical(declared, deployed) || isSameDocument(declared, deployed);
}

/** Whether two strings are JSON documents that mean the same, as policies are compared. */
export function isSameDocument(a: Value, b: Value): boolean {
  if (a.is !== 'string' || b.is !== 'string') return false;
  const meaning = meaningOf(a.value);
  return meaning !== undefined && meaning === meaningOf(b.value);
}

/** Whether `printed` is `text` parsed and written compactly. The AWS CLI shows IAM's documents only so. */
export function isReprinted(text: Value, printed: Value): boolean {
  if (text.is !== 'string' || printed.is !== 'string' || !isSameDocument(text, printed)) return false;
  return JSON.stringify(JSON.parse(text.value)) === printed.value;
}

function meaningOf(text: string): string | undefined {
  const json = text.trimStart().startsWith('{') ? parseJsonIfValid(text) : undefined;
  return json === undefined ? undefined : canonical(json);
}

const ACCOUNT_ROOT = /^arn:[\w-]+:iam::(\d{12}):root$/;

/** In a policy, order does not matter, a list of one is its item, 5 is "5", and an account is its root. */
function canonical(json: Json | undefined, name = ''): string {
  if (Array.isArray(json)) {
    const items = json.map((item) => canonical(item, name)).sort(compareText);
    return items.length === 1 ? items.join() : `[${items.join()}]`;
  }
  if (!isJsonObject(json))
    return JSON.stringify(name === 'AWS' ? String(json).replace(ACCOUNT_ROOT, '$1') : String(json));
  const members = Object.entries(json).filter(([key, child]) => key !== 'Sid' || child !== '');
  const texts = members.map(([key, child]) => `${JSON.stringify(key)}:${canonical(child, key)}`);
  return `{${texts.sort(compareText).join(',')}}`;
}
