import * as z from 'zod';
import { BLOCKER_KINDS } from '../model/blocker.js';
import { amountOf, type RankedBlocker, titleOf } from '../record/blockers.js';
import { clipped } from './budget.js';

export const BLOCKERS = z.array(
  z.object({ kind: z.enum(BLOCKER_KINDS), resources: z.number(), unread: z.number(), remedy: z.string() }),
);

/** The ranking, with each blocker's first remedy. The report has the others. */
export function blockersResult(blockers: readonly RankedBlocker[]): { text: string[]; data: z.infer<typeof BLOCKERS> } {
  return {
    text: blockers.map((blocker, index) => `Blocker ${index + 1}: ${titleOf(blocker)} (${amountOf(blocker)})`),
    data: blockers.map(({ steps, ...tally }) => ({ ...tally, remedy: clipped(steps[0]?.remedy ?? '', 200) })),
  };
}
