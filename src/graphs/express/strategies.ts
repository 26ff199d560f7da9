import type { Schema } from '../../catalog/schema.js';
import { contentsOf } from '../../model/contents.js';
import {
  BOOLEAN,
  code,
  type Expression,
  INTEGER,
  infix,
  literal,
  NUMBER,
  STRING,
  toCel,
  typeOf,
} from '../cel/expression.js';
import type { Slot } from '../instances/layout.js';
import { holdsPlaceholder } from '../instances/placeholder.js';
import type { GraphBuilder } from './builder.js';
import { expressDerivation } from './derivations.js';
import { expressIdentifiersInText } from './json-text.js';
import type { Place } from './place.js';
import { precompute } from './precompute.js';
import { expressReference, expressReferenceList } from './references.js';
import { type Samples, shared } from './samples.js';
import { expressAlternatives, expressStructure } from './structure.js';

type Strategy = (samples: Samples, place: Place) => Expression | undefined;

/** Derivations share their parts, so following every path through them could take for ever. */
const STEPS = 20_000;

/** Where a template, or with no slot the graph's status, begins. */
export function placeIn(builder: GraphBuilder, slot: Slot | undefined): Place {
  let steps = STEPS;
  const derive: Strategy = (samples, place) => (steps-- > 0 ? expressDerivation(samples, place) : undefined);
  const strategies = [
    expressReference,
    expressReferenceList,
    expressConstant,
    derive,
    expressAlternatives,
    expressIdentifiersInText,
  ];
  const express: Strategy = (samples, place) => expressWith(strategies, samples, place);
  return { builder, slot, words: [], mayPrecompute: slot !== undefined, express };
}

/** The first expression that gives all the samples. Failing that its parts, and failing that a field. */
function expressWith(strategies: readonly Strategy[], given: Samples, place: Place): Expression | undefined {
  const { builder } = place;
  const samples = given.map(({ expansion, json, value }) => ({
    expansion,
    json,
    value: builder.tracerOf(expansion.instance).origin(value),
  }));
  for (const strategy of strategies) {
    const expression = builder.fields.attempt(() => {
      const found = strategy(samples, place);
      const typed = found && converted(found, samples, place);
      return typed && builder.reproduces(typed, samples) ? typed : undefined;
    });
    if (expression) return expression;
  }
  return builder.fields.attempt(() => expressStructure(samples, place)) ?? precompute(samples, place)?.expression;
}

function expressConstant(samples: Samples, { builder }: Place): Expression | undefined {
  const isConstant = samples.every(({ expansion: { instance }, value }) => {
    if (!contentsOf(value).derived) return true;
    // An input that reaches a manifest as it is stays an input, even if nobody sets it.
    const isComputed = value.from?.op === 'call' && value.is !== 'list' && value.is !== 'map';
    return isComputed && value.from.operator !== 'if' && builder.inputs.isDormant(value, instance);
  });
  const [first] = samples;
  if (!first || !isConstant || shared(samples, ({ json }) => JSON.stringify(json)) === undefined) return undefined;
  const namesSibling = builder.siblingsOf(first.expansion.instance).identifiersIn(first.json).length > 0;
  return namesSibling || holdsPlaceholder(first.json) ? undefined : literal(first.json);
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
