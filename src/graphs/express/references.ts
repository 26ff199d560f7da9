import { isEmpty } from '../../mapping/input.js';
import type { Value } from '../../model/value.js';
import { code, type Expression, literal, operand, STRING, text, toCel } from '../cel/expression.js';
import { type Causes, inputsAmong } from '../instances/causes.js';
import type { Slot } from '../instances/layout.js';
import { isAllOfBlock } from '../instances/origin.js';
import { MISSING } from '../instances/placeholder.js';
import { type MemberFact, readingOf, textOf } from '../instances/sibling-facts.js';
import type { Field } from '../schema/fields.js';
import type { Place } from './place.js';
import { orElse, ownField } from './precompute.js';
import { allOf, type Expected, type Sample, type Samples, shared } from './samples.js';

/** The name of the slot's member that has this key. One that an earlier run named otherwise says so in `adopt`. */
export function nameOf({ builder }: Pick<Place, 'builder'>, slot: Slot, key: Expression = literal('')): Expression {
  const slug = (free: string): string => free.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replaceAll('_', '-');
  let ending = key;
  if (slot.hasFreeKeys) {
    ending =
      key.is === 'literal'
        ? literal(slug(`${key.json}`))
        : code(`${operand(key)}.lowerAscii().replace("_", "-")`, STRING);
  }
  const usual = text([code('schema.metadata.name', STRING), literal(slot.prefix), ending]);
  const others = slot.members
    .filter(
      (one) =>
        one.object.name !== `${one.instance.group.name}${slot.prefix}${slot.hasFreeKeys ? slug(one.key) : one.key}`,
    )
    .map((member) => ({ expansion: member, json: member.object.name }));
  if (others.length === 0) return usual;
  const details = { schema: STRING, description: 'The name of the Kubernetes object.' };
  const field = ownField({ builder, slot, words: ['objectName'] }, 'object name', others, details);
  return orElse(field, usual, slot.iterator && toCel(key));
}

/** The field for one of the `adoption-fields`, with the values of these members. */
export function identifierField(
  { builder }: Pick<Place, 'builder'>,
  slot: Slot,
  key: string,
  fact: string,
  members = slot.members,
): Field {
  const values = members.map((member) => ({ expansion: member, json: textOf({ member, name: fact }) }));
  return ownField({ builder, slot, words: [key] }, `identifier ${fact}`, values, {
    schema: STRING,
    isIdentifier: true,
    description: `Identifies the ${slot.kind.name} to adopt.`,
  });
}

/** Samples that are all the same fact of a member of the same slot. */
export function expressReference(samples: Samples, place: Place): Expression | undefined {
  const facts = allOf(samples, (sample) => factIn(sample, sample.value, place));
  const fact = facts && sharedFact(facts);
  if (!facts || !fact) return undefined;

  const { slot } = fact.member;
  for (const { expansion, value } of samples) place.builder.assumeChoice(expansion, value);
  if (!place.builder.dependencies.mayRead(place.slot, slot)) return expressIdentifier(samples, facts, place);
  if (!place.builder.isList(slot)) return code(readingOf(fact, slot.id), STRING);
  if (!slot.iterator) return code(readingOf(fact, `${slot.id}[0]`), STRING);

  const keys = samples.map(({ expansion }, index) => ({ expansion, json: facts[index]?.member.key ?? '' }));
  const key = keyOf(keys, slot, place);
  // A member that the loop did not choose, such as the only item of `queue[*]`, has the same key by chance.
  for (const { expansion, value } of samples) {
    if (place.builder.causesIn(expansion.instance).isChosenByKey(value)) continue;
    for (const one of [slot, place.slot ?? slot]) place.builder.assumeKeysOf(one, expansion);
  }
  return key && code(memberByKey(fact, key, place), STRING);
}

/** Samples that are lists, whose items are all the same fact of members of one collection. */
export function expressReferenceList(samples: Samples, place: Place): Expression | undefined {
  const lists = allOf(samples, (sample) => {
    if (!Array.isArray(sample.json)) return undefined;
    const tracer = place.builder.tracerOf(sample.expansion);
    return allOf(sample.json, (json, index) => factIn({ ...sample, json }, tracer.child(sample.value, index), place));
  });
  const fact = lists && sharedFact(lists.flat());
  const slot = fact?.member.slot;
  if (!lists || !fact || !slot?.iterator || !place.builder.dependencies.mayRead(place.slot, slot)) return undefined;

  const type = { type: 'array', items: STRING } as const;
  const all = code(`${slot.id}.map(m, ${readingOf(fact, 'm')})`, type);
  if (place.builder.reproduces(all, samples)) {
    for (const { expansion, value } of samples) {
      if (isAllOfBlock(value)) continue;
      place.builder.assume(expansion, value, 'shape');
      // A list that names the members one by one gets no longer with the collection.
      if (!value.from && !isEmpty(value)) place.builder.assumeKeysOf(slot, expansion);
    }
    return all;
  }
  if (!place.mayPrecompute || lists.every((list) => list.length === 1)) return undefined;

  const values = samples.map(({ expansion }, index) => ({
    expansion,
    json: lists[index]?.map(({ member }) => member.key) ?? [],
  }));
  const keys = selector(values, slot, type, place);
  return code(`${keys.expression.code}.map(k, ${memberByKey(fact, code('k', STRING), place)})`, type);
}

