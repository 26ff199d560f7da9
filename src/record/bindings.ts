import type { Accounts, BindingWay } from '../model/account.js';
import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { compareText } from '../model/json.js';
import { type AdoptionRecord, isPermanent, objectsOf, type RecordedBinding, type RecordedObject } from './record.js';

export interface BindingChoices {
  readonly accounts: Accounts;
  readonly accountBinding: BindingWay | 'none' | undefined;
}

export interface PlacedNamespace {
  readonly name: string;
  /** Undefined if its objects do not say, or disagree. */
  readonly account: string | undefined;
  /** Undefined if it is left to the controllers' own account. */
  readonly binding: RecordedBinding | undefined;
}

/** What a run does not mention stays, since a live object would otherwise fall to the controllers' own account. */
export function bindingsAfter(
  earlier: readonly RecordedBinding[],
  { accounts, accountBinding }: BindingChoices,
  objects: readonly RecordedObject[],
): RecordedBinding[] {
  const by = accountBinding ?? earlier[0]?.by;
  if (by === undefined || by === 'none') return [];
  return [...new Set(objects.flatMap(({ account }) => account ?? []))].sort().flatMap((account) => {
    const { role } = accounts[account] ?? earlier.find((one) => one.account === account) ?? {};
    return role === undefined ? [] : { account, by, role };
  });
}

/** The namespaces of every run's objects, by name. */
export function namespacesOf(record: AdoptionRecord): PlacedNamespace[] {
  const byName = groupBy(objectsOf(record), ({ namespace }) => namespace);
  return [...byName]
    .flatMap(([name, objects]) => {
      const account = ownerOf(objects);
      const binding = record.bindings?.find((one) => one.account === account);
      return name === undefined ? [] : { name, account, binding };
    })
    .sort((a, b) => compareText(a.name, b.name));
}

/** A namespace is for the account that writes there, or will. Objects of any other stay read-only. */
function ownerOf(objects: readonly RecordedObject[]): string | undefined {
  const claimants = [
    objects.filter(isPermanent),
    objects.filter(({ verdict }) => verdict === 'ready'),
    objects.filter(({ account }) => account !== undefined),
  ].find((some) => some.length > 0);
  const accounts = [...new Set(claimants?.map(({ account }) => account))];
  return accounts.length === 1 ? accounts[0] : undefined;
}

/** Whatever is not bound falls to the controllers' own account, and that is only one. */
export function bindingWarnings(record: AdoptionRecord, { accountBinding = 'none' }: BindingChoices): Diagnostic[] {
  if (accountBinding === 'none' && !record.bindings?.length) return [];
  const bound = new Set(record.bindings?.map(({ account }) => account));
  const accounts = new Set(objectsOf(record).flatMap(({ account }) => account ?? []));
  const unbound = [...accounts].filter((account) => !bound.has(account)).sort();
  if (unbound.length < 2) return [];
  return [
    {
      severity: 'warning',
      code: 'unbound-accounts',
      message: `The accounts ${unbound.join(' and ')} have no role, so ACK would look for all their resources in its own account.`,
      remedy: "Give each but the controllers' own a `role`, under `accounts:` in ack-adopt.yaml.",
    },
  ];
}
