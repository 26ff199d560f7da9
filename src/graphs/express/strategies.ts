import type { Schema } from '../../catalog/schema.js';
import { groupBy } from '../../model/collections.js';
import { contentsOf } from '../../model/contents.js';
import {
  BOOLEAN,
  code,
  commonType,
  dynamic,
  type Expression,
  INTEGER,
  infix,
  literal,
  NUMBER,
  STRING,
  toCel,
  typeOf,
} from '../cel/expression.js';
import { only } from '../instances/causes.js';
import type { Slot } from '../instances/layout.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import type { GraphBuilder } from './builder.js';
import { assumeAll } from './conditions.js';
import { expressDerivation } from './derivations.js';
import { expressOrDefault } from './guards.js';
import { expressIdentifiersInText } from './json-text.js';
import type { Place } from './place.js';
import { precompute } from './precompute.js';
import { expressReference, expressReferenceList } from './references.js';
import { allOf, argument, type Sample, type Samples, shared } from './samples.js';
import { expressAlternatives, expressStructure } from './structure.js';

type Strategy = (samples: Samples, place: Place) => Expression | undefined;

/** Derivations share their parts, so following every path through them could take for ever. */
const STEPS = 20_000;
/** A longer table is no easier to read than a field for each member. */
const MAX_KEYS = 12;

/** Where a template, or with no slot the graph's status, begins. */
export function placeIn(builder: GraphBuilder, slot: Slot | undefined): Place {
  let steps = STEPS;
  const derive: Strategy = (samples, place) => (steps-- > 0 ? expressDerivation(samples, place) : undefined);
  const strategies = [
    expressReference,
    expressReferenceList,
    expressConstant,
    derive,
    expressOrDefault,
    expressAlternatives,
    expressIdentifiersInText,
  ];
  const express: Strategy = (samples, place) =>
    builder.about(samples, () => builder.attempt(() => expressWith(strategies, samples, place)));
  return { builder, slot, words: [], mayPrecompute: slot !== undefined, express };
}

/** The first expression that gives all the samples. Failing that its parts, then a constant, and last a field. */
function expressWith(strategies: readonly Strategy[], given: Samples, place: Place): Expression | undefined {
  const { builder } = place;
  const samples = given.map(({ expansion, json, value }) => ({
    expansion,
    json,
    value: builder.originOf(expansion, value),
  }));
  function firstOf(some: readonly Strategy[]): Expression | undefined {
    for (const strategy of some) {
      const expression = builder.attempt(() => {
        const found = strategy(samples, place);
        const typed = found && converted(found, samples, place);
        return typed && builder.reproduces(typed, samples) ? typed : undefined;
      });
      if (expression) return expression;
    }
    return undefined;
  }
  return (
    firstOf(strategies) ??
    builder.attempt(() => expressStructure(samples, place)) ??
    firstOf([expressByKey, expressSettled, expressUnchanged]) ??
    precompute(samples, place)?.expression
  );
}

function expressConstant(samples: Samples, place: Place): Expression | undefined {
  const { builder } = place;
  const isConstant = samples.every(({ expansion, value }) => {
    if (!contentsOf(value).derived || builder.causesIn(expansion.instance).of(value).size === 0) return true;
    // An input that reaches a manifest as it is stays an input, even if nobody sets it.
    const isComputed = value.from?.op === 'call' && value.is !== 'list' && value.is !== 'map';
    return isComputed && value.from.operator !== 'if' && builder.isDormant(expansion, value);
  });
  return isConstant ? asLiteral(samples, place) : undefined;
}

/** What CEL cannot repeat, but is the same in every instance. The schema then fixes the inputs that it follows from. */
function expressSettled(samples: Samples, place: Place): Expression | undefined {
  const isOwn = ({ expansion, value }: Sample): boolean =>
    [...place.builder.causesIn(expansion.instance).of(value).values()].some(
      ({ is }) => is === 'other' || is === 'sibling',
    );
  return place.mayPrecompute && !samples.some(isOwn) ? asLiteral(samples, place) : undefined;
}

