import { addTo } from '../../model/collections.js';
import { type Estate, idOf, type Resource } from '../../model/estate.js';
import { formatSpan, type Span } from '../../model/span.js';

const STEP = /([^.[]+\.[^.[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*"|[^\]]*)\])?/g;

/** A `resource` or `module` block as one chain of calls reaches it. */
export interface Block {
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
  /** Nothing in it stays in Terraform. */
  isReleased: boolean;
}

/** For each Terraform resource, the module instances that lead to it, outermost first, and then its own instance. */
export function instancePaths(estate: Estate, released: ReadonlySet<Resource>): Map<Resource, Instance[]> {
  const ids = new Set(estate.deployments.filter(({ flavour }) => flavour === 'terraform').map(({ id }) => id));
  const calls = new Map(estate.units.map(({ deployment, address, at }) => [idOf(deployment, address), at]));
  const blocks = new Map<string, Block>();

  function pathOf(resource: Resource): Instance[] {
    let outer: Instance | undefined;
    return Array.from(resource.address.matchAll(STEP), ({ 0: text, 1: name = '', 2: key, index }) => {
      const address = resource.address.slice(0, index + text.length);
      const blockAddress = outer ? `${outer.block.address}.${name}` : name;
      const id = idOf(resource.deployment, blockAddress);
      const block = blocks.get(id) ?? newBlock(blockAddress, name);
      blocks.set(id, block);
      block.at ??=
        block.type === 'module' ? calls.get(idOf(resource.deployment, address)) : resource.attributes && resource.at;

      outer = block.instances.get(address) ?? { block, address, key, isReleased: true };
      block.instances.set(address, outer);
      outer.isReleased &&= released.has(resource);
      return outer;
    });
  }

  const paths = new Map(
    estate.resources.filter(({ deployment }) => ids.has(deployment)).map((one) => [one, pathOf(one)]),
  );
  linkSharers(blocks.values());
  return paths;
}

function newBlock(address: string, name: string): Block {
  return { address, type: name.slice(0, name.indexOf('.')), at: undefined, sharers: [], instances: new Map() };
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
