import type { Value } from '../model/value.js';
import { type Column, columnOf, type Place, shared, type Values } from './column.js';
import { allTrue, expressCondition, isDormant } from './conditions.js';
import type { Draft } from './draft.js';
import { placeIn } from './express.js';
import type { Slot } from './layout.js';
import { camelName } from './names.js';
import { BOOLEAN, type Node, toCel } from './node.js';
import { argsOf } from './origin.js';

/**
 * The conditions of each resource that is not a collection. kro also leaves out whatever mentions a resource that it
 * leaves out, so one that others can do without becomes a collection of none or one.
 */
export function decidePresence(draft: Draft): Map<Slot, readonly Node[]> {
  const { slots, instances } = draft.layout;
  const declared = new Map(slots.map((slot) => [slot, conditionsOf(slot, placeIn(draft, slot))]));
  const has = (slot: Slot, condition: string): boolean => declared.get(slot)?.has(condition) ?? false;
  const presence = new Map<Slot, readonly Node[]>();

  for (const slot of slots.filter(({ iterator }) => !iterator)) {
    const readers = slots.filter((reader) => draft.wiring.reaches(reader, slot));
    // What all resources depend on, such as `create`, is said by having an instance at all.
    const own = [...(declared.get(slot) ?? [])].filter(([condition]) => !slots.every((other) => has(other, condition)));
    const isEverywhere = slot.byInstance.size === instances.length;
    const kept = own.filter(([condition]) => !isEverywhere || readers.every((reader) => has(reader, condition)));
    const conditions = kept.map(([, node]) => node);
    const rows = instances.map((row) => ({ row, json: slot.byInstance.has(row) }));
    if (draft.reproduces(allTrue(conditions), rows)) presence.set(slot, conditions);
    else presence.set(slot, isEverywhere ? [] : [switchFor(slot, rows, draft)]);

    const isMissed = readers.some(({ members }) => members.some(({ instance }) => !slot.byInstance.has(instance)));
    if (isMissed) draft.makeNoneOrOne(slot);
  }
  return presence;
}

function switchFor(slot: Slot, rows: Values, draft: Draft): Node {
  return draft.fields.add(`presence of ${slot.id}`, [camelName(['include', slot.id])], {
    schema: BOOLEAN,
    values: new Map(rows.map(({ row, json }) => [row, json])),
    precomputed: `Only some instances have ${slot.id}, on a condition that CEL does not repeat.`,
  }).node;
}

/** Those of the conditions joined by `&&` that follow from inputs, by their CEL. */
function conditionsOf(slot: Slot, place: Place): Map<string, Node> {
  const firstMembers = [...slot.byInstance.values()].flatMap((members) => members.slice(0, 1));
  const terms = new Map(firstMembers.map(({ instance, object }) => [instance, conjuncts(object.resource.exists)]));
  const rows: Column = firstMembers.map(({ instance: row, object }) => ({
    row,
    json: true,
    value: object.resource.exists,
  }));

  const conditions = new Map<string, Node>();
  const count = shared([...terms.values()], ({ length }) => length) ?? 0;
  for (let index = 0; index < count; index += 1) {
    const column = columnOf(rows, place, ({ row }) => terms.get(row.instance)?.[index]);
    const condition = column && !isDormant(column, place) ? expressCondition(column, place) : undefined;
    if (condition?.is === 'code') conditions.set(toCel(condition), condition);
  }
  return conditions;
}

function conjuncts(condition: Value): Value[] {
  return argsOf(condition, 'and')?.flatMap(conjuncts) ?? [condition];
}
