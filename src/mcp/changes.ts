import * as z from 'zod';
import { CHANGE_KINDS, CHANGE_WORDS, type Change, type Changes, changesText } from '../record/changes.js';
import { fitting } from './budget.js';

const CHARACTERS_PER_LIST = 400;

/** `added`, `changed` and the others, each with how many there are and the first few addresses. */
export const CHANGES = z.record(z.string(), z.object({ count: z.number(), addresses: z.array(z.string()) }));

export function changesResult(changes: Changes): { data: z.infer<typeof CHANGES>; text: string[] } {
  const lists = CHANGE_KINDS.map(
    (kind) => [kind, { count: changes[kind].length, addresses: firstAddresses(changes[kind]) }] as const,
  );
  const listed = lists.filter(([kind, { count }]) => count > 0 && kind !== 'added' && kind !== 'kept');
  return {
    data: Object.fromEntries(lists),
    text: [
      changesText(changes),
      ...listed.map(
        ([kind, { count, addresses }]) =>
          `- ${CHANGE_WORDS[kind]}: ${addresses.join(', ')}${count > addresses.length ? ` and ${count - addresses.length} more` : ''}`,
      ),
    ],
  };
}

function firstAddresses(objects: readonly Change[]): string[] {
  return fitting(
    objects.slice(0, 10).map(({ address }) => address),
    CHARACTERS_PER_LIST,
  );
}
