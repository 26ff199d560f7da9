import { UsageError } from '../model/diagnostic.js';
import { addressesOf } from '../model/estate.js';
import type { Entry, Plan } from '../plan/plan.js';

/** The entries with that address or, failing that, that logical name. */
export function entriesAt({ entries }: Plan, address: string): Entry[] {
  const exact = entries.filter(({ resource }) => addressesOf(resource).includes(address) || resource.id === address);
  const found = exact.length > 0 ? exact : entries.filter(({ resource }) => resource.name === address);
  if (found.length > 0) return found;

  const words = address.toLowerCase().match(/[\w-]+/g) ?? [];
  const similar = entries.filter(({ resource }) => resource.address.toLowerCase().includes(words.at(-1) ?? ''));
  const examples = (similar.length > 0 ? similar : entries).slice(0, 5).map(({ resource }) => resource.address);
  throw new UsageError(
    `No resource has the address ${address}. Take one from inventory, such as: ${examples.join(', ')}.`,
  );
}
