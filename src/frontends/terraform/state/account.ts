import { remembered } from '../../../model/collections.js';
import { locationIn } from '../../../model/environment.js';
import type { StateNode } from './tree.js';

/** The account of a state whose resources all agree on one. */
export const accountOf = remembered((tree: StateNode): string | undefined => {
  const accounts = new Set<string>();
  for (const { node } of tree.descendants()) {
    const { entry } = node;
    if (!entry || (!entry.isManaged && entry.type !== 'aws_caller_identity')) continue;
    const { account } = locationIn(entry.attributes.entries.get('arn'));
    if (account) accounts.add(account);
  }
  return accounts.size === 1 ? [...accounts][0] : undefined;
});
