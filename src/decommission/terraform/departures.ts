import type { ModuleConfig } from '../../frontends/terraform/config/module.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import type { Block } from '../../frontends/terraform/syntax/tree.js';
import { remembered } from '../../model/collections.js';
import type { InstanceKey } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { mapValue, NULL, type Value } from '../../model/value.js';
import type { Selection } from './selection.js';

/** A module as one chain of calls reaches it, in every deployment of a root. Its instances share one text. */
export interface Module {
  /** Without keys. Empty for the root. */
  readonly address: string;
  readonly config: ModuleConfig;
  readonly instances: readonly ModuleInstance[];
}

/** A block that leaves a module, or some keys of its `for_each` that do. */
export interface Departure {
  /** As a reference spells it: `aws_vpc.main`, `module.network`. */
  readonly name: string;
  /** Those of the resources that go with it. */
  readonly ids: readonly string[];
  /** The instances that leave, if others stay. */
  readonly some?: readonly Instance[];
  /** What the reference gives of all that leaves. */
  valueIn(module: ModuleInstance): Value;
}

interface Instance {
  readonly address: string;
  readonly key: InstanceKey | undefined;
  readonly value: Value;
  /** Those of its resources that leave. */
  readonly ids: readonly string[];
  /** Nothing in it has to stay. */
  readonly mayGo: boolean;
}

/** Decides, for one state of a selection, what leaves each module. */
export class Departures {
  /** `stateOnly` has the ids of the module instances around resources that stay, and that only a state has. */
  constructor(
    private readonly selection: Selection,
    private readonly stateOnly: ReadonlySet<string>,
  ) {}

  from(module: Module): Departure[] {
    const { resources, calls } = module.config;
    const ofResources = [...resources].flatMap(([name, block]) => {
      if (block.type !== 'resource') return [];
      const instances = module.instances.flatMap((one) => this.#resources(one, name));
      const departure = this.#departure(module, name, block, instances, (one) => one.resources(name)?.value);
      const ids = departure ? [] : instances.flatMap((one) => one.ids);
      if (ids.length > 0) this.selection.leaveOut(ids, whyPartial(module, block));
      return departure ?? [];
    });
    const ofCalls = [...calls].flatMap(([label, block]) => {
      const name = `module.${label}`;
      if (this.selection.keptCalls.has(addressIn(module, name))) return [];
      const instances = module.instances.flatMap((one) => this.#children(one, label));
      return this.#departure(module, name, block, instances, (one) => one.children(label)?.value) ?? [];
    });
    return [...ofResources, ...ofCalls];
  }

  /** Those of the resources that leave, at any depth. */
  idsIn(module: ModuleInstance): readonly string[] {
    return this.#instanceOf(module).ids;
  }

  #departure(
    module: Module,
    name: string,
    block: Block,
    instances: readonly Instance[],
    valueIn: (module: ModuleInstance) => Value | undefined,
  ): Departure | undefined {
    const some = instances.filter(({ ids, mayGo }) => mayGo && ids.length > 0);
    if (some.length === 0) return undefined;
    const ids = some.flatMap((one) => one.ids);
    if (instances.every(({ mayGo }) => mayGo)) return { name, ids, valueIn: (one) => valueIn(one) ?? NULL };
    // Dropping an index would renumber the rest, and one list of keys cannot serve several instances of the module.
    if (!block.body.attributes.has('for_each') || module.instances.length > 1) return undefined;
    return { name, ids, some, valueIn: () => mapValue(some.map(({ key, value }) => [String(key), value])) };
  }

  #resources(module: ModuleInstance, name: string): Instance[] {
    return (module.resources(name)?.instances ?? []).map(({ id, value, repetition: { address, key } }) => {
      const mayGo = this.selection.leaving.has(id);
      return { address, key, value, ids: mayGo ? [id] : [], mayGo };
    });
  }

  #children(module: ModuleInstance, label: string): Instance[] {
    const { instances = [], value = NULL } = module.children(label) ?? {};
    // Its code is missing, so nobody knows what it holds.
    if (instances.length === 0 && value.is === 'unknown') {
      return [{ address: '', key: undefined, value, ids: [], mayGo: false }];
    }
    return instances.map(this.#instanceOf);
  }

  readonly #instanceOf = remembered((module: ModuleInstance): Instance => {
    const { resources, calls, providers } = module.source.config;
    const inside = [
      ...[...resources].flatMap(([name, { type }]) => (type === 'resource' ? this.#resources(module, name) : [])),
      ...[...calls.keys()].flatMap((label) => this.#children(module, label)),
    ];
    // Terraform needs a resource's provider block even to forget it.
    const mayGo = providers.size === 0 && !this.stateOnly.has(module.id) && inside.every((one) => one.mayGo);
    const { key, value, site } = module;
    return { address: site.address, key, value, ids: inside.flatMap(({ ids }) => ids), mayGo };
  });
}

function whyPartial({ instances }: Module, { at }: Block): string {
  const ids = [...new Set(instances.map(({ site }) => site.run.deployment.id))];
  if (ids.length === 1) return `Other instances of its block at ${formatSpan(at)} stay. Promote them too.`;
  return (
    `Its block at ${formatSpan(at)} serves ${ids.join(', ')}, and some of its instances stay. Promote it in all of ` +
    'them. To release one alone, first give it a copy of the root, with the same backend and workspace.'
  );
}

export function addressIn({ address }: Module, name: string): string {
  return address === '' ? name : `${address}.${name}`;
}
