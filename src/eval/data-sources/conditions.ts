import { own } from '../../model/collections.js';
import { arrayOf, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { childrenOf, isScalar, type MapValue, scalarText, type Value } from '../../model/value.js';
import type { Path, Search } from './table.js';

/** An item meets it if what `path` finds has one of the texts. */
export interface Condition {
  readonly path: Path;
  readonly wanted: readonly string[];
}

/** The search depends on something that is not repeated here. The message names it. */
export class Unrepeatable extends Error {}

/** What `discover.sh` puts in place of a secret. */
export const MASK = '****';

const TAG_KEYS = inTags((tags) => tags.map(({ Key = null }) => Key));

/** They say where and how long to search, and not what for. */
const NO_CONDITIONS = ['region', 'timeouts'];

/** The texts of each argument that is set. The provider takes `false` and `""` for not set. */
export function textsOfArguments({ entries }: MapValue): Map<string, string[]> {
  const isSet = (value: Value): boolean => value.is !== 'bool' || value.value;
  const texts = Array.from(entries, ([name, value]) => [name, isSet(value) ? textsIn(value) : []] as const);
  return new Map(texts.map(([name, all]) => [name, all.filter(Boolean)] as const).filter(([, all]) => all.length > 0));
}

/** All the arguments must be known. Throws `Unrepeatable`. */
export function conditionsOf(search: Search, declared: MapValue): Condition[] {
  const texts = textsOfArguments(declared);
  const conditions: Condition[] = [];
  for (const [name, value] of declared.entries) {
    const isEmpty = isScalar(value) ? !texts.has(name) : [...childrenOf(value)].length === 0;
    const isDealtWith =
      [...NO_CONDITIONS, ...(search.ignores ?? [])].includes(name) || search.call.includes(`{${name}}`);
    if (isEmpty || isDealtWith) continue;
    const path = own(search.by, name);
    if (path) conditions.push({ path, wanted: texts.get(name) ?? [] });
    else if (search.filters && name === 'tags') conditions.push(...tagConditions(value));
    else if (search.filters && name === 'filter') conditions.push(...filterConditions(search, value));
    else throw new Unrepeatable(`its argument ${name}`);
  }
  for (const [name, text] of Object.entries(search.defaults?.(texts) ?? {})) {
    const path = own(search.by, name);
    if (path && !texts.has(name)) conditions.push({ path, wanted: [text] });
  }
  if (search.filters && conditions.some(({ wanted }) => wanted.some((text) => /[?\\]/.test(text)))) {
    throw new Unrepeatable('a ? or \\ in a filter');
  }
  return conditions;
}

function tagConditions(tags: Value): Condition[] {
  if (tags.is !== 'map') throw new Unrepeatable('its argument tags');
  return Array.from(tags.entries, ([key, value]) => {
    if (!isScalar(value)) throw new Unrepeatable('a tag without a value');
    return { path: tagNamed(key), wanted: textsIn(value) };
  });
}

function filterConditions({ filters }: Search, blocks: Value): Condition[] {
  const names = new Set<string>();
  return Array.from(childrenOf(blocks), (block) => {
    const read = (member: string): string[] => (block.is === 'map' ? textsIn(block.entries.get(member)) : []);
    const [name = ''] = read('name');
    const wanted = read('values');
    const path = name.startsWith('tag:')
      ? tagNamed(name.slice('tag:'.length))
      : own({ ...filters, 'tag-key': TAG_KEYS }, name);
    if (!path) throw new Unrepeatable(`its filter ${name}`);
    if (wanted.length === 0 || names.has(name)) throw new Unrepeatable(`an empty or repeated filter ${name}`);
    names.add(name);
    return { path, wanted };
  });
}

function tagNamed(key: string): Path {
  if (/[*?]/.test(key)) throw new Unrepeatable('a wildcard in the key of a tag');
  return inTags((tags) => tags.find(({ Key }) => Key === key)?.Value);
}

function inTags(pick: (tags: readonly JsonObject[]) => Json | undefined): Path {
  return ({ Tags }) => (Tags === MASK ? MASK : pick(arrayOf(Tags).filter(isJsonObject)));
}

function textsIn(value: Value | undefined): string[] {
  if (value?.is === 'list') return value.items.filter(isScalar).map(scalarText);
  return value && isScalar(value) ? [scalarText(value)] : [];
}

/** As EC2 compares: case matters, and `*` is any run of characters. */
export function fitsFilter(text: string, pattern: string): boolean {
  const [head = '', ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return text === pattern;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}
