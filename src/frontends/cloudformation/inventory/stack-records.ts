import type { Resource, StackEntry } from '../../../model/estate.js';
import { LOGICAL_ID_TAG, STACK_NAME_TAG } from '../../../model/owner-tags.js';
import { shellWord } from '../../../text/shell.js';

/** How CloudFormation's own records lead to a resource: the tags that it stamps, and the stack's resource list. */
export function stackRecordsOf(
  entry: StackEntry,
  rootStack: string | undefined,
): Pick<Resource, 'isStampedBy' | 'lookUpCommand'> {
  return {
    isStampedBy: (tags) => isStampedBy(entry, tags),
    lookUpCommand: (region) => stackResourceCommand(entry, rootStack, region),
  };
}

function isStampedBy({ logicalId, stack }: StackEntry, tags: ReadonlyMap<string, string>): boolean | undefined {
  if (tags.get(LOGICAL_ID_TAG) !== logicalId) return false;
  const owner = tags.get(STACK_NAME_TAG);
  return stack === undefined ? undefined : stack === owner || stack.includes(`/${owner}/`);
}

/** A nested stack's name is generated too, so its command asks for that first. */
function stackResourceCommand(entry: StackEntry, rootStack: string | undefined, region: string | undefined): string {
  const describe = (stack: string, logicalId: string): string =>
    [
      `aws cloudformation describe-stack-resource --stack-name ${stack}`,
      `--logical-resource-id ${shellWord(logicalId)}`,
      '--query StackResourceDetail.PhysicalResourceId --output text',
      ...(region === undefined ? [] : [`--region ${shellWord(region)}`]),
    ].join(' ');

  if (entry.stack !== undefined) return describe(shellWord(entry.stack), entry.logicalId);
  const outermost = rootStack === undefined ? '"$STACK_NAME"' : shellWord(rootStack);
  const stack = entry.nesting.reduce((parent, logicalId) => `"$(${describe(parent, logicalId)})"`, outermost);
  return describe(stack, entry.logicalId);
}
