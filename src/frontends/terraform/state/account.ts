import { locationIn } from '../../../model/environment.js';
import type { StateNode } from './tree.js';

const accountsOfStates = new WeakMap<StateNode, string | undefined>();

/** The account of a state whose resources all agree on one. */
export function accountOf(tree: StateNode): string | undefined {
  if (accountsOfStates.has(tree)) return accountsOfStates.get(tree);
  const accounts = new Set<string>();
  for (const { node } of tree.descendants()) {
    const { entry } = node;
    if (!entry || (!entry.isManaged && entry.type !== 'aws_caller_identity')) continue;
    const { account } = locationIn(entry.attributes.entries.get('arn'));
    if (account) accounts.add(account);
  }
  const only = accounts.size === 1 ? [...accounts][0] : undefined;
  accountsOfStates.set(tree, only);
  return only;
}
