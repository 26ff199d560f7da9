import * as z from 'zod';
import { located, OFFSET, OUTPUT_PATH } from '../arguments.js';
import { BLOCKERS, blockersResult } from '../blockers.js';
import { BUDGET, clipped, lines, page } from '../budget.js';
import { defineTool } from '../tool.js';

const NEXT = z.object({ why: z.string(), command: z.string() });

const DEPLOYMENT = z.object({
  deployment: z.string(),
  scanned: z.string(),
  root: z.string(),
  stages: z.object({ observing: z.number(), promoted: z.number(), released: z.number() }),
  needsDiscovery: z.number(),
  kept: z.number(),
  outOfScope: z.number(),
  blocker: z.object({ reason: z.string(), objects: z.number(), example: z.string() }).optional(),
  blockers: BLOCKERS,
  next: NEXT.optional(),
  meanwhile: NEXT.optional(),
});

export default defineTool({
  name: 'status',
  title: 'Show how far a migration has come',
  description:
    'For each deployment in an output folder: how many objects are at each stage, what blocks the most, and the next command.',
  input: z.strictObject({ path: OUTPUT_PATH, offset: OFFSET }),
  output: z.object({ gated: z.boolean(), deployments: z.array(DEPLOYMENT), nextOffset: z.number().optional() }),

  async run(args, context) {
    const [{ statusOf }, { statusLines }] = await Promise.all([
      import('../../stages/status.js'),
      import('../../stages/status-text.js'),
    ]);
    const { gated, deployments } = statusOf(
      { directory: located(args.path, context), allowedFolders: context.roots },
      context.roots[0],
    );
    const shown = page(deployments, args, BUDGET * 0.9, ({ blocker, ...deployment }) => ({
      ...deployment,
      blockers: blockersResult(deployment.blockers).data,
      blocker: blocker && { ...blocker, reason: clipped(blocker.reason, 600) },
    }));
    return {
      text: lines(statusLines({ gated, deployments: shown.items }), shown.note),
      data: { gated, deployments: shown.items, nextOffset: shown.nextOffset },
      next: 'Tell the user where each deployment stands, and its next step.',
    };
  },
});
