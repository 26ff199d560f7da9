import type { Loop, Value } from '../../model/value.js';
import { BOOLEAN, choice, code, type Expression, literal, operand, toCel, typeOf } from '../cel/expression.js';
import type { GraphBuilder } from '../express/builder.js';
import { allTrue, assumeAll, expressCondition, isDormant } from '../express/conditions.js';
import { expressOperand, type Place, samplesOf } from '../express/place.js';
import { orElse, ownField } from '../express/precompute.js';
import { argument, type Samples, shared } from '../express/samples.js';
import { placeIn } from '../express/strategies.js';
import type { Slot } from '../instances/layout.js';
import { argsOf, aspectOfKeys, functionOf, isTrue } from '../instances/origin.js';

/** When a resource is there, and how often. */
export interface Presence {
  readonly conditions: readonly Expression[];
  /** For a collection: its keys, with the conditions applied. */
  readonly keys?: Expression;
  /** The loops and switches that these repeat, or whose causes have been assumed. */
  readonly followed: readonly Loop[];
}

type Conditions = ReadonlyMap<string, { readonly expression: Expression; readonly samples: Samples }>;

/** kro also leaves out whatever mentions a resource that it leaves out, so one that others can do without becomes a collection of none or one. */
export function decidePresence(builder: GraphBuilder): Map<Slot, Presence> {
  const { slots, instances } = builder.layout;
  const declared = new Map(slots.map((slot) => [slot, conditionsOf(slot, placeIn(builder, slot))]));
  const has = (slot: Slot, condition: string): boolean => declared.get(slot)?.has(condition) ?? false;
  const presence = new Map<Slot, Presence>();

  for (const slot of slots) {
    const place = placeIn(builder, slot);
    const readers = slots.filter((reader) => builder.dependencies.reaches(reader, slot));
    const isEverywhere = slot.byInstance.size === instances.length;
    const isSharedByReaders = (condition: string): boolean => readers.every((reader) => has(reader, condition));
    const kept = [...(declared.get(slot) ?? [])].filter(([condition, { samples }]) => {
      // What all resources depend on, such as `create`, is said by having an instance at all.
      const isKept = !slots.every((other) => has(other, condition)) && (!isEverywhere || isSharedByReaders(condition));
      if (!isKept) builder.about(samples, () => assumeAll(samples, place));
      return isKept;
    });
    const conditions = kept.map(([, { expression }]) => expression);
    const decided = builder.about(slot, () =>
      slot.iterator ? repeated(slot, conditions, place) : single(slot, conditions, place),
    );
    presence.set(slot, decided);

    const isMissed = readers.some(({ members }) => members.some(({ instance }) => !slot.byInstance.has(instance)));
    if (!slot.iterator && (isMissed || !kept.every(([condition]) => isSharedByReaders(condition))))
      builder.makeNoneOrOne(slot);
  }
  return presence;
}

function single(slot: Slot, conditions: readonly Expression[], place: Place): Presence {
  const { builder } = place;
  const expected = builder.layout.instances.map((expansion) => ({ expansion, json: slot.byInstance.has(expansion) }));
  if (builder.reproduces(allTrue(conditions), expected)) return { conditions, followed: assumeLoops(slot, builder) };
  if (expected.every(({ json }) => json)) return { conditions: [], followed: [] };

  builder.refuseCreation(`only some instances have ${slot.id}`);
  const field = ownField(
    { ...place, words: ['exists'] },
    'presence',
    expected.filter(({ json }) => json),
    {
      schema: BOOLEAN,
      precomputed: `Only some instances have ${slot.id}, on a condition that CEL does not repeat.`,
    },
  );
  return { conditions: [orElse(field, literal(false))], followed: [] };
}

