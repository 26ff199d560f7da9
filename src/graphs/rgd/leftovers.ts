import { valueAt } from '../../mapping/combine.js';
import { withheldPaths } from '../../mapping/fields.js';
import { isEmpty } from '../../mapping/input.js';
import type { Leftover } from '../../mapping/leftovers.js';
import { groupBy, remembered } from '../../model/collections.js';
import { contentsOf, isKnown } from '../../model/contents.js';
import type { Resource } from '../../model/estate.js';
import { type Json, stringsIn } from '../../model/json.js';
import { unitsAround } from '../../model/scope.js';
import type { Span } from '../../model/span.js';
import { childrenOf, type Loop, mapValue, printableText, type Value } from '../../model/value.js';
import type { GraphBuilder } from '../express/builder.js';
import { causesOf, only } from '../instances/causes.js';
import type { Instance, Member } from '../instances/layout.js';
import { argsOf, aspectOfKeys, isSameLoop } from '../instances/origin.js';
import { childJson } from '../json.js';
import { prefixOf } from './identity.js';
import type { GraphResource } from './resources.js';

/** One value of an attribute, at a place that is the same in every instance. */
interface Leaf {
  readonly place: string;
  readonly member: Member;
  readonly value: Value;
  /** Its parts are leaves too. */
  readonly isOpen: boolean;
}

const OF_AWS = /^(aws[_:-]|AWS::)/;

/**
 * Works by subtraction. Whatever in the module follows from an input, and is not in a template, is taken for granted:
 * a block with no instance, an argument that is null everywhere, a value that the mapping only looked at.
 */
export function assumeLeftovers(
  builder: GraphBuilder,
  resources: readonly GraphResource[],
  followed: ReadonlySet<Loop>,
): void {
  const { instances, slots } = builder.layout;
  assumeLoops(builder, followed);
  for (const instance of instances) {
    assumeFolds(builder, instance);
    refuseIfIncomplete(builder, instance);
  }

  const read = new Map(slots.map((slot, index) => [slot, inputsReadBy(resources[index], builder)]));
  const argumentsOf = remembered((member: Member) => argumentsBehind(member, builder));
  const isInNoSpec = ({ member, value, isOpen }: Leaf): boolean =>
    !isOpen &&
    value.at !== undefined &&
    !argumentsOf(member).has(value.at) &&
    !builder.causesIn(member.instance).isChosenByKey(value);
  for (const [place, leaves] of groupBy(
    instances.flatMap((one) => leavesOf(one, builder)),
    (leaf) => leaf.place,
  )) {
    const isSetSomewhere = leaves.some(({ value }) => !isEmpty(value));
    const isLost = leaves.every(isInNoSpec);
    builder.about(place, () => {
      for (const leaf of leaves)
        assumeLeaf(leaf, isSetSomewhere, isLost ? undefined : read.get(leaf.member.slot), builder);
    });
  }

  // Evidence and `*Ref`s spell out the account and region, and so does a zone.
  const texts = stringsIn(resources.map(({ template }) => template)).join('\n');
  for (const name of ['region', 'account']) {
    const values = builder.inputs.context(name)?.values ?? new Map();
    if (![...values.values()].some((text) => texts.includes(String(text)))) continue;
    const causes = causesOf({ is: 'context', path: [name], aspect: 'value' });
    builder.about(name, () => {
      for (const instance of instances) builder.assumeCauses(instance, causes);
    });
  }
}

/** `read` are the inputs that the template reads. It is undefined for an argument that no spec has, such as `fifo_queue = false`. */
function assumeLeaf(
  { member, value }: Leaf,
  isSetSomewhere: boolean,
  read: ReadonlySet<string> | undefined,
  builder: GraphBuilder,
): void {
  const isNothing = isEmpty(value);
  const filled = builder.siblingsOf(member.instance).fill(builder.context.plan.resolve(value));
  // A graph that lacks a field for want of its value creates nothing anyway.
  if ((isNothing && isSetSomewhere) || !isKnown(filled)) return;
  const name = read ? undefined : nameRepeatedBy(value, member);
  if (name?.from === value.from) return;
  builder.assume(member, name);
  const finder = builder.causesIn(member.instance);
  const isSibling = builder.siblingsOf(member.instance).behind(value.refersTo) !== undefined;
  const causes = isSibling ? finder.ofChoice(value) : finder.of(value, isNothing ? 'shape' : 'value');
  // A template that reads an input elsewhere says nothing of a field that it lacks.
  const mayBeRead =
    !isNothing || isMergedIn(value, builder.expectedSpecOf(member).value, builder.expectedSpecOf(member).json);
  const isRead = (path: readonly string[]): boolean => mayBeRead && read?.has(path.join('.')) === true;
  builder.assumeCauses(
    member.instance,
    only(causes, (cause) => cause.is === 'input' && !cause.isOfSibling && !isRead(cause.path)),
  );
}

