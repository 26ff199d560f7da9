import type { Accounts } from '../model/account.js';
import { UsageError } from '../model/diagnostic.js';

/** ACK reads no annotation of these. */
const SYSTEM_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease'];

/** Refuses what would bind a namespace to the wrong account, or to none. */
export function checkAccounts(accounts: Accounts, isBinding: boolean): void {
  const entries = Object.entries(accounts);
  for (const [account, { namespace, role }] of entries) {
    const refusal = (problem: string): UsageError => new UsageError(`ack-adopt.yaml: accounts.${account} ${problem}`);
    if (role === undefined) continue;
    if (role.split(':')[4] !== account) {
      throw refusal(`has a role of another account, in which ACK would act. Give it a role of ${account}.`);
    }
    if (!isBinding) continue;
    if (namespace === undefined) throw refusal('has a role but no namespace to bind to it. Give it one.');
    if (SYSTEM_NAMESPACES.includes(namespace))
      throw refusal(`cannot be bound to ${namespace}. Choose another namespace.`);
    const [rival] = entries.find(([other, its]) => other !== account && its.namespace === namespace) ?? [];
    if (rival) throw refusal(`shares the namespace ${namespace} with ${rival}. Give each its own.`);
  }
}
