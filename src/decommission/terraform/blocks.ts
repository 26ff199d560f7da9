import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import { addTo } from '../../model/collections.js';
import { type Estate, idOf, type Resource } from '../../model/estate.js';
import { formatSpan, type Span } from '../../model/span.js';

const STEP = /([^.[]+\.[^.[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*"|[^\]]*)\])?/g;

/** A `resource` or `module` block as one chain of calls reaches it. */
export interface Block {
  readonly deployment: string;
  /** Without keys, as a `removed` block needs it. */
  readonly address: string;
  /** `module`, or the resource's type. */
  readonly type: string;
  /** Undefined if only the state has it. */
  at: Span | undefined;
  /** The same code is also reached through other calls, or from other roots. */
  sharers: readonly Block[];
  readonly instances: Map<string, Instance>;
}

export interface Instance {
  readonly block: Block;
  readonly address: string;
  /** As the address spells it, without the brackets. */
  readonly key: string | undefined;
  /** Nothing in it stays in Terraform, not even a provider block, which Terraform needs to forget a resource. */
  isReleased: boolean;
}

/** For each Terraform resource, the module instances that lead to it, outermost first, and then its own instance. */
export function instancePaths(estate: Estate, released: ReadonlySet<Resource>): Map<Resource, Instance[]> {
  const ids = new Set(estate.deployments.filter(({ flavour }) => flavour === 'terraform').map(({ id }) => id));
  const calls = new Map(estate.units.map(({ deployment, address, at }) => [idOf(deployment, address), at]));
  const blocks = new Map<string, Block>();
  const withProviders = new Set(estate.deployments.flatMap((one) => holdersOfProviders(rootModuleOf(one))));

  function pathOf(resource: Resource): Instance[] {
    let outer: Instance | undefined;
    return Array.from(resource.address.matchAll(STEP), ({ 0: text, 1: name = '', 2: key, index }) => {
      const address = resource.address.slice(0, index + text.length);
      const blockAddress = outer ? `${outer.block.address}.${name}` : name;
      const id = idOf(resource.deployment, blockAddress);
      const block = blocks.get(id) ?? newBlock(resource.deployment, blockAddress, name);
      blocks.set(id, block);
      block.at ??=
        block.type === 'module' ? calls.get(idOf(resource.deployment, address)) : resource.attributes && resource.at;

      outer = block.instances.get(address) ?? { block, address, key, isReleased: true };
      block.instances.set(address, outer);
      outer.isReleased &&= released.has(resource) && !withProviders.has(idOf(resource.deployment, address));
      return outer;
    });
  }

  const paths = new Map(
    estate.resources.filter(({ deployment }) => ids.has(deployment)).map((one) => [one, pathOf(one)]),
  );
  linkSharers(blocks.values());
  return paths;
}

/** The ids of the module instances that have a provider block, or call one that has. */
function holdersOfProviders(module: ModuleInstance | undefined): string[] {
  if (!module) return [];
  const { calls, providers } = module.source.config;
  const inner = [...calls.keys()].flatMap((name) => module.children(name)?.instances ?? []).flatMap(holdersOfProviders);
  return providers.size + inner.length > 0 ? [module.id, ...inner] : [];
}

function newBlock(deployment: string, address: string, name: string): Block {
  return {
    deployment,
    address,
    type: name.slice(0, name.indexOf('.')),
    at: undefined,
    sharers: [],
    instances: new Map(),
  };
}

function linkSharers(blocks: Iterable<Block>): void {
  const bySite = new Map<string, Block[]>();
  for (const block of blocks) {
    if (!block.at) continue;
    // One line of a JSON file may hold many blocks.
    const site = `${formatSpan(block.at)} ${block.address.split('.').slice(-2).join('.')}`;
    block.sharers = addTo(bySite, site, block);
  }
}