/** The member's name, if the value spells it out, as `role = var.name` does to say which role a policy is for. */
function nameRepeatedBy(value: Value, { object: { declared, kind } }: Member): Value | undefined {
  const name = declared.get(kind.facts.name?.spec ?? '');
  return !value.refersTo && value.is === 'string' && printableText(name) === value.value ? name : undefined;
}

/** Where the arguments stand from which the member's template is made. */
function argumentsBehind(member: Member, builder: GraphBuilder): Set<Span | undefined> {
  const { declared, resource } = member.object;
  const { json, value } = builder.expectedSpecOf(member);
  const isWritten = (field: string): boolean =>
    field in json || builder.fields.find(`${member.slot.id} no ${field}`) !== undefined;
  const values = new Set([
    value,
    prefixOf(resource),
    ...[...declared].flatMap(([field, one]) => (isWritten(field) ? [one] : [])),
  ]);
  for (const one of values) {
    if (!one || one.refersTo?.attribute === '' || !contentsOf(one).derived) continue;
    for (const part of [...childrenOf(one), ...(one.from?.op === 'call' ? one.from.args : [])]) values.add(part);
  }
  return new Set(Array.from(values, (one) => one?.at));
}

/** Whether an empty collection goes into a field that the spec has, as a resource's tags go into the default ones. */
function isMergedIn(empty: Value, value: Value | undefined, json: Json | undefined): boolean {
  if (!value || json === undefined) return false;
  const isPart = (one: Value): boolean =>
    one.from === empty.from || (argsOf(one, 'merge', 'append', 'tagList')?.some(isPart) ?? false);
  if (isPart(value)) return empty.is === 'map' || empty.is === 'list';
  const children = value.is === 'map' ? value.entries : value.is === 'list' ? value.items.entries() : [];
  return [...children].some(([key, child]) => isMergedIn(empty, child, childJson(json, String(key))));
}

function assumeLoops(builder: GraphBuilder, followed: ReadonlySet<Loop>): void {
  const { units, unitsWithin } = builder.context;
  const loops = builder.layout.instances.flatMap((instance) =>
    (unitsWithin.get(instance.group.unit) ?? []).flatMap((unit) => {
      if (!unit.loops) builder.refuseCreation('its source may depend on more than its inputs');
      const path = unitsAround({ unit: unit.id }, units)
        .slice(1)
        .map(({ name }) => name);
      return Array.from(unit.loops ?? [], ([block, loop]) => ({ place: [...path, block].join('/'), instance, loop }));
    }),
  );
  const repeatedIn = remembered(({ members }: Instance) =>
    [...new Set([...members.values()].flatMap((member) => member.loops))].filter((loop) => followed.has(loop)),
  );
  const isInStep = (loop: Loop, instance: Instance): boolean =>
    repeatedIn(instance).some((other) => isSameLoop(loop, other));
  for (const [place, alike] of groupBy(loops, (one) => one.place)) {
    if (alike.some(({ loop, instance }) => followed.has(loop) || isInStep(loop, instance))) continue;
    builder.about(place, () => {
      for (const { instance, loop } of alike) builder.assume(instance, loop.over, aspectOfKeys(loop));
    });
  }
}

/** A resource that is folded into a member comes and goes with that member, whatever else repeats in step with it. */
function assumeFolds(builder: GraphBuilder, instance: Instance): void {
  const { entries, resources, units } = builder.context;
  for (const resource of resources.get(instance.group.unit) ?? []) {
    const parents =
      entries.get(resource.id)?.parents.flatMap((one) => instance.members.get(one.resource.id) ?? []) ?? [];
    const levels = [...unitsAround(resource, units).slice(1), resource];
    for (const [depth, { loop }] of levels.entries()) {
      if (!loop || parents.every(({ loops }) => loops.some((other) => isSameLoop(loop, other)))) continue;
      const place = `fold ${depth} ${levels.map(({ name }) => name).join('/')} ${resource.type}`;
      builder.about(place, () => builder.assume(instance, loop.over, aspectOfKeys(loop)));
    }
  }
}

