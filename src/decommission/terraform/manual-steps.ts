import type { Resource } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { oneLine } from '../../text/one-line.js';
import type { Release } from '../release.js';
import type { Block, Instance } from './blocks.js';
import { movedBlock, removedBlock } from './hcl.js';

const HEADER = [
  '# The steps by hand, for what no patch covers. They list all that has an object: follow only those of promoted ones.',
  '# They release resources from Terraform 1.7 or OpenTofu 1.10, or later, without destroying them.',
  '# Make each EDIT, copy this file into the root module as released.tf, and hold the plan against adoption.json with',
  '# `ack-adopt check-plan`. Apply nothing that fails that check: a slip here destroys with no warning.',
].join('\n');

/** Writes the `removed` blocks of each root, with the edit to the code that each needs. */
export class TerraformSteps {
  readonly #whole = new Map<Block, boolean>();
  /** One edit and one plan cover every call of the code. */
  readonly #needsNoCopy = new Map<readonly Block[], boolean>();

  constructor(private readonly paths: ReadonlyMap<Resource, readonly Instance[]>) {}

  of({ released }: Release): string {
    // The outermost instance that goes whole stands for everything in it.
    const leaving = new Map<Block, Set<Instance>>();
    for (const resource of released) {
      const instance = this.paths.get(resource)?.find(({ isReleased }) => isReleased);
      if (instance) leaving.set(instance.block, (leaving.get(instance.block) ?? new Set()).add(instance));
    }

    let spares = 0;
    const spareFor = ({ type }: Block): string => `${type}.released_to_ack_${++spares}`;
    const steps = Array.from(leaving, ([block, instances]) => {
      const lines = this.#isWhole(block) ? wholeBlock(block) : someInstances(block, [...instances], spareFor);
      return [...this.#copyFirst(block), ...lines].join('\n');
    });
    return `${[HEADER, ...steps].join('\n\n')}\n`;
  }

  #isWhole(block: Block): boolean {
    const isWhole = this.#whole.get(block) ?? [...block.instances.values()].every(({ isReleased }) => isReleased);
    this.#whole.set(block, isWhole);
    return isWhole;
  }

  #copyFirst({ address, at, sharers }: Block): string[] {
    const how =
      address.split('.').length > 2
        ? 'Copy it, and any shared module above it, and point this call at the copy.'
        : 'Give this deployment a copy of that code, with the same backend and workspace.';
    if (/(^|\/)\.(terraform|terragrunt-cache)\//.test(at?.file ?? ''))
      return [`# EDIT: this is in a downloaded module. ${how}`];
    if (sharers.length < 2) return [];

    const [first] = sharers;
    const isEnough = (block: Block): boolean => block.deployment === first?.deployment && this.#isWhole(block);
    const needsNoCopy = this.#needsNoCopy.get(sharers) ?? sharers.every(isEnough);
    this.#needsNoCopy.set(sharers, needsNoCopy);
    return needsNoCopy ? [] : [`# EDIT: other calls use this module, and would lose their resources. ${how}`];
  }
}

function wholeBlock(block: Block): string[] {
  return [...edit(block, 'delete the block'), removedBlock(block.address)];
}

/** A `removed` block takes no key, so each instance first moves to an address that has none. */
function someInstances(block: Block, leaving: readonly Instance[], spareFor: (block: Block) => string): string[] {
  const handovers = leaving.flatMap(({ address }) => {
    const spare = spareFor(block);
    return [movedBlock(address, spare), removedBlock(spare)];
  });
  if (leaving.every(({ key }) => key === undefined)) {
    return [...edit(block, 'add a count that is 0 for the instances below and 1 for the others, to'), ...handovers];
  }
  if (leaving.every(({ key }) => !isIndex(key))) {
    return [...edit(block, 'leave the keys below out of the for_each of'), ...handovers];
  }

  const staying = [...block.instances.values()].filter(({ isReleased }) => !isReleased);
  const lowest = leaving.reduce((least, { key }) => Math.min(least, Number(key)), Number.POSITIVE_INFINITY);
  if (staying.every(({ key }) => Number(key) < lowest)) {
    return [...edit(block, 'lower the count to leave out the instances below, in'), ...handovers];
  }
  // A lower count would drop the last instances, whichever were released.
  const keys = [...new Set(staying.map(({ key }) => `"${key}"`))].join(', ');
  return [
    ...edit(block, `replace count with for_each = toset([${keys}]), and count.index with tonumber(each.key), in`),
    ...staying.map(({ address }) => movedBlock(address, address.replace(/\[(\d+)\]$/, '["$1"]'))),
    ...handovers,
  ];
}

function isIndex(key: string | undefined): boolean {
  return /^\d+$/.test(key ?? '');
}

function edit({ address, at }: Block, what: string): string[] {
  return at ? [oneLine(`# EDIT ${formatSpan(at)}: ${what} ${address}`)] : [];
}
