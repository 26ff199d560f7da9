import type { Kind } from '../../mapping/kind.js';
import { addTo, groupBy } from '../../model/collections.js';
import type { Unit } from '../../model/estate.js';
import { compareText } from '../../model/json.js';
import { unitsAround } from '../../model/scope.js';
import type { Loop } from '../../model/value.js';
import { kubernetesName, shortWords } from '../../plan/arrange/names.js';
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
  /** In a collection: the key of its loop, or failing that the end of its name. */
  readonly key: string;
  /** The loops and switches of its block and of the modules around that, where the front end tells them. */
  readonly loops: readonly Loop[];
  /** The loop that its key is of, if there is just one. */
  readonly loop: Loop | undefined;
}

/** One resource of the graph: a declaration of the module, with the objects that it gave in all the instances. */
export interface Slot {
  readonly id: string;
  readonly kind: Kind;
  readonly members: readonly Member[];
  readonly byInstance: ReadonlyMap<Instance, readonly Member[]>;
  /** What follows the instance's name in a member's, up to its key. A member may have a name of its own. */
  readonly prefix: string;
  /** Set for a collection: the variable of its `forEach`, which is each member's key. */
  readonly iterator: string | undefined;
  /** The keys are `for_each`'s, which may be any text. */
  readonly hasFreeKeys: boolean;
}

export interface Layout {
  readonly instances: readonly Instance[];
  readonly slots: readonly Slot[];
  /** Names that are free for the variable of a `forEach`. */
  readonly ids: NamePool;
}

type Level = Pick<Unit, 'name' | 'key' | 'loop'>;

interface Placed {
  readonly object: AckObject;
  readonly instance: Instance & { readonly members: Map<string, Member> };
  /** The modules around it inside the instance, and then itself. */
  readonly levels: readonly Level[];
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
      declaration.placed.push({ object, instance, levels: [...inner, resource] });
    }
    return instance;
  });

  if (declarations.size > MAX_SLOTS) throw new NoGraphError(`it declares more than ${MAX_SLOTS} objects`);

  const ids = NamePool.ofIds();
  const all = [...declarations.values()];
  const uses = new Map<string, number>();
  for (const { words } of all) uses.set(camelName(words), (uses.get(camelName(words)) ?? 0) + 1);
  const named = all.map((one) => ({ one, id: idFor(one, uses.get(camelName(one.words)) === 1, ids) }));
  const nameOf = namesForNewInstances(all.flatMap(({ placed }) => placed));
  return { instances, slots: named.map(({ one, id }) => newSlot(one, id, ids, nameOf)), ids };
}

/**
 * What follows the instance's name in a member's. It is what a first run would give, so that names from the record do not
 * shape a template. Where two members would have one name, the planner has told them apart.
 */
function namesForNewInstances(all: readonly Placed[]): (one: Placed) => string | undefined {
  const short = (one: Placed): string => kubernetesName(['x', ...shortWords(one.levels)]).slice(1);
  const place = (one: Placed): string => `${one.instance.index} ${one.object.kind.id} ${short(one)}`;
  const rivals = groupBy(all, place);
  return (one) => {
    const [{ name }, { group }] = [one.object, one.instance];
    if (rivals.get(place(one))?.length === 1) return short(one);
    return name.startsWith(group.name) ? name.slice(group.name.length) : undefined;
  };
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

function newSlot(
  { kind, placed }: Declaration,
  id: string,
  ids: NamePool,
  nameOf: (one: Placed) => string | undefined,
): Slot {
  const repeating = ({ levels }: Placed): Level[] =>
    levels.filter(({ key, loop }) => key !== undefined && !loop?.isSwitch);
  const isCollection =
    new Set(placed.map(({ instance }) => instance)).size < placed.length ||
    // Where the loop is not known, a lone index is taken for a condition.
    placed.flatMap(repeating).some(({ key, loop }) => key !== 0 || loop?.over.from !== undefined);
  const keyOf = (one: Placed): string =>
    repeating(one)
      .map(({ key }) => key)
      .join('-');
  const hasKeys = new Set(placed.map((one) => `${one.instance.index} ${keyOf(one)}`)).size === placed.length;
  const keyed = placed.map((one) => {
    const rest = one.object.name.replace(`${one.instance.group.name}-`, '');
    return { ...one, key: isCollection ? (hasKeys && keyOf(one)) || rest : '' };
  });

  const members: Member[] = [];
  const byInstance = new Map<Instance, Member[]>();
  const iterator = isCollection ? freeVariable(ids, 'key', 'entry') : undefined;
  const hasFreeKeys = placed.flatMap(repeating).some(({ key }) => typeof key === 'string');
  const prefix =
    commonPrefix(keyed.map((one) => [nameOf(one), one.key])) ?? `-${kubernetesName([id])}${isCollection ? '-' : ''}`;
  const slot = { id, kind, members, byInstance, prefix, iterator, hasFreeKeys };
  // In the order in which a template lists the keys.
  const isCounted = keyed.every(({ key }) => /^\d+$/.test(key)) && !hasFreeKeys;
  keyed.sort(
    (a, b) => a.instance.index - b.instance.index || (isCounted ? +a.key - +b.key : compareText(a.key, b.key)),
  );
  for (const one of keyed) {
    const { object, instance, key, levels } = one;
    const [level, another] = repeating(one);
    const member: Member = {
      index: members.length,
      instance,
      object,
      slot,
      key,
      loops: levels.flatMap(({ loop }) => loop ?? []),
      loop: isCollection && !another ? level?.loop : undefined,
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

/** What most of the names have between the instance's name and the key. */
function commonPrefix(names: readonly (readonly [name: string | undefined, key: string])[]): string | undefined {
  const prefixes = names.flatMap(([name, key]) => {
    const ending = key && kubernetesName([key]);
    return name?.endsWith(ending) ? [name.slice(0, name.length - ending.length)] : [];
  });
  const counted = [...groupBy(prefixes, (prefix) => prefix)];
  return counted.sort(([a, some], [b, more]) => more.length - some.length || b.length - a.length)[0]?.[0];
}
