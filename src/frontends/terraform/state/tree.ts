import type { InstanceKey } from '../../../model/estate.js';
import type { MapValue } from '../../../model/value.js';
import { type AddressStep, addressOf, stepsOf } from '../address.js';
import { argumentOf, type Block } from '../syntax/tree.js';

export interface StateEntry {
  readonly isManaged: boolean;
  readonly type: string;
  readonly attributes: MapValue;
}

type Instances = Map<InstanceKey | undefined, StateNode>;

/** A module instance, with its calls and resources below it, or a resource instance, with its entry. */
export class StateNode {
  entry: StateEntry | undefined;
  /** The source declares this resource instance. */
  claimed = false;
  #children: Map<string, Instances> | undefined;

  instancesOf(name: string): ReadonlyMap<InstanceKey | undefined, StateNode> | undefined {
    return this.#children?.get(name);
  }

  names(): Iterable<string> {
    return this.#children?.keys() ?? [];
  }

  /** Terraform moves an instance by itself when `count` is added or removed. */
  instance({ name, key }: AddressStep): StateNode | undefined {
    const instances = this.instancesOf(name);
    if (key === undefined) return instances?.get(undefined) ?? instances?.get(0);
    return instances?.get(key) ?? (key === 0 ? instances?.get(undefined) : undefined);
  }

  /** The node at the end of the path, made if it is missing. */
  reach(path: readonly AddressStep[]): StateNode {
    let node: StateNode = this;
    for (const { name, key } of path) {
      const instances = node.#slot(name);
      node = instances.get(key) ?? new StateNode();
      instances.set(key, node);
    }
    return node;
  }

  /** Applies a module's `moved` blocks, which may form chains in any order. */
  applyMoves(blocks: readonly Block[]): void {
    const moves = blocks.map(({ body }) => [stepsOf(argumentOf(body, 'from')), stepsOf(argumentOf(body, 'to'))]);
    for (let round = 0; round < moves.length; round++) {
      const applied = moves.filter(([from, to]) => from && to && this.#move(from, to));
      if (applied.length === 0) return;
    }
  }

  *descendants(address = ''): Generator<{ node: StateNode; step: AddressStep; parent: string }> {
    for (const [name, instances] of this.#children ?? []) {
      for (const [key, node] of instances) {
        yield { node, step: { name, key }, parent: address };
        if (node.#children) yield* node.descendants(addressOf(address, { name, key }));
      }
    }
  }

  #slot(name: string): Instances {
    this.#children ??= new Map();
    const instances = this.#children.get(name) ?? new Map();
    this.#children.set(name, instances);
    return instances;
  }

  #move(from: readonly AddressStep[], to: readonly AddressStep[]): boolean {
    const [source, target] = [from.at(-1), to.at(-1)];
    let holder: StateNode | undefined = this;
    for (const { name, key } of from.slice(0, -1)) holder = holder?.instancesOf(name)?.get(key);
    if (!source || !target || !holder?.instancesOf(source.name)?.size) return false;

    const sources = holder.#slot(source.name);
    const movesAll = source.key === undefined && target.key === undefined;
    let moved = false;
    for (const key of movesAll ? [...sources.keys()] : [source.key]) {
      const node = sources.get(key);
      if (!node) continue;
      // Taken out first, since a module may move into a module of its own.
      sources.delete(key);
      const targets = this.reach(to.slice(0, -1)).#slot(target.name);
      const targetKey = movesAll ? key : target.key;
      const isFree = !targets.has(targetKey);
      if (isFree) targets.set(targetKey, node);
      else sources.set(key, node);
      moved ||= isFree;
    }
    return moved;
  }
}
