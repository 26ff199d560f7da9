import type { Discovery } from '../../../model/aws-call.js';
import { addTo } from '../../../model/collections.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { agree } from '../../../model/environment.js';
import { type Json, memberAt, textAt } from '../../../model/json.js';
import { NESTED_STACK } from '../source/declaration.js';
import { addDescription, type DeployedStack, isOpenTo, stackCalled } from './deployed-stack.js';
import { objectsAt } from './replies.js';

/** `describe-stack-resources` stops here without saying so. */
const MOST_DESCRIBED_RESOURCES = 100;

interface DeployedExport extends Pick<DeployedStack, 'account' | 'readIn'> {
  readonly value: string;
  readonly stackName: string | undefined;
  readonly region: string | undefined;
}

interface Answer {
  readonly readIn: string | undefined;
  readonly region: string | undefined;
  readonly stack: string | undefined;
  readonly body: Json;
}

/** The stacks and exports in the saved replies of `aws cloudformation`. */
export class DeployedStacks {
  /** One for each row of a listing that could not be read. */
  readonly warnings: Diagnostic[] = [];
  readonly #byName = new Map<string, DeployedStack[]>();
  readonly #exports = new Map<string, DeployedExport[]>();

  constructor(private readonly discovery: Discovery) {
    for (const { region, readIn, body } of this.#answers('describe-stacks')) {
      for (const description of objectsAt(body, 'Stacks')) this.describe(description, region, readIn);
    }
    for (const { region, readIn, stack, body } of this.#answers('describe-stack-resources')) {
      const rows = rowsAt(body, 'StackResources');
      const name = textAt(rows[0], 'StackId') ?? textAt(rows[0], 'StackName') ?? stack;
      if (name) this.#addResources(this.#stack(name, region, readIn), rows, rows.length < MOST_DESCRIBED_RESOURCES);
    }
    for (const { region, readIn, stack, body } of this.#answers('list-stack-resources')) {
      const rows = rowsAt(body, 'StackResourceSummaries');
      if (stack) this.#addResources(this.#stack(stack, region, readIn), rows, !memberAt(body, 'NextToken'));
    }
    for (const { region, readIn, body } of this.#answers('list-exports')) {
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
    const name = textAt(description, 'StackId') ?? textAt(description, 'StackName');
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

  #answers(operation: string): Answer[] {
    const results = [[undefined, this.discovery] as const, ...(this.discovery.others ?? [])];
    return results.flatMap(([readIn, discovery]) =>
      discovery.callsOf('cloudformation', operation).flatMap(({ region, args, reply }) => {
        if (reply.is !== 'answer') return [];
        const stack = args.includes('--stack-name') ? args[args.indexOf('--stack-name') + 1] : undefined;
        return [{ region: region ?? discovery.defaultRegion, readIn, stack, body: reply.body }];
      }),
    );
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

  #addResources(stack: DeployedStack, rows: readonly Json[], isWhole: boolean): void {
    stack.resources ??= new Map();
    stack.isListedWhole ||= isWhole;
    for (const [index, row] of rows.entries()) {
      const logicalId = textAt(row, 'LogicalResourceId');
      const type = textAt(row, 'ResourceType');
      const status = textAt(row, 'ResourceStatus');
      if (status === 'DELETE_COMPLETE') continue;
      if (!logicalId || !type) {
        stack.hasUnreadRows = true;
        this.warnings.push(unreadRow(stack, index, row));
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

function rowsAt(body: Json, key: string): Json[] {
  const rows = memberAt(body, key) ?? [];
  return Array.isArray(rows) ? rows : [rows];
}

function unreadRow({ name }: DeployedStack, index: number, row: Json): Diagnostic {
  const lacking = ['LogicalResourceId', 'ResourceType'].filter((key) => !textAt(row, key)).join(' or ');
  const known = ['LogicalResourceId', 'ResourceType', 'PhysicalResourceId'].flatMap((key) => textAt(row, key) || []);
  const label = known.length > 0 ? ` (${known.join(' ')})` : '';
  return {
    severity: 'warning',
    code: 'unread-stack-row',
    message: `Row ${index + 1}${label} in the saved listing of the stack ${name} has no ${lacking}, so it was not read.`,
    remedy: 'Run discover.sh, or save `aws cloudformation list-stack-resources` again, unedited and without --query.',
  };
}
