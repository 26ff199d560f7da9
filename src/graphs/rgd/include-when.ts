import type { Value } from '../../model/value.js';
import { BOOLEAN, type Expression, toCel } from '../cel/expression.js';
import { camelName } from '../cel/names.js';
import type { GraphBuilder } from '../express/builder.js';
import { allTrue, expressCondition, isDormant } from '../express/conditions.js';
import { type Place, samplesOf } from '../express/place.js';
import { type Expected, type Samples, shared } from '../express/samples.js';
import { placeIn } from '../express/strategies.js';
import type { Slot } from '../instances/layout.js';
import { argsOf } from '../instances/origin.js';

/**
 * The conditions of each resource that is not a collection. kro also leaves out whatever mentions a resource that it
 * leaves out, so one that others can do without becomes a collection of none or one.
 */
export function decidePresence(builder: GraphBuilder): Map<Slot, readonly Expression[]> {
  const { slots, instances } = builder.layout;
  const declared = new Map(slots.map((slot) => [slot, conditionsOf(slot, placeIn(builder, slot))]));
  const has = (slot: Slot, condition: string): boolean => declared.get(slot)?.has(condition) ?? false;
  const presence = new Map<Slot, readonly Expression[]>();

  for (const slot of slots.filter(({ iterator }) => !iterator)) {
    const readers = slots.filter((reader) => builder.dependencies.reaches(reader, slot));
    // What all resources depend on, such as `create`, is said by having an instance at all.
    const own = [...(declared.get(slot) ?? [])].filter(([condition]) => !slots.every((other) => has(other, condition)));
    const isEverywhere = slot.byInstance.size === instances.length;
    const kept = own.filter(([condition]) => !isEverywhere || readers.every((reader) => has(reader, condition)));
    const conditions = kept.map(([, expression]) => expression);
    const expected = instances.map((expansion) => ({ expansion, json: slot.byInstance.has(expansion) }));
    if (builder.reproduces(allTrue(conditions), expected)) presence.set(slot, conditions);
    else presence.set(slot, isEverywhere ? [] : [switchFor(slot, expected, builder)]);

    const isMissed = readers.some(({ members }) => members.some(({ instance }) => !slot.byInstance.has(instance)));
    if (isMissed) builder.makeNoneOrOne(slot);
  }
  return presence;
}

function switchFor(slot: Slot, expected: Expected, builder: GraphBuilder): Expression {
  return builder.fields.add(`presence of ${slot.id}`, [camelName(['include', slot.id])], {
    schema: BOOLEAN,
    values: new Map(expected.map(({ expansion, json }) => [expansion, json])),
    precomputed: `Only some instances have ${slot.id}, on a condition that CEL does not repeat.`,
  }).expression;
}

/** Those of the conditions joined by `&&` that follow from inputs, by their CEL. */
function conditionsOf(slot: Slot, place: Place): Map<string, Expression> {
  const firstMembers = [...slot.byInstance.values()].flatMap((members) => members.slice(0, 1));
  const terms = new Map(firstMembers.map(({ instance, object }) => [instance, conjuncts(object.resource.exists)]));
  const existence: Samples = firstMembers.map(({ instance: expansion, object }) => ({
    expansion,
    json: true,
    value: object.resource.exists,
  }));

  const conditions = new Map<string, Expression>();
  const count = shared([...terms.values()], ({ length }) => length) ?? 0;
  for (let index = 0; index < count; index += 1) {
    const samples = samplesOf(existence, place, ({ expansion }) => terms.get(expansion.instance)?.[index]);
    const condition = samples && !isDormant(samples, place) ? expressCondition(samples, place) : undefined;
    if (condition?.is === 'code') conditions.set(toCel(condition), condition);
  }
  return conditions;
}

function conjuncts(condition: Value): Value[] {
  return argsOf(condition, 'and')?.flatMap(conjuncts) ?? [condition];
}
