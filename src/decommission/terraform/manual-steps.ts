import { isConfigurationFile, isDownloaded } from '../../frontends/terraform/config/loader.js';
import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import type { Resource } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { oneLine } from '../../text/one-line.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Release } from '../release.js';
import type { Block, Instance } from './blocks.js';
import { movedBlock, removedBlock } from './hcl.js';

function header(folder: string): string {
  return [
    '# The steps by hand, for what no patch covers. They list all that has an object: follow only those of promoted ones.',
    '# They release resources from Terraform 1.7 or OpenTofu 1.10, or later, without destroying them.',
    `# Make each EDIT, add these blocks to released.tf in ${folder}, and hold the plan against adoption.json with`,
    '# `ack-adopt check-plan`. Apply nothing that fails that check: a slip here destroys with no warning.',
  ].join('\n');
}

/** Writes the `removed` blocks of each root, with the edit to the code that each needs. */
export class TerraformSteps {
  readonly #whole = new Map<Block, boolean>();
  /** One edit and one plan cover every call of the code. */
  readonly #needsNoCopy = new Map<readonly Block[], boolean>();

  constructor(
    private readonly paths: ReadonlyMap<Resource, readonly Instance[]>,
    private readonly workspace: Workspace,
  ) {}

  of({ root: deployment, released }: Release): string {
    const { root } = deployment;
    const isUnit = rootModuleOf(deployment)?.site.run.unit !== undefined;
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
      const why = this.#whyCopy(block, root);
      const how = isUnit ? copyForUnit(block, root) : copyForRoot(block);
      return [...(why ? [oneLine(`# EDIT: ${why}. ${how}`)] : []), ...lines].join('\n');
    });
    return `${[header(isUnit ? "the unit's folder" : 'the root module'), ...steps].join('\n\n')}\n`;
  }

  #isWhole(block: Block): boolean {
    const isWhole = this.#whole.get(block) ?? [...block.instances.values()].every(({ isReleased }) => isReleased);
    this.#whole.set(block, isWhole);
    return isWhole;
  }

  /** Why the block may not be edited where it is. */
  #whyCopy({ at, sharers }: Block, root: string): string | undefined {
    if (!at) return undefined;
    if (isDownloaded(at.file)) return 'this is in a downloaded module';
    const [first] = sharers;
    const isEnough = (block: Block): boolean => block.deployment === first?.deployment && this.#isWhole(block);
    const needsNoCopy = this.#needsNoCopy.get(sharers) ?? (sharers.length < 2 || sharers.every(isEnough));
    this.#needsNoCopy.set(sharers, needsNoCopy);
    if (!needsNoCopy) return 'other calls use this module, and would lose their resources';
    // A caller may lie outside the scan, or have errors.
    return this.workspace.isInside(at.file, root)
      ? undefined
      : 'others may use this module, and would lose their resources';
  }
}

function copyForRoot(block: Block): string {
  return isInCall(block)
    ? 'Copy it, and any shared module above it, and point this call at the copy.'
    : 'Give this deployment a copy of that code, with the same backend and workspace.';
}

function copyForUnit(block: Block, unit: string): string {
  const file = block.at?.file ?? '';
  return isInCall(block) || !isConfigurationFile(file)
    ? 'Copy it, and any shared code that leads to it, and have only this unit use the copy.'
    : `Copy ${file} into ${unit}, and edit only that copy. Terragrunt lays it over the module's.`;
}

function isInCall({ address }: Block): boolean {
  return address.split('.').length > 2;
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