/** The keys follow from the inputs, or are the same wherever there are any. Failing both, `adopt` lists them. */
function repeated(slot: Slot, conditions: readonly Expression[], place: Place): Presence {
  const { builder } = place;
  const expected = builder.layout.instances.map((expansion) => ({
    expansion,
    json: (slot.byInstance.get(expansion) ?? []).map(({ key }) => key),
  }));
  for (const followsInputs of [true, false]) {
    const presence = builder.attempt(() => {
      const some = followsInputs
        ? keysFromInputs(slot, place)
        : literal(expected.find(({ json }) => json.length)?.json ?? []);
      const keys = some && (conditions.length > 0 ? choice(allTrue(conditions), some, literal([])) : some);
      if (!keys || !builder.reproduces(keys, expected)) return undefined;
      return { conditions, keys, followed: assumeLoops(slot, builder, followsInputs) };
    });
    if (presence) return presence;
  }
  builder.refuseCreation(`each instance lists its own ${slot.id}`);
  const listed = `schema.spec.?adopt.?${slot.id}.orValue({})`;
  const counted = code(countedKeys(`size(${listed})`));
  return {
    conditions,
    keys: builder.reproduces(counted, expected) ? counted : code(`${listed}.map(k, k).sort()`),
    followed: [],
  };
}

function keysFromInputs(slot: Slot, start: Place): Expression | undefined {
  const place = { ...start, slot: undefined };
  const loops = samplesOf(firstMembers(slot), place, ({ expansion }) => {
    const loop = slot.byInstance.get(expansion.instance)?.[0]?.loop;
    return loop && start.builder.originOf(expansion, whileOn(loop) ?? loop.over);
  });
  const isSet = loops?.every(({ value }) => functionOf(value) === 'toset');
  const over = expressOperand(
    loops && isSet ? samplesOf(loops, place, (one) => argument(one, 0)) : loops,
    place,
    false,
  );
  const type = over?.is === 'code' ? typeOf(over) : undefined;
  if (!over || !type) return undefined;
  const keys = { type: 'array', items: { type: 'string' } } as const;
  if (type.type === 'integer') return code(countedKeys(toCel(over)), keys);
  return code(`${operand(over)}${type.items ? '.distinct()' : '.map(k, k)'}.sort()`, keys);
}

function countedKeys(count: string): string {
  return `lists.range(${count}).map(k, string(k))`;
}

/** Assumes what the conditions leave unsaid. With `butKeys`, the collection's own loop is spoken for. */
function assumeLoops(slot: Slot, builder: GraphBuilder, butKeys = false): Loop[] {
  return [...slot.byInstance.values()].flatMap((members) =>
    [...new Set(members.flatMap(({ loops }) => loops))].map((loop) => {
      const [first] = members;
      if (first && !(butKeys && loop === first.loop)) builder.assume(first, whileOn(loop), aspectOfKeys(loop));
      return loop;
    }),
  );
}

/** The `n` of `condition ? n : 0`, whose condition is part of the resource's existence. Undefined for a bare condition. */
function whileOn({ over }: Loop): Value | undefined {
  const [condition, whenTrue, whenFalse] = argsOf(over, 'if') ?? [];
  const [taken, other] = isTrue(condition) ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  if (over.is === 'bool') return undefined;
  return other?.is === 'number' && other.value.isZero() && !other.from ? taken : over;
}

/** Whether each instance's first member exists. */
function firstMembers(slot: Slot): Samples {
  const members = [...slot.byInstance.values()].flatMap((some) => some.slice(0, 1));
  return members.map(({ instance, object }) => ({ expansion: instance, json: true, value: object.resource.exists }));
}

/** Those of the conditions joined by `&&` that follow from inputs, by their CEL. The others are assumed. */
function conditionsOf(slot: Slot, start: Place): Conditions {
  const place = { ...start, slot: undefined };
  const existence = firstMembers(slot);
  const terms = new Map(existence.map(({ expansion, value }) => [expansion, conjuncts(value)]));
  const conditions = new Map<string, { expression: Expression; samples: Samples }>();
  const count = shared([...terms.values()], ({ length }) => length);
  if (count === undefined) place.builder.about(existence, () => assumeAll(existence, place));
  for (let index = 0; index < (count ?? 0); index += 1) {
    const raw = existence.map((one) => ({ ...one, value: terms.get(one.expansion)?.[index] ?? one.value }));
    const samples = samplesOf(raw, place, ({ value }) => value);
    const expression = samples && !isDormant(samples, place) ? expressCondition(samples, place) : undefined;
    if (samples && expression?.is === 'code') conditions.set(toCel(expression), { expression, samples });
    else place.builder.about(raw, () => assumeAll(raw, place));
  }
  return conditions;
}

function conjuncts(condition: Value): Value[] {
  return argsOf(condition, 'and')?.flatMap(conjuncts) ?? [condition];
}
