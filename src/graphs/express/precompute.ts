import { digestOf } from '../../model/digest.js';
import type { Json } from '../../model/json.js';
import { printableText } from '../../model/value.js';
import { BOOLEAN, choice, code, commonType, type Expression, toCel } from '../cel/expression.js';
import { camelName, type Words } from '../cel/names.js';
import { schemaOf } from '../cel/types.js';
import { inputsAmong } from '../instances/causes.js';
import type { Expansion } from '../instances/layout.js';
import { argsOf } from '../instances/origin.js';
import { holdsPendingFact, holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import { type Field, type FieldDefinition, optionalOf } from '../schema/fields.js';
import type { Place } from './place.js';
import type { Expected, Sample, Samples } from './samples.js';

/** A field of one resource's entry in `adopt`. */
export function ownField(
  { builder, slot, words }: Pick<Place, 'builder' | 'slot' | 'words'>,
  purpose: string,
  values: Expected,
  details: Omit<FieldDefinition, 'owner' | 'values'>,
): Field {
  const byExpansion = new Map<Expansion, Json>(
    values.map(({ expansion, json }) => [slot?.iterator ? expansion : expansion.instance, json]),
  );
  const names = [camelName(words), camelName([...words, 'value'])];
  return builder.fields.add(`${slot?.id} ${purpose}`, names, { ...details, owner: slot, values: byExpansion });
}

/** The field if the instance has it, and otherwise `fallback`. */
export function orElse(field: Field, fallback: Expression, key?: string): Expression {
  const optional = optionalOf(field, key);
  if (commonType([field.expression, fallback])) return code(`${optional}.orValue(${toCel(fallback)})`, field.schema);
  return choice(isGiven(field), field.expression, fallback);
}

export function isGiven(field: Field): Expression {
  return code(field.owner ? `${optionalOf(field)}.hasValue()` : `has(${field.expression.code})`, BOOLEAN);
}

/** Moves the samples' values into the instances. No new instance can then be made. */
export function precompute(samples: Samples, place: Place): Field | undefined {
  const [first] = samples;
  if (!first || !place.mayPrecompute || samples.some(({ json }) => json === null || holdsPendingFact(json)))
    return undefined;
  const known = samples.map(({ json }) => json).filter((json) => !holdsPlaceholder(json));
  const schema = schemaOf(known, place.schema ?? (known.length === 0 ? { type: 'string' } : undefined));
  if (!schema) return undefined;

  const { builder, slot } = place;
  const inputs = inputsAmong(builder.causesIn(first.expansion.instance).of(first.value));
  for (const { expansion, value } of samples) builder.assume(expansion, value);
  builder.refuseCreation(`${[slot?.id, ...place.words].join('.')} is worked out ahead for each instance`);
  const byExpansion = samples.map(({ expansion, json }) => [expansion.index, json]);
  const purpose = digestOf(JSON.stringify([place.words, schema, byExpansion]));
  const words = attributeOfItem(first) ?? place.words;
  return ownField({ ...place, words }, purpose, samples, { schema, precomputed: reasonFor(samples, place, inputs) });
}

/** A yes or no that only the instance can give, such as whether it has some field. */
export function precomputeFlag(values: Expected, place: Place, precomputed: string): Field {
  const purpose = digestOf(
    JSON.stringify([place.slot?.id, place.words, values.map(({ expansion, json }) => [expansion.index, json])]),
  );
  return ownField(place, purpose, values, { schema: { type: 'boolean' }, isSwitch: true, precomputed });
}

/** `each.value.port` is best called `port`. */
function attributeOfItem({ value }: Sample): Words | undefined {
  const [item, key] = argsOf(value, 'get') ?? [];
  const name = printableText(key);
  return item?.from?.op === 'each' && item.is === 'map' && name && !key?.from ? [name] : undefined;
}

function reasonFor(samples: Samples, { builder }: Place, inputs: readonly string[]): string {
  if (samples.every(({ json }) => json === MISSING)) return 'It is not known yet, and must be filled in.';
  if (samples.some(({ expansion, json }) => builder.siblingsOf(expansion.instance).identifiersIn(json).length > 0)) {
    return 'It names members of the graph in a cycle, or not the same ones in every instance.';
  }
  if (inputs.length > 0) return `The module works it out from ${inputs.join(', ')} in a way that CEL does not repeat.`;
  if (samples.some(({ value }) => value.from?.op === 'each')) return 'It is the item of the loop.';
  if (samples.some(({ value }) => value.refersTo)) return 'It is an attribute of another resource.';
  return 'It differs between instances, or comes from outside the module or from what is deployed.';
}