/** A new instance would lack something that the module makes. */
function refuseIfIncomplete(builder: GraphBuilder, instance: Instance): void {
  const { entries, resources } = builder.context;
  const isInside = ({ id }: Resource): boolean => instance.members.has(id);
  for (const resource of resources.get(instance.group.unit) ?? []) {
    const entry = entries.get(resource.id);
    const isFolded = !entry?.object && entry?.parents.length && entry.parents.every((one) => isInside(one.resource));
    const isStack = resource.type === 'AWS::CloudFormation::Stack';
    if (!isInside(resource) && !isFolded && !isStack && OF_AWS.test(resource.type)) {
      builder.refuseCreation(`it lacks the module's ${resource.type}`);
    }
    if (resource.type.startsWith('aws_default_')) builder.refuseCreation(`ACK cannot take over a new ${resource.type}`);
    const lost = entry?.leftovers.find((leftover) => isSetting(leftover, resource));
    if (lost) builder.refuseCreation(`it lacks the ${lost.attribute} of ${resource.type}`);
  }
  for (const member of instance.members.values()) {
    const { declared, fields, kind } = member.object;
    const { json, value } = builder.expectedSpecOf(member);
    const lacking = [...declared.keys()].filter((field) => {
      if (isOff(declared.get(field))) return false;
      const { unknown, secret } = contentsOf(valueAt(value, field) ?? mapValue());
      return unknown || secret
        ? json[field] === undefined || typeof json[field] === 'object'
        : !fields.has(field) && !builder.fields.find(`${member.slot.id} no ${field}`);
    });
    const withheld = [...withheldPaths(kind).keys()].filter((path) => valueAt(mapValue(declared), path));
    for (const field of [...lacking, ...withheld]) builder.refuseCreation(`it lacks ${member.slot.id}.${field}`);
  }
}

/** Whether the source turns on something that the spec does not. What only state has is AWS's default, or drift. */
function isSetting({ is, attribute }: Leftover, { attributes }: Resource): boolean {
  const declared = attributes?.entries.get(/^[^.[]*/.exec(attribute)?.[0] ?? attribute);
  return is === 'unrecognised' || (is !== 'toolOnly' && !isEmpty(declared) && !isOff(declared));
}

function isOff(value: Value | undefined): boolean {
  return printableText(value) === 'false';
}

function inputsReadBy(resource: GraphResource | undefined, { fields, context }: GraphBuilder): Set<string> {
  const paths = context.expander.pathsIn(resource);
  return new Set(fields.all.flatMap(({ input, path }) => (input && paths.has(path) ? [input.join('.')] : [])));
}

/** Of the members, and of the resources that are folded into them. */
function leavesOf(instance: Instance, { context }: GraphBuilder): Leaf[] {
  const leaves: Leaf[] = [];
  function collect(value: Value, place: string, member: Member): void {
    if (!contentsOf(value).derived) return;
    const isOpen = !value.refersTo && !isEmpty(value) && (!value.from || argsOf(value, 'shaped') !== undefined);
    if (isOpen && value.is === 'map')
      for (const [key, child] of value.entries) collect(child, `${place}.${key}`, member);
    if (isOpen && value.is === 'list') for (const item of value.items) collect(item, place, member);
    if (value.from)
      leaves.push({ place, member, value, isOpen: isOpen && (value.is === 'map' || value.is === 'list') });
  }
  for (const resource of context.resources.get(instance.group.unit) ?? []) {
    const { object, parents = [], leftovers = [] } = context.entries.get(resource.id) ?? {};
    const members = [object, ...parents].flatMap((one) => instance.members.get(one?.resource.id ?? '') ?? []);
    for (const [name, value] of resource.attributes?.entries ?? []) {
      if (leftovers.some(({ attribute, is }) => attribute === name && (is === 'toolOnly' || !isOff(value)))) continue;
      for (const member of members) collect(value, `${member.slot.id} ${resource.declaration} ${name}`, member);
    }
  }
  return leaves;
}
