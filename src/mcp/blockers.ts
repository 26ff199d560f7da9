import * as z from 'zod';
import { BLOCKER_KINDS } from '../model/blocker.js';
import { amountOf, type RankedBlocker, titleOf } from '../record/blockers.js';
import { firstOf } from '../text/first-of.js';
import { clipped } from './budget.js';

export const BLOCKERS = z.array(
  z.object({ kind: z.enum(BLOCKER_KINDS), resources: z.number(), unread: z.number(), remedy: z.string() }),
);

/** The ranking, with each blocker's first cause and remedy. The report has the others. */
export function blockersResult(blockers: readonly RankedBlocker[]): { text: string[]; data: z.infer<typeof BLOCKERS> } {
  const data = blockers.map(({ steps, ...tally }) => ({ ...tally, remedy: steps[0]?.remedy ?? '' }));
  return {
    text: blockers.map((one, index) => {
      const { remedy = '', causes = [] } = one.steps[0] ?? {};
      return `Blocker ${index + 1}: ${titleOf(one)}, for ${amountOf(one)}. Cause: ${clipped(firstOf(causes, '; '), 200)}. ${remedy}`;
    }),
    data,
  };
}
