import { digestOf } from '../../model/digest.js';
import type { Json } from '../../model/json.js';
import { printableText } from '../../model/value.js';
import { camelName, joinedName, type Words } from '../cel/names.js';
import { schemaOf } from '../cel/types.js';
import type { Expansion } from '../instances/layout.js';
import { argsOf } from '../instances/origin.js';
import { holdsPendingFact, holdsPlaceholder, MISSING } from '../instances/placeholder.js';
import type { Field, FieldDefinition } from '../schema/fields.js';
import type { Place } from './place.js';
import type { Expected, Sample, Samples } from './samples.js';

/** A field that each instance, or each item of a collection, fills in for one resource. */
export function ownField(
  { builder, slot, words }: Pick<Place, 'builder' | 'slot' | 'words'>,
  purpose: string,
  values: Expected,
  details: Omit<FieldDefinition, 'owner' | 'values'>,
): Field {
  const owner = slot?.iterator ? slot : undefined;
  const name = owner ? camelName(words) : joinedName([slot?.id ?? ''], words);
  const names = !owner && builder.inputs.claims(name) ? [`${name}Value`] : [name];
  const byExpansion = new Map<Expansion, Json>(
    values.map(({ expansion, json }) => [owner ? expansion : expansion.instance, json]),
  );
  return builder.fields.add(`${owner?.id ?? ''} ${purpose}`, names, { ...details, owner, values: byExpansion });
}

/** Moves the samples' values into the instances. Places with the same values for the same reason share a field. */
export function precompute(samples: Samples, place: Place): Field | undefined {
  const [first] = samples;
  if (!first || !place.mayPrecompute || samples.some(({ json }) => json === null || holdsPendingFact(json)))
    return undefined;
  const known = samples.map(({ json }) => json).filter((json) => !holdsPlaceholder(json));
  const schema = schemaOf(known, place.schema ?? (known.length === 0 ? { type: 'string' } : undefined));
  if (!schema) return undefined;

  const inputs = place.builder.tracerOf(first.expansion.instance).inputsOf(first.value);
  const isShared = inputs.length > 0 && known.length === samples.length && schema.type === 'string';
  const byExpansion = samples.map(({ expansion, json }) => [
    place.slot?.iterator ? expansion.index : expansion.instance.index,
    json,
  ]);
  const purpose = digestOf(JSON.stringify([isShared ? inputs : [place.slot?.id, place.words], schema, byExpansion]));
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
