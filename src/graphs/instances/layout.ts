import type { Kind } from '../../mapping/kind.js';
import { addTo } from '../../model/collections.js';
import type { InstanceKey, Unit } from '../../model/estate.js';
import { unitsAround } from '../../model/scope.js';
import { kubernetesName } from '../../plan/arrange/names.js';
import type { AckObject, Group } from '../../plan/plan.js';
import { camelName, joinedName, NamePool, type Words } from '../cel/names.js';

/** These groups cannot be one graph. The message is a clause that can follow "because". */
export class NoGraphError extends Error {}

/** One time that kro fills in a template: for an instance, or for one of its members. Fields have a value for each. */
export interface Expansion {
  readonly index: number;
  readonly instance: Instance;
  readonly member?: Member;
}

export interface Instance extends Expansion {
  readonly group: Group;
  /** It lacks something that only discovery can supply, so it is not applied. */
  readonly isHeldBack: boolean;
  /** By resource id. */
  readonly members: ReadonlyMap<string, Member>;
}

export interface Member extends Expansion {
  readonly object: AckObject;
  readonly slot: Slot;
  /** What its name has after its slot's prefix. */
  readonly key: string;
}

/** One resource of the graph: a declaration of the module, with the objects that it gave in all the instances. */
export interface Slot {
  readonly id: string;
  readonly kind: Kind;
  readonly members: readonly Member[];
  readonly byInstance: ReadonlyMap<Instance, readonly Member[]>;
  /** What follows the instance's name in every member's, up to its key. Undefined if a key is a whole name. */
  readonly prefix: string | undefined;
  /** Set for a collection: the variable of its `forEach`. */
  readonly iterator: string | undefined;
}

export interface Layout {
  readonly instances: readonly Instance[];
  readonly slots: readonly Slot[];
  /** Names that are free for the variable of a `forEach`. */
  readonly ids: NamePool;
}

interface Placed {
  readonly object: AckObject;
  readonly instance: Instance & { readonly members: Map<string, Member> };
  readonly loopKeys: readonly InstanceKey[];
}

interface Declaration {
  readonly words: Words;
  readonly kind: Kind;
  readonly placed: Placed[];
}

const MAX_COLLECTION = 1000;
/** Even the smallest templates would make a graph of more too large to apply. */
const MAX_SLOTS = 400;
const MAX_ID_LENGTH = 56;

export function layOut(groups: readonly Group[], units: ReadonlyMap<string, Unit>): Layout {
  const declarations = new Map<string, Declaration>();
  const instances = groups.map((group, index) => {
    const instance = newInstance(group, index);
    for (const object of group.members) {
      const { resource, kind } = object;
      const inner = unitsAround(resource, units).slice(1);
      const words = [...inner.map(({ name }) => name), resource.name];
      const place = JSON.stringify([words, resource.declaration, kind.id]);
      const declaration = declarations.get(place) ?? { words, kind, placed: [] };
      declarations.set(place, declaration);
      const loopKeys = [...inner, resource].flatMap(({ key }) => key ?? []);
      declaration.placed.push({ object, instance, loopKeys });
    }
    return instance;
  });

  if (declarations.size > MAX_SLOTS) throw new NoGraphError(`it declares more than ${MAX_SLOTS} objects`);

  const ids = NamePool.ofIds();
  const all = [...declarations.values()];
  const uses = new Map<string, number>();
  for (const { words } of all) uses.set(camelName(words), (uses.get(camelName(words)) ?? 0) + 1);
  const named = all.map((one) => ({ one, id: idFor(one, uses.get(camelName(one.words)) === 1, ids) }));
  return { instances, slots: named.map(({ one, id }) => newSlot(one, id, ids)), ids };
}

function newInstance(group: Group, index: number): Placed['instance'] {
  return {
    index,
    group,
    isHeldBack: group.isHeldBack,
    members: new Map(),
    get instance(): Instance {
      return this;
    },
  };
}

/** The logical name, with the Kind where that alone says nothing (`this`), is reserved, or is shared. */
function idFor({ words, kind }: Declaration, isUnique: boolean, ids: NamePool): string {
  const telling = words.filter((word) => word !== 'this');
  const qualified = joinedName(telling, [kind.name]);
  const choices = isUnique && words.at(-1) !== 'this' ? [camelName(telling), qualified] : [qualified];
  if (!ids.isFree(qualified)) choices.push(joinedName([kind.service], [qualified]));
  return ids.take(...choices.map((choice) => choice.slice(0, MAX_ID_LENGTH)));
}

function newSlot({ kind, placed }: Declaration, id: string, ids: NamePool): Slot {
  const spellings = new Set(placed.map(({ loopKeys }) => JSON.stringify(loopKeys)));
  // A lone `count` index is a condition; any other key belongs to a loop.
  const isCollection =
    spellings.size > 1 ||
    new Set(placed.map(({ instance }) => instance)).size < placed.length ||
    placed.some(({ loopKeys }) => loopKeys.some((key) => key !== 0));
  const prefix = commonPrefix(placed, isCollection);

  const members: Member[] = [];
  const byInstance = new Map<Instance, Member[]>();
  const iterator = isCollection ? freeVariable(ids, camelName([kind.name]), 'entry') : undefined;
  const slot = { id, kind, members, byInstance, prefix, iterator };
  for (const { object, instance } of placed) {
    const key = prefix === undefined ? object.name : object.name.slice(instance.group.name.length + prefix.length);
    const member: Member = {
      index: members.length,
      instance,
      object,
      slot,
      key,
      get member(): Member {
        return this;
      },
    };
    members.push(member);
    instance.members.set(object.resource.id, member);
    const peers = addTo(byInstance, instance, member);
    if (peers.length > MAX_COLLECTION) {
      throw new NoGraphError(`kro repeats a resource at most ${MAX_COLLECTION} times, and ${id} has more`);
    }
  }
  return slot;
}

/** Every `forEach` may use the same variable, so the name is not kept. */
export function freeVariable(ids: NamePool, ...choices: string[]): string {
  const name = ids.take(...choices);
  ids.release(name);
  return name;
}

function commonPrefix(placed: readonly Placed[], isCollection: boolean): string | undefined {
  if (!placed.every(({ object, instance }) => object.name.startsWith(`${instance.group.name}-`))) return undefined;
  const rests = placed.map(({ object, instance }) => object.name.slice(instance.group.name.length));
  const [first = ''] = rests;
  if (!isCollection) return rests.every((rest) => rest === first) ? first : undefined;

  const named = `-${kubernetesName([placed[0]?.object.resource.name])}-`;
  const upToName = first.slice(0, first.indexOf(named) + named.length);
  return first.includes(named) && rests.every((rest) => rest.startsWith(upToName)) ? upToName : '-';
}
