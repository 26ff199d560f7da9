import type { Discovery } from '../../../model/aws-call.js';
import { addTo } from '../../../model/collections.js';
import { agree } from '../../../model/environment.js';
import { type Json, textAt } from '../../../model/json.js';
import { NESTED_STACK } from '../source/declaration.js';
import { addDescription, type DeployedStack, isOpenTo, stackCalled } from './deployed-stack.js';
import { answersTo, type Listing, listingsIn, objectsAt, stackNamedIn } from './replies.js';

interface DeployedExport extends Pick<DeployedStack, 'account' | 'readIn'> {
  readonly value: string;
  readonly stackName: string | undefined;
  readonly region: string | undefined;
}

/** The stacks and exports in the saved replies of `aws cloudformation`. */
export class DeployedStacks {
  readonly #byName = new Map<string, DeployedStack[]>();
  readonly #exports = new Map<string, DeployedExport[]>();

  constructor(discovery: Discovery) {
    for (const { region, readIn, body } of answersTo(discovery, 'describe-stacks')) {
      for (const description of objectsAt(body, 'Stacks')) this.describe(description, region, readIn);
    }
    for (const listing of listingsIn(discovery)) {
      const { name, region, readIn } = listing;
      if (name) this.#addResources(this.#stack(name, region, readIn), listing);
    }
    for (const { region, readIn, body } of answersTo(discovery, 'list-exports')) {
      for (const row of objectsAt(body, 'Exports')) {
        const exporter = textAt(row, 'ExportingStackId');
        this.#addExport(
          textAt(row, 'Name'),
          textAt(row, 'Value'),
          exporter ? stackCalled(exporter, region, readIn) : { region, readIn },
        );
      }
    }
  }

  /** Takes in one entry of `describe-stacks`. An earlier description of the same stack stands. */
  describe(description: Json, region: string | undefined, readIn?: string): DeployedStack | undefined {
    const name = stackNamedIn(description);
    if (!name || textAt(description, 'StackStatus') === 'DELETE_COMPLETE') return undefined;
    const stack = this.#stack(name, region, readIn);
    if (stack.tags) return stack;
    addDescription(stack, description);
    for (const output of objectsAt(description, 'Outputs')) {
      this.#addExport(textAt(output, 'ExportName'), stack.outputs.get(textAt(output, 'OutputKey') ?? ''), stack);
    }
    return stack;
  }

  all(): DeployedStack[] {
    return [...this.#byName.values()].flat();
  }

  nested(physicalId: string): DeployedStack {
    return this.#stack(physicalId, undefined);
  }

  /** With no region given, the export must have one value in all the saved regions. */
  exported(name: string, region: string | undefined, account: string | undefined): DeployedExport | undefined {
    const [first, ...others] = (this.#exports.get(name) ?? []).filter(
      (found) => agree(found.region, region) && isOpenTo(found, account),
    );
    return others.every(({ value }) => value === first?.value) ? first : undefined;
  }

  #stack(nameOrId: string, region: string | undefined, readIn?: string): DeployedStack {
    const called = stackCalled(nameOrId, region, readIn);
    const namesakes = this.#byName.get(called.name) ?? [];
    const earlier = namesakes.find(
      (stack) =>
        agree(stack.region, called.region) && agree(stack.id, called.id) && agree(stack.account, called.account),
    );
    if (!earlier) {
      this.#byName.set(called.name, [...namesakes, called]);
      return called;
    }
    earlier.id ??= called.id;
    earlier.region ??= called.region;
    earlier.account ??= called.account;
    return earlier;
  }

  #addResources(stack: DeployedStack, { rows, isWhole }: Listing): void {
    stack.resources ??= new Map();
    stack.isListedWhole ||= isWhole;
    for (const row of rows) {
      const logicalId = textAt(row, 'LogicalResourceId');
      const type = textAt(row, 'ResourceType');
      const status = textAt(row, 'ResourceStatus');
      if (status === 'DELETE_COMPLETE') continue;
      if (!logicalId || !type) {
        stack.hasUnreadRows = true;
        continue;
      }
      // A resource that failed to be created is listed under the name that it would have had.
      const physicalId = status === 'CREATE_FAILED' ? undefined : textAt(row, 'PhysicalResourceId') || undefined;
      stack.resources.set(logicalId, { type, physicalId });
      if (type === NESTED_STACK && physicalId) this.#stack(physicalId, stack.region, stack.readIn).isNested = true;
    }
  }

  #addExport(name: string | undefined, value: string | undefined, exporter: Partial<DeployedStack>): void {
    if (name === undefined || value === undefined) return;
    const { name: stackName, region, account, readIn } = exporter;
    addTo(this.#exports, name, { value, stackName, region, account, readIn });
  }
}
