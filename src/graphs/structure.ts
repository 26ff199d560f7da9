import { isReferenceField, propertyOf } from '../catalog/schema.js';
import { contentsOf } from '../model/contents.js';
import { fromJson, isJsonObject } from '../model/json.js';
import { allOf, argument, type Cell, type Column, columnOf, type Place, shared, type Values } from './column.js';
import { allTrue, expressCondition } from './conditions.js';
import { lift, liftFlag } from './lift.js';
import { BOOLEAN, choice, code, type Node, not, type Part, toTemplate } from './node.js';
import { argsOf, isTrue, PER_INSTANCE } from './origin.js';
import { holdsPendingFact } from './placeholder.js';
import { referringPart } from './references.js';
import { childJson } from './types.js';

/** Lists of different lengths take a condition for each position, which nobody can read for long. */
const MAX_UNEVEN_ITEMS = 3;

/** A list or map, part by part. Undefined where the whole reads better as one field. */
export function expressStructure(column: Column, place: Place): Node | undefined {
  const isList = column.every(({ json }) => Array.isArray(json));
  if (!isList && !column.every(({ json }) => isJsonObject(json))) return undefined;

  const keys = keysOf(column);
  if (place.mayLift && !isWorthOpening(column, keys, place)) return undefined;
  const parts = allOf(keys, (key) => expressPart(column, key, place));
  if (!parts) return undefined;
  return isList
    ? { is: 'list', items: parts }
    : { is: 'map', entries: parts.map((part, at) => [keys[at] ?? '', part]) };
}

export function keysOf(column: Column): string[] {
  const keys = [...new Set(column.flatMap(({ json }) => Object.keys(json ?? {})))];
  return column.every(({ json }) => Array.isArray(json)) ? keys : keys.sort();
}

/** A place that names one sibling in some rows, and something else in the others. */
export function expressAlternatives(column: Column, place: Place): Node | undefined {
  const referring = referringPart(column, place);
  if (!referring) return undefined;
  const chosen = new Set(referring);
  const sibling = place.express(referring, place);
  const other =
    sibling &&
    place.express(
      column.filter((cell) => !chosen.has(cell)),
      place,
    );
  const presence = column.map((cell) => ({ row: cell.row, json: chosen.has(cell) }));
  const guard = other && guardFor([sibling, other], referring, presence, { ...place, words: ['own', ...place.words] });
  return guard && sibling && other && choice(guard, sibling, other);
}

/** One item or entry, with a guard if only some rows have it. */
export function expressPart(column: Column, key: string, place: Place): Part | undefined {
  const isItem = column.every(({ json }) => Array.isArray(json));
  const schema = isItem ? place.schema?.items : propertyOf(place.schema, key);
  const inner = { ...place, schema, words: isItem ? place.words : [...place.words.slice(-1), key] };
  const cells = column.map((cell) => childCell(cell, key, inner));
  const present = cells.filter((cell) => cell !== undefined);

  const node = place.express(present, inner);
  if (!node || present.length === column.length) return node && { node };
  const presence = column.map(({ row }, index) => ({ row, json: cells[index] !== undefined }));
  const guard = guardFor([node], present, presence, { ...inner, mayLift: inner.mayLift && node.is !== 'literal' });
  if (guard) return { node, guard };

  // An optional field says more than a switch for a constant.
  const field = lift(present, inner)?.node;
  return field && { node: field, guard: code(`has(${field.code})`, BOOLEAN) };
}

function childCell({ row, json: parent, value }: Cell, key: string, { draft, schema }: Place): Cell | undefined {
  const json = childJson(parent, key);
  if (json === undefined) return undefined;
  const child = draft.tracerOf(row.instance).child(value, key);
  // A `*Ref` names an object outside the graph, which is the instance's business.
  const from = isReferenceField(key, schema ?? {}) || value.from ? PER_INSTANCE : undefined;
  return { row, json, value: child ?? { ...fromJson(json), from } };
}

function isWorthOpening(column: Column, keys: readonly string[], { draft, schema }: Place): boolean {
  const hasOneShape = column.every(({ json }) => Object.keys(json ?? {}).length === keys.length);
  if (column.some(({ row, json }) => draft.siblingsOf(row.instance).identifiersIn(json).length > 0)) {
    const isUnwieldy = schema?.items !== undefined && !hasOneShape && keys.length > MAX_UNEVEN_ITEMS;
    return !isUnwieldy || column.some(({ json }) => holdsPendingFact(json));
  }
  const isComputed = ({ value }: Cell): boolean =>
    value.from !== undefined && !argsOf(value, 'merge', 'append', 'tagList');
  if (column.some(isComputed)) return false;

  const isDerived = column.some(({ value }) => contentsOf(value).derived);
  return schema?.properties ? hasOneShape || isDerived : hasOneShape && isDerived;
}

/** The plainest test that holds in exactly the rows that have the part. */
function guardFor(nodes: readonly Node[], present: Column, presence: Values, place: Place): Node | undefined {
  const { draft } = place;
  const tests = nodes.flatMap((node) => testsOfReads(node, place));
  const candidates = [...tests, ...tests.map(not)].map((test) => (): Node | undefined => test);
  for (const candidate of [...candidates, () => wayTaken(present, place)]) {
    const guard = draft.fields.attempt(() => {
      const test = candidate();
      return test && draft.reproduces(test, presence) ? test : undefined;
    });
    if (guard) return guard;
  }
  if (!place.mayLift) return undefined;
  const reason = `Only some instances set ${place.words.join('.')}, and no input alone says which.`;
  return liftFlag(presence, { ...place, words: ['has', ...place.words] }, reason).node;
}

/** Tests of the fields and siblings that the node reads. */
function testsOfReads(node: Node, { draft, slot }: Place): Node[] {
  const paths = draft.run.expander.pathsIn(toTemplate(node));
  const fields = draft.fields.all.filter(
    (field) => !field.isSwitch && paths.has(field.node.code) && (field.owner ?? slot) === slot,
  );
  const lists = draft.layout.slots.filter((other) => paths.has(other.id) && draft.isList(other));
  const isFilled = (path: string): Node => ({ ...code(`size(${path}) > 0`, BOOLEAN), isLoose: true });

  const fieldTests = fields.flatMap(({ node: read, schema: { type } }) => {
    const has = code(`has(${read.code})`, BOOLEAN);
    if (type === 'integer' || type === 'number') return [has];
    const isSet = type === 'boolean' ? read : isFilled(read.code);
    return [has, isSet, allTrue([has, isSet])];
  });
  return [...lists.map(({ id }) => isFilled(id)), ...fieldTests];
}

/** The condition of `condition ? value : null`. */
function wayTaken(present: Column, place: Place): Node | undefined {
  const conditions = columnOf(present, place, (cell) => {
    const value = place.draft.tracerOf(cell.row.instance).origin(cell.value);
    return argsOf(value, 'if') && argument({ ...cell, value }, 0);
  });
  const way = conditions && shared(conditions, ({ value }) => isTrue(value));
  const condition = way === undefined ? undefined : expressCondition(conditions, place);
  return condition && !way ? not(condition) : condition;
}
