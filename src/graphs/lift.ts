import { digestOf } from '../model/digest.js';
import type { Json } from '../model/json.js';
import { printableText } from '../model/value.js';
import type { Cell, Column, Place, Values } from './column.js';
import type { Field, FieldDraft } from './fields.js';
import type { Row } from './layout.js';
import { camelName, joinedName, type Words } from './names.js';
import { argsOf } from './origin.js';
import { holdsPendingFact, holdsPlaceholder, MISSING } from './placeholder.js';
import { schemaOf } from './types.js';

/** A field that each instance, or each item of a collection, fills in for one resource. */
export function ownField(
  { draft, slot, words }: Pick<Place, 'draft' | 'slot' | 'words'>,
  purpose: string,
  values: Values,
  details: Omit<FieldDraft, 'owner' | 'values'>,
): Field {
  const owner = slot?.iterator ? slot : undefined;
  const name = owner ? camelName(words) : joinedName([slot?.id ?? ''], words);
  const names = !owner && draft.inputs.claims(name) ? [`${name}Value`] : [name];
  const rows = new Map<Row, Json>(values.map(({ row, json }) => [owner ? row : row.instance, json]));
  return draft.fields.add(`${owner?.id ?? ''} ${purpose}`, names, { ...details, owner, values: rows });
}

/** Moves the column's values into the instances. Places with the same values for the same reason share a field. */
export function lift(column: Column, place: Place): Field | undefined {
  const [first] = column;
  if (!first || !place.mayLift || column.some(({ json }) => json === null || holdsPendingFact(json))) return undefined;
  const known = column.map(({ json }) => json).filter((json) => !holdsPlaceholder(json));
  const schema = schemaOf(known, place.schema ?? (known.length === 0 ? { type: 'string' } : undefined));
  if (!schema) return undefined;

  const inputs = place.draft.tracerOf(first.row.instance).inputsOf(first.value);
  const isShared = inputs.length > 0 && known.length === column.length && schema.type === 'string';
  const rows = column.map(({ row, json }) => [place.slot?.iterator ? row.index : row.instance.index, json]);
  const purpose = digestOf(JSON.stringify([isShared ? inputs : [place.slot?.id, place.words], schema, rows]));
  const words = attributeOfItem(first) ?? place.words;
  return ownField({ ...place, words }, purpose, column, { schema, precomputed: reasonFor(column, place, inputs) });
}

/** A yes or no that only the instance can give, such as whether it has some field. */
export function liftFlag(values: Values, place: Place, precomputed: string): Field {
  const purpose = digestOf(
    JSON.stringify([place.slot?.id, place.words, values.map(({ row, json }) => [row.index, json])]),
  );
  return ownField(place, purpose, values, { schema: { type: 'boolean' }, isSwitch: true, precomputed });
}

/** `each.value.port` is best called `port`. */
function attributeOfItem({ value }: Cell): Words | undefined {
  const [item, key] = argsOf(value, 'get') ?? [];
  const name = printableText(key);
  return item?.from?.op === 'each' && item.is === 'map' && name && !key?.from ? [name] : undefined;
}

function reasonFor(column: Column, { draft }: Place, inputs: readonly string[]): string {
  if (column.every(({ json }) => json === MISSING)) return 'It is not known yet, and must be filled in.';
  if (column.some(({ row, json }) => draft.siblingsOf(row.instance).identifiersIn(json).length > 0)) {
    return 'It names members of the graph in a cycle, or not the same ones in every instance.';
  }
  if (inputs.length > 0) return `The module works it out from ${inputs.join(', ')} in a way that CEL does not repeat.`;
  if (column.some(({ value }) => value.from?.op === 'each')) return 'It is the item of the loop.';
  if (column.some(({ value }) => value.refersTo)) return 'It is an attribute of another resource.';
  return 'It differs between instances, or comes from outside the module or from what is deployed.';
}
