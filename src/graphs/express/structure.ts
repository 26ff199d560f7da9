import { isReferenceField, propertyOf } from '../../catalog/schema.js';
import { contentsOf } from '../../model/contents.js';
import { fromJson, isJsonObject } from '../../model/json.js';
import { childrenOf } from '../../model/value.js';
import { choice, type Expression, not, type Part, toTemplate } from '../cel/expression.js';
import { argsOf, isTrue, PER_INSTANCE } from '../instances/origin.js';
import { holdsPendingFact } from '../instances/placeholder.js';
import { childJson } from '../json.js';
import { allTrue, assumeAll, expressCondition } from './conditions.js';
import { guardedAsInSource, isFilled } from './guards.js';
import { type Place, samplesOf } from './place.js';
import { isGiven, precompute, precomputeFlag } from './precompute.js';
import { referringPart } from './references.js';
import { allOf, argument, type Expected, type Sample, type Samples, shared } from './samples.js';

/** Lists of different lengths take a condition for each position, which nobody can read for long. */
const MAX_UNEVEN_ITEMS = 3;

/** A list or map, part by part. Undefined where the whole reads better as one field. */
export function expressStructure(samples: Samples, place: Place): Expression | undefined {
  const isList = samples.every(({ json }) => Array.isArray(json));
  if (!isList && !samples.every(({ json }) => isJsonObject(json))) return undefined;

  const keys = keysOf(samples);
  if (place.mayPrecompute && !isWorthOpening(samples, keys, place)) return undefined;
  assumeAll(samples, place, 'shape');
  const parts = allOf(keys, (key) => expressPart(samples, key, place));
  if (!parts) return undefined;
  return isList
    ? { is: 'list', items: parts }
    : { is: 'map', entries: parts.map((part, at) => [keys[at] ?? '', part]) };
}

export function keysOf(samples: Samples): string[] {
  const keys = [...new Set(samples.flatMap(({ json }) => Object.keys(json ?? {})))];
  return samples.every(({ json }) => Array.isArray(json)) ? keys : keys.sort();
}

/** A place that names one sibling in some expansions, and something else in the others. */
export function expressAlternatives(samples: Samples, place: Place): Expression | undefined {
  const referring = referringPart(samples, place);
  if (!referring) return undefined;
  const chosen = new Set(referring);
  const sibling = place.express(referring, place);
  const other =
    sibling &&
    place.express(
      samples.filter((sample) => !chosen.has(sample)),
      place,
    );
  const presence = samples.map((sample) => ({ expansion: sample.expansion, json: chosen.has(sample) }));
  const guard = other && guardFor([sibling, other], referring, presence, { ...place, words: ['own', ...place.words] });
  place.builder.refuseCreation(`${place.slot?.id} refers to a member in only some instances`);
  return guard && sibling && other && choice(guard, sibling, other);
}

/** One item or entry, with a guard if only some expansions have it. */
export function expressPart(samples: Samples, key: string, place: Place): Part | undefined {
  const isItem = samples.every(({ json }) => Array.isArray(json));
  const schema = isItem ? place.schema?.items : propertyOf(place.schema, key);
  const inner = { ...place, schema, words: isItem ? place.words : [...place.words.slice(-1), key] };
  const children = place.builder.about(inner, () => samples.map((sample) => childSample(sample, key, inner)));
  const present = children.filter((sample) => sample !== undefined);

  const presence = samples.map(({ expansion }, index) => ({ expansion, json: children[index] !== undefined }));
  const guarded = present.length < samples.length ? guardedAsInSource(present, presence, inner) : undefined;
  if (guarded) return guarded;

  const expression = place.express(present, inner);
  if (!expression || present.length === samples.length) return expression && { expression };
  // A test that merely fits the instances proves nothing about another.
  place.builder.refuseCreation(`only some instances set ${[place.slot?.id, ...inner.words].join('.')}`);
  const guard = guardFor([expression], present, presence, {
    ...inner,
    mayPrecompute: inner.mayPrecompute && expression.is !== 'literal',
  });
  if (guard) return { expression, guard };

  // An optional field says more than a switch for a constant.
  const field = precompute(present, inner);
  return field && { expression: field.expression, guard: isGiven(field) };
}