function asLiteral(samples: Samples, place: Place): Expression | undefined {
  const [first] = samples;
  if (!first || shared(samples, ({ json }) => JSON.stringify(json)) === undefined) return undefined;
  const namesSibling = place.builder.siblingsOf(first.expansion.instance).identifiersIn(first.json).length > 0;
  if (namesSibling || holdsPlaceholder(first.json)) return undefined;
  assumeAll(samples, place);
  return literal(first.json);
}

/** A function that CEL lacks, and that changes no instance's value. */
function expressUnchanged(samples: Samples, place: Place): Expression | undefined {
  if (!samples.every(({ expansion, value }) => place.builder.tracerOf(expansion).leavesAsIs(value))) return undefined;
  for (const { expansion, value } of samples) {
    const causes = place.builder.causesIn(expansion.instance).of(value);
    place.builder.assumeCauses(
      expansion.instance,
      only(causes, ({ is }) => is !== 'sibling'),
    );
  }
  return place.express(
    samples.map((sample) => ({ ...sample, value: argument(sample, 0) ?? sample.value })),
    { ...place, mayPrecompute: false },
  );
}

/** In a collection, one expression for each key, in which the key is a constant. */
function expressByKey(samples: Samples, place: Place): Expression | undefined {
  const { builder, slot } = place;
  const byKey = groupBy(samples, ({ expansion }) => expansion.member?.key ?? '');
  const fields = builder.fields.count;
  if (!slot?.iterator || byKey.size > MAX_KEYS) return undefined;
  const entries = builder.withFixedKeys(() =>
    allOf([...byKey], ([key, some]) => {
      const expression = place.express(some, place);
      return expression && ([key, { expression }] as const);
    }),
  );
  if (!entries || builder.fields.all.slice(fields).some(({ precomputed }) => precomputed)) return undefined;
  const expressions = entries.map(([, { expression }]) => expression);
  if (shared(expressions, toCel) !== undefined) return expressions[0];

  for (const { expansion } of samples) builder.assumeKeysOf(slot, expansion);
  const type = commonType(expressions);
  const table = entries.map(
    ([key, { expression }]) => [key, { expression: type ? expression : code(dynamic(expression)) }] as const,
  );
  return code(`${toCel({ is: 'map', entries: table })}[${slot.iterator}]`, type);
}

const JSON_TYPES: ReadonlyMap<string | undefined, string> = new Map([
  ['integer', 'number'],
  ['number', 'number'],
  ['boolean', 'boolean'],
]);

/** Neither CEL nor kro converts anything by itself, not even an integer to a float. */
function converted(expression: Expression, samples: Samples, { schema }: Place): Expression | undefined {
  const known = samples.filter(({ json }) => !holdsPlaceholder(json));
  // While every instance lacks the value, only the CRD tells its type.
  const declared = known.length === 0 ? JSON_TYPES.get(schema?.type) : undefined;
  const wanted = shared(known, ({ json }) => typeof json) ?? declared ?? 'string';
  const type = typeOf(expression)?.type;
  if (wanted === 'string' && (type === 'integer' || type === 'boolean'))
    return code(`string(${toCel(expression)})`, STRING);
  // What YAML spells has no CEL type, and the API server takes 80 for a float.
  if (expression.is === 'code' && hasIntegersForFloats(expression.type, schema))
    return type === 'integer' ? asFloat(expression) : undefined;
  if (wanted === 'number' && type === 'string' && schema?.type === 'number') return asFloat(expression);
  if (wanted === 'number' && type === 'string') return code(`int(${toCel(expression)})`, INTEGER);
  return wanted === 'boolean' && type === 'string' ? infix('==', [expression, literal('true')], BOOLEAN) : expression;
}

function asFloat(expression: Expression): Expression {
  return code(`double(${toCel(expression)})`, NUMBER);
}

function hasIntegersForFloats(given: Schema | undefined, wanted: Schema | undefined): boolean {
  if (!given || !wanted) return false;
  const member = given.items ?? given.additionalProperties;
  if (!member) return given.type === 'integer' && wanted.type === 'number';
  const places = [wanted.items, wanted.additionalProperties, ...Object.values(wanted.properties ?? {})];
  return places.some((place) => hasIntegersForFloats(member, place));
}
