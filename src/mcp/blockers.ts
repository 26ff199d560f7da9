import * as z from 'zod';
import { BLOCKER_KINDS } from '../model/blocker.js';
import { amountOf, type RankedBlocker, titleOf } from '../record/blockers.js';

export const BLOCKERS = z.array(
  z.object({ kind: z.enum(BLOCKER_KINDS), resources: z.number(), unread: z.number(), remedy: z.string() }),
);

/** The ranking, with each blocker's first remedy. The report has the others. */
export function blockersResult(blockers: readonly RankedBlocker[]): { text: string[]; data: z.infer<typeof BLOCKERS> } {
  const data = blockers.map(({ steps, ...tally }) => ({ ...tally, remedy: steps[0]?.remedy ?? '' }));
  return {
    text: data.map((one, index) => `Blocker ${index + 1}: ${titleOf(one)}, for ${amountOf(one)}. ${one.remedy}`),
    data,
  };
}