function childSample(
  { expansion, json: parent, value }: Sample,
  key: string,
  { builder, schema }: Place,
): Sample | undefined {
  const json = childJson(parent, key);
  if (json === undefined) return undefined;
  const child = builder.childOf(expansion, value, key);
  // A `*Ref` names an object outside the graph, which is the instance's business.
  const from = isReferenceField(key, schema ?? {}) || value.from ? PER_INSTANCE : undefined;
  return { expansion, json, value: child ?? { ...fromJson(json), from } };
}

function isWorthOpening(samples: Samples, keys: readonly string[], { builder, schema }: Place): boolean {
  const hasOneShape = samples.every(({ json }) => Object.keys(json ?? {}).length === keys.length);
  if (samples.some(({ expansion, json }) => builder.siblingsOf(expansion.instance).identifiersIn(json).length > 0)) {
    const isUnwieldy = schema?.items !== undefined && !hasOneShape && keys.length > MAX_UNEVEN_ITEMS;
    return !isUnwieldy || samples.some(({ json }) => holdsPendingFact(json));
  }
  const isComputed = ({ value }: Sample): boolean =>
    value.from !== undefined && !argsOf(value, 'merge', 'append', 'tagList');
  const hasDerivedItem = ({ value }: Sample): boolean =>
    [...childrenOf(value)].some((item) => contentsOf(item).derived);
  if (samples.some(isComputed)) return hasOneShape && samples.every(hasDerivedItem);

  const isDerived = samples.some(({ value }) => contentsOf(value).derived);
  return schema?.properties ? hasOneShape || isDerived : hasOneShape && isDerived;
}

/** The plainest test that holds in exactly the expansions that have the part. */
function guardFor(
  expressions: readonly Expression[],
  present: Samples,
  presence: Expected,
  place: Place,
): Expression | undefined {
  const { builder } = place;
  const tests = expressions.flatMap((expression) => testsOfReads(expression, place));
  const candidates = [...tests, ...tests.map(not)].map((test) => (): Expression | undefined => test);
  for (const candidate of [...candidates, () => wayTaken(present, place)]) {
    const guard = builder.attempt(() => {
      const test = candidate();
      return test && builder.reproduces(test, presence) ? test : undefined;
    });
    if (guard) return guard;
  }
  if (!place.mayPrecompute) return undefined;
  const reason = `Only some instances set ${place.words.join('.')}, and no input alone says which.`;
  return precomputeFlag(presence, { ...place, words: ['has', ...place.words] }, reason).expression;
}

/** Tests of the fields and siblings that the expression reads. */
function testsOfReads(expression: Expression, { builder, slot }: Place): Expression[] {
  const paths = builder.context.expander.pathsIn(toTemplate(expression));
  const fields = builder.fields.all.filter(
    (field) => !field.isSwitch && paths.has(field.path) && (field.owner ?? slot) === slot,
  );
  const lists = builder.layout.slots.filter((other) => paths.has(other.id) && builder.isList(other));

  const fieldTests = fields.flatMap((field) => {
    const [read, type, has] = [field.expression, field.schema.type, isGiven(field)];
    if (type === 'integer' || type === 'number') return [has];
    const isSet = type === 'boolean' ? read : isFilled(read.code);
    return [has, isSet, allTrue([has, isSet])];
  });
  return [...lists.map(({ id }) => isFilled(id)), ...fieldTests];
}

/** The condition of `condition ? value : null`. */
function wayTaken(present: Samples, place: Place): Expression | undefined {
  const conditions = samplesOf(present, place, (sample) => {
    const value = place.builder.tracerOf(sample.expansion).origin(sample.value);
    return argsOf(value, 'if') && argument({ ...sample, value }, 0);
  });
  const way = conditions && shared(conditions, ({ value }) => isTrue(value));
  const condition = way === undefined ? undefined : expressCondition(conditions, place);
  return condition && !way ? not(condition) : condition;
}
