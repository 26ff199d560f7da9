import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import { isOutOfScope } from '../../plan/verdict/skips.js';
import { ADDRESS, PAGING, RUN_ARGUMENTS, runArgumentsBut } from '../arguments.js';
import { BUDGET, lines, type Page, page } from '../budget.js';
import type { Explanation } from '../explain.js';
import { entriesAt } from '../find-resource.js';
import { VERDICT } from '../results.js';
import { defineTool, type ToolContext } from '../tool.js';

const INPUT = z.strictObject({
  ...RUN_ARGUMENTS,
  address: ADDRESS,
  type: z.string().optional().describe('Such as aws_s3_bucket, AWS::EC2::VPC or aws:sqs/queue:Queue'),
  ...PAGING,
});

export default defineTool({
  name: 'map_resource',
  title: 'Explain a mapping',
  description:
    'For path and address: its reasons, what promoting it would change, with values, its adoption-fields and its spec. ' +
    "For type alone: its Kind and hazards. For path alone: each type there. Takes all of run_adoption's options.",
  input: INPUT,
  unlisted: runArgumentsBut(),
  output: z.object({
    mappings: z.array(
      z.object({
        type: z.string(),
        kind: z.string().optional(),
        apiVersion: z.string().optional(),
        adoptionKeys: z.array(z.string()).optional(),
        adoptionFields: z.record(z.string(), z.string()).optional(),
        deployment: z.string().optional(),
        address: z.string().optional(),
        name: z.string().optional(),
        verdict: VERDICT.optional(),
        explanation: z.string(),
      }),
    ),
    nextOffset: z.number().optional(),
  }),

  async run(args, context) {
    const { notes, ...shown } = await explanations(args, context);
    return {
      text: lines(
        shown.items.map(({ explanation }) => explanation),
        shown.note,
        notes,
      ),
      data: { mappings: shown.items, nextOffset: shown.nextOffset },
      next: 'Answer the user. Manifests come from run_adoption, never by hand from this.',
      references: ['iac-to-ack-mapping.md', 'adoption-fields-ref.md'],
    };
  },
});

async function explanations(
  args: z.infer<typeof INPUT>,
  context: ToolContext,
): Promise<Page<Explanation> & { readonly notes?: readonly string[] }> {
  const { address, type } = args;
  const hasSource = args.path !== undefined || args.code !== undefined;
  const { explainEstate, explainType } = await import('../explain.js');
  if (type !== undefined && (address === undefined || !hasSource)) {
    return page([await explainType(type)], {}, BUDGET, (one) => one);
  }
  if (!hasSource) throw new UsageError('Give a type such as aws_s3_bucket, or a path and an address in it.');

  const [{ prepared }, { sourceOf }, { explainEntry }, { specsOnDisk }] = await Promise.all([
    import('../runs.js'),
    import('../source.js'),
    import('../explain-entry.js'),
    import('../differences.js'),
  ]);
  const { request, notes } = await sourceOf(args, context);
  const scoped = await prepared(request, 'changes');
  if (address === undefined) return { ...page(explainEstate(scoped), args, BUDGET, (one) => one), notes };
  // A resource of another wave has that wave's options, and one can be asked about before its wave has begun.
  const found = entriesAt(scoped.plan, address);
  const isOutside = args.only === undefined && found.every(isOutOfScope);
  const own = isOutside && (await sourceOf({ ...args, only: found.map(({ resource }) => resource.id) }, context));
  const run = own ? await prepared({ ...own.request, only: undefined }, 'changes') : scoped;
  const onDisk = specsOnDisk(run, context.roots);
  const shown = page(entriesAt(run.plan, address), args, BUDGET, (entry) => explainEntry(entry, run, onDisk));
  return { ...shown, notes: own ? own.notes : notes };
}