/** The samples that refer to the same readable resource as the first that does, if some others do not. */
export function referringPart(samples: Samples, place: Place): Samples | undefined {
  const facts = samples.map((sample) => factIn(sample, sample.value, place));
  const first = facts.find((fact) => fact && place.builder.dependencies.mayRead(place.slot, fact.member.slot));
  const part = samples.filter(
    (_, at) => facts[at]?.member.slot === first?.member.slot && facts[at]?.name === first?.name,
  );
  return first && part.length < samples.length ? part : undefined;
}

function factIn({ expansion, json }: Sample, value: Value | undefined, { builder }: Place): MemberFact | undefined {
  const siblings = builder.siblingsOf(expansion.instance);
  const referred = siblings.behind(value?.refersTo);
  if (referred && (json === MISSING || json === textOf(referred))) return referred;
  const named = siblings.identifiedBy(json);
  return named && !isSpeltOut(builder.causesIn(expansion.instance).of(value)) ? named : undefined;
}

/** An ARN that the module builds from its inputs may be a sibling's only while those are as they are. */
function isSpeltOut(causes: Causes): boolean {
  return inputsAmong(causes).length > 0 && ![...causes.values()].some(({ is }) => is === 'sibling' || is === 'other');
}

function sharedFact(facts: readonly MemberFact[]): MemberFact | undefined {
  return shared(facts, ({ member, name }) => `${member.slot.id} ${name}`) === undefined ? undefined : facts[0];
}

/** Where reading the sibling would close a cycle, the identifier that the instance has for it serves as well. */
function expressIdentifier(samples: Samples, facts: readonly MemberFact[], place: Place): Expression | undefined {
  const { member, name = '' } = facts[0] ?? {};
  const adoptionFields = Object.entries(member?.slot.kind.identity.adoptionFields ?? {});
  const [key] = adoptionFields.find(([, fact]) => fact === name) ?? [];
  if (!member || !key) return undefined;

  const isOwn = samples.every(({ expansion }, index) => expansion.member === facts[index]?.member);
  if (member.slot.iterator && !isOwn) return undefined;
  const need =
    place.slot === member.slot ? 'needs its own identifier' : `and ${member.slot.id} need each other's identifiers`;
  place.builder.refuseCreation(`${place.slot?.id} ${need}`);
  return identifierField(place, member.slot, key, name).expression;
}

function keyOf(keys: Expected, target: Slot, place: Place): Expression | undefined {
  const iterator = place.slot?.iterator;
  if (iterator && keys.every(({ expansion, json }) => expansion.member?.key === json)) return code(iterator, STRING);
  for (const { expansion } of keys) place.builder.assumeKeysOf(target, expansion);
  const only = shared(keys, ({ json }) => json);
  if (only !== undefined) {
    if (place.slot) for (const { expansion } of keys) place.builder.assumeKeysOf(place.slot, expansion);
    return literal(only);
  }
  return place.mayPrecompute ? selector(keys, target, STRING, place).expression : undefined;
}

function selector(keys: Expected, target: Slot, schema: Field['schema'], place: Place): Field {
  const words = [target.id, schema.items ? 'keys' : 'key'];
  const chosen = JSON.stringify(keys.map(({ expansion, json }) => [expansion.index, json]));
  place.builder.refuseCreation(`each instance says which of ${target.id} its ${place.slot?.id} refers to`);
  const purpose = `${place.slot?.id} chooses ${target.id} ${chosen}`;
  return ownField({ ...place, words }, purpose, keys, { schema, description: `Chooses from ${target.id}.` });
}

function memberByKey(fact: MemberFact, key: Expression, place: Place): string {
  const { slot } = fact.member;
  return readingOf(fact, `${slot.id}.filter(m, m.metadata.name == ${toCel(nameOf(place, slot, key))})[0]`);
}
