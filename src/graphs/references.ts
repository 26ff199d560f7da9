import type { Value } from '../model/value.js';
import { allOf, type Cell, type Column, type Place, shared, type Values } from './column.js';
import { type MemberFact, textOf } from './facts.js';
import type { Field } from './fields.js';
import type { Slot } from './layout.js';
import { ownField } from './lift.js';
import { code, literal, type Node, STRING, text, toCel } from './node.js';
import { MISSING } from './placeholder.js';

/** The name of the slot's member that has this key. */
export function nameOf({ prefix }: Slot, key: Node): Node {
  return prefix === undefined ? key : text([code('schema.metadata.name', STRING), literal(prefix), key]);
}

/** The field that tells a slot's members apart, where their names do not follow from the instance's alone. */
export function keyField({ draft }: Pick<Place, 'draft'>, slot: Slot): Field {
  const values = slot.members.map((member) => ({ row: member, json: member.key }));
  const words = [slot.prefix === undefined ? 'objectName' : 'key'];
  const description = `${slot.prefix === undefined ? 'The' : 'Ends the'} name of the Kubernetes object.`;
  return ownField({ draft, slot, words }, `key of ${slot.id}`, values, { schema: STRING, description });
}

/** The field for one of the `adoption-fields`. */
export function identifierField({ draft }: Pick<Place, 'draft'>, slot: Slot, key: string, fact: string): Field {
  const values = slot.members.map((member) => ({ row: member, json: textOf({ member, name: fact }) }));
  return ownField({ draft, slot, words: [key] }, `${fact} of ${slot.id}`, values, {
    schema: STRING,
    isIdentifier: true,
    description: `Identifies the ${slot.kind.name} to adopt.`,
  });
}

/** A column whose every cell is the same fact of a member of the same slot. */
export function expressReference(column: Column, place: Place): Node | undefined {
  const facts = allOf(column, (cell) => factIn(cell, cell.value, place));
  const fact = facts && sharedFact(facts);
  if (!facts || !fact) return undefined;

  const { slot } = fact.member;
  if (!place.draft.wiring.mayRead(place.slot, slot)) return expressIdentifier(column, facts, place);
  if (!place.draft.isList(slot)) return code(`${slot.id}.${fact.path}`, STRING);
  if (!slot.iterator) return code(`${slot.id}[0].${fact.path}`, STRING);

  const keys = column.map(({ row }, index) => ({ row, json: facts[index]?.member.key ?? '' }));
  const key = keyOf(keys, slot, place);
  return key && code(memberByKey(fact, key), STRING);
}

/** A column of lists whose items are all the same fact of members of one collection. */
export function expressReferenceList(column: Column, place: Place): Node | undefined {
  const lists = allOf(column, (cell) => {
    if (!Array.isArray(cell.json)) return undefined;
    const tracer = place.draft.tracerOf(cell.row.instance);
    return allOf(cell.json, (json, index) => factIn({ ...cell, json }, tracer.child(cell.value, index), place));
  });
  const fact = lists && sharedFact(lists.flat());
  const slot = fact?.member.slot;
  if (!lists || !slot?.iterator || !place.draft.wiring.mayRead(place.slot, slot)) return undefined;

  const type = { type: 'array', items: STRING } as const;
  const all = code(`${slot.id}.map(m, m.${fact?.path})`, type);
  if (place.draft.reproduces(all, column)) return all;
  if (!place.mayLift || lists.every((list) => list.length === 1)) return undefined;

  const values = column.map(({ row }, index) => ({ row, json: lists[index]?.map(({ member }) => member.key) ?? [] }));
  const keys = selector(values, slot, type, place);
  return fact && code(`${keys.node.code}.map(k, ${memberByKey(fact, code('k', STRING))})`, type);
}

/** The cells that refer to the same readable resource as the first that does, if some others do not. */
export function referringPart(column: Column, place: Place): Column | undefined {
  const facts = column.map((cell) => factIn(cell, cell.value, place));
  const first = facts.find((fact) => fact && place.draft.wiring.mayRead(place.slot, fact.member.slot));
  const part = column.filter(
    (_, at) => facts[at]?.member.slot === first?.member.slot && facts[at]?.name === first?.name,
  );
  return first && part.length < column.length ? part : undefined;
}

function factIn({ row, json }: Cell, value: Value | undefined, { draft }: Place): MemberFact | undefined {
  const siblings = draft.siblingsOf(row.instance);
  const referred = siblings.behind(value?.refersTo);
  return referred && (json === MISSING || json === textOf(referred)) ? referred : siblings.identifiedBy(json);
}

function sharedFact(facts: readonly MemberFact[]): MemberFact | undefined {
  return shared(facts, ({ member, name }) => `${member.slot.id} ${name}`) === undefined ? undefined : facts[0];
}

/** Where reading the sibling would close a cycle, the identifier that the instance has for it serves as well. */
function expressIdentifier(column: Column, facts: readonly MemberFact[], place: Place): Node | undefined {
  const { member, name = '' } = facts[0] ?? {};
  const adoptionFields = Object.entries(member?.slot.kind.identity.adoptionFields ?? {});
  const [key] = adoptionFields.find(([, fact]) => fact === name) ?? [];
  if (!member || !key) return undefined;

  const isOwn = column.every(({ row }, index) => row.member === facts[index]?.member);
  if (member.slot.iterator && !isOwn) return undefined;
  return identifierField(place, member.slot, key, name).node;
}

function keyOf(keys: Values, target: Slot, place: Place): Node | undefined {
  const { slot } = place;
  if (slot?.iterator && keys.every(({ row, json }) => row.member?.key === json)) return keyField(place, slot).node;
  const only = shared(keys, ({ json }) => json);
  if (only !== undefined && !slot?.iterator && target.prefix !== undefined) return literal(only);
  return place.mayLift ? selector(keys, target, STRING, place).node : undefined;
}

function selector(keys: Values, target: Slot, schema: Field['schema'], place: Place): Field {
  const words = [target.id, schema.items ? 'keys' : 'key'];
  const purpose = `${place.slot?.id} chooses ${target.id} ${JSON.stringify(keys.map(({ row, json }) => [row.index, json]))}`;
  return ownField({ ...place, words }, purpose, keys, { schema, description: `Chooses from ${target.id}.` });
}

function memberByKey({ member: { slot }, path }: MemberFact, key: Node): string {
  return `${slot.id}.filter(m, m.metadata.name == ${toCel(nameOf(slot, key))})[0].${path}`;
}
