import type { Discovery } from '../../../model/aws-call.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { type Json, textAt } from '../../../model/json.js';
import { stackCalled } from './deployed-stack.js';
import { answersTo, type Listing, listingsIn, rowsAt, stackNamedIn } from './replies.js';

/** Warns of what `DeployedStacks` cannot use, once for the run, whether templates or selections read the replies. */
export function unreadReplies(discovery: Discovery): Diagnostic[] {
  const listings = listingsIn(discovery);
  const descriptions = answersTo(discovery, 'describe-stacks');
  return [
    ...descriptions
      .filter(({ body }) => !rowsAt(body, 'Stacks').every(stackNamedIn))
      .map(({ file }) => unnamed(file, 'describes a stack without naming it, so that entry', 'describe-stacks')),
    ...listings
      .filter(({ name }) => !name)
      .map(({ file }) => unnamed(file, 'names no stack, so it', 'describe-stack-resources')),
    ...listings.flatMap(unreadRows),
  ];
}

function unnamed(file: string | undefined, problem: string, operation: string): Diagnostic {
  return {
    severity: 'warning',
    code: 'unnamed-stack',
    message: `${file ?? `A saved reply of ${operation}`} ${problem} was not read.`,
    remedy: `Run discover.sh, or save \`aws cloudformation ${operation} --stack-name NAME\` again, unedited and without --query.`,
    at: file === undefined ? undefined : { file, line: 1 },
  };
}

function unreadRows({ name, region, rows }: Listing): Diagnostic[] {
  if (!name) return [];
  const stack = stackCalled(name, region).name;
  return rows.flatMap((row, index) => {
    const isRead = lackingIn(row).length === 0 || textAt(row, 'ResourceStatus') === 'DELETE_COMPLETE';
    return isRead ? [] : unreadRow(stack, index, row);
  });
}

function lackingIn(row: Json): string[] {
  return ['LogicalResourceId', 'ResourceType'].filter((key) => !textAt(row, key));
}

function unreadRow(name: string, index: number, row: Json): Diagnostic {
  const lacking = lackingIn(row).join(' or ');
  const known = ['LogicalResourceId', 'ResourceType', 'PhysicalResourceId'].flatMap((key) => textAt(row, key) || []);
  const label = known.length > 0 ? ` (${known.join(' ')})` : '';
  return {
    severity: 'warning',
    code: 'unread-stack-row',
    message: `Row ${index + 1}${label} in the saved listing of the stack ${name} has no ${lacking}, so it was not read.`,
    remedy: 'Run discover.sh, or save `aws cloudformation list-stack-resources` again, unedited and without --query.',
  };
}
