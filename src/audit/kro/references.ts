import { type Json, type JsonObject, objectOf, parseJsonIfValid } from '../../model/json.js';
import { objectAt } from '../documents.js';
import { adoptionFieldsText, type Member } from './members.js';

/** A path that comes back to where it began, if there is one. */
export function cycleIn(needs: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const done = new Set<string>();
  const path: string[] = [];

  function visit(id: string): string[] | undefined {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (done.has(id)) return undefined;
    done.add(id);
    path.push(id);
    const cycle = firstOf(needs.get(id) ?? [], visit);
    path.pop();
    return cycle;
  }
  return firstOf(needs.keys(), visit);
}

/** The places where a template spells out which sibling it means, by its name or by what identifies it in AWS. */
export function literalReferences(resources: readonly JsonObject[], members: readonly Member[]): string[] {
  const identifiers = new Map(
    members.flatMap(({ id, object }) => identifiersOf(object).map((text) => [text, id] as const)),
  );
  const names = new Map<Json | undefined, string>([
    ...members.map(({ id, object }) => [objectAt(object, 'metadata').name, id] as const),
    ...resources.map(({ id, template }) => [objectAt(template, 'metadata').name, String(id)] as const),
  ]);

  function within(json: Json | undefined, path: string, own: string): string[] {
    if (typeof json === 'object' && json !== null) {
      return Object.entries(json).flatMap(([key, child]) => within(child, `${path}.${key}`, own));
    }
    if (typeof json !== 'string') return [];
    const isPointer = /Refs?(\.\d+)?\.from\.name$/.test(path);
    const named = isPointer ? [names.get(json)] : json.split(/[^\w:/.+=@-]+/).map((word) => identifiers.get(word));
    const sibling = named.find((id) => id !== undefined && id !== own);
    return sibling ? [`${path} names ${sibling} outright, where it should read it with an expression.`] : [];
  }
  return resources.flatMap(({ id, template }) => within(objectAt(template).spec, `${id}.spec`, String(id)));
}

/** Those that AWS made up. A name that the user chose may well be another thing's name too. */
function identifiersOf(object: JsonObject): string[] {
  const text = adoptionFieldsText(object);
  const fields = objectOf(typeof text === 'string' ? parseJsonIfValid(text) : undefined);
  return Object.values(fields)
    .map(String)
    .filter((value) => /^(arn:|https:)|-[0-9a-f]{8,}$/.test(value));
}

function firstOf<T, R>(items: Iterable<T>, result: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = result(item);
    if (found) return found;
  }
  return undefined;
}
