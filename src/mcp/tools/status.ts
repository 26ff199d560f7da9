import * as z from 'zod';
import { rankBlockers } from '../../record/blockers.js';
import { objectsOf } from '../../record/record.js';
import { located, OUTPUT_PATH, PAGING } from '../arguments.js';
import { BLOCKERS, blockersResult } from '../blockers.js';
import { BUDGET, lines, page } from '../budget.js';
import { defineTool } from '../tool.js';

const NEXT = z.object({ why: z.string(), command: z.string() });

const DEPLOYMENT = z.object({
  deployment: z.string(),
  scanned: z.string(),
  root: z.string(),
  stages: z.object({ observing: z.number(), promoted: z.number(), released: z.number() }),
  needsDiscovery: z.number(),
  kept: z.number(),
  unmanaged: z.number(),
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
  input: z.strictObject({ path: OUTPUT_PATH, ...PAGING }),
  output: z.object({
    gated: z.boolean(),
    blockers: BLOCKERS,
    deployments: z.array(DEPLOYMENT),
    nextOffset: z.number().optional(),
  }),

  async run(args, context) {
    const [{ statusOf }, { statusLines }, { openRecord }] = await Promise.all([
      import('../../stages/status.js'),
      import('../../stages/status-text.js'),
      import('../../stages/folder.js'),
    ]);
    const request = { directory: located(args.path, context), allowedFolders: context.roots };
    const { gated, deployments } = statusOf(request, context.roots[0]);
    const { record } = openRecord(request);
    const held = objectsOf(record).filter(({ stage }) => stage !== 'released');
    const blockers = rankBlockers(held, record.unread);
    const shown = page(deployments, args, BUDGET * 0.9, (deployment) => ({
      ...deployment,
      blockers: blockersResult(deployment.blockers).data,
    }));
    const overall = blockersResult(blockers);
    return {
      text: lines(
        deployments.length > 1 && overall.text.length > 0 && ['Across all deployments:', ...overall.text],
        statusLines({ gated, deployments: shown.items }),
        shown.note,
      ),
      data: { gated, blockers: overall.data, deployments: shown.items, nextOffset: shown.nextOffset },
      next:
        'Tell the user where each deployment stands, and its next step. ' +
        'For `ack-adopt generate` call run_adoption; for `check-*`, check. promote, release and forget have tools of their name. ' +
        'The user runs the scripts and `ack-adopt read-again`, which have none.',
    };
  },
});
