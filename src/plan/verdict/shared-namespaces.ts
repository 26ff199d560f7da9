import type { Grouping } from '../arrange/grouping.js';
import type { Earlier } from '../earlier.js';
import type { Subject } from '../identify/subject.js';
import type { Survey } from '../identify/survey.js';
import type { Finding } from '../plan.js';
import { unsettled } from './case.js';
import type { Selection } from './selection.js';

/**
 * A namespace is bound to one account, where ACK would create a double of the other account's resource. So objects of two
 * accounts are never writable in one. An account whose objects have been writable there keeps it.
 */
export function namespaceFindings(
  { selected }: Selection,
  { book, recall }: Survey,
  { namespaces }: Grouping,
  earlier: Earlier,
): (subject: Subject) => Finding[] {
  const present = new Map<string | undefined, Set<string>>();
  const writing = new Map<string | undefined, Set<string>>();
  function note(accounts: typeof present, namespace: string | undefined, account: string | undefined): void {
    if (account !== undefined) accounts.set(namespace, (accounts.get(namespace) ?? new Set()).add(account));
  }

  const planned = new Map(selected.map(({ subject: { resource } }) => [recall.earlier.get(resource.id), resource.id]));
  for (const { subject } of selected) note(present, namespaces.get(subject.resource.id), book.text(subject, 'account'));
  for (const object of earlier.objects) {
    const id = planned.get(object);
    const stays = id === undefined || namespaces.get(id) === object.namespace || object.isReleased;
    if (stays && object.isPermanent) note(writing, object.namespace, object.account);
    if (id === undefined && !object.isReplaceable) note(present, object.namespace, object.account);
  }

  return (subject) => {
    const namespace = namespaces.get(subject.resource.id);
    const account = book.text(subject, 'account');
    const [holder] = [...(subject.choices.accountNamespaces ?? [])].find(([, its]) => its === namespace) ?? [];
    if (holder !== undefined && subject.choices.accountNamespaces?.get(account ?? '') !== namespace) {
      const message = `The namespace ${namespace} is for the account ${holder}, and it is not known to be there. In the wrong account ACK would create it.`;
      return [
        held(
          message,
          `the namespace ${namespace} is for the account ${holder}`,
          'Give its deployment an `account`, and that account a namespace, in ack-adopt.yaml.',
        ),
      ];
    }
    const owners = writing.get(namespace) ?? present.get(namespace) ?? [];
    const [other] = [...owners].filter((one) => one !== account).sort();
    if (account === undefined || other === undefined) return [];
    const place = namespace === undefined ? "kubectl's namespace" : `the namespace ${namespace}`;
    const message = `It is in the account ${account}, but shares ${place} with objects of ${other}. In the wrong account ACK would create it.`;
    return [
      held(
        message,
        `${place} has objects of several accounts`,
        'Give each account a namespace of its own, under `accounts:` in ack-adopt.yaml.',
      ),
    ];
  };
}

function held(message: string, cause: string, remedy: string): Finding {
  return unsettled('observe', message, {
    cause: 'environment',
    message: cause,
    remedy,
    blocker: { kind: 'namespace', cause, remedy },
  });
}
