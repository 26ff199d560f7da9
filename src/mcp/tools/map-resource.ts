import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import { OFFSET, RUN_ARGUMENTS, type RunArguments, requestFrom } from '../arguments.js';
import { BUDGET, lines, page } from '../budget.js';
import type { Explanation } from '../explain.js';
import { entriesAt } from '../find-resource.js';
import { VERDICT } from '../results.js';
import { defineTool, type ToolContext } from '../tool.js';

export default defineTool({
  name: 'map_resource',
  title: 'Explain a mapping',
  description:
    'Explains how one resource (path and address) or one bare type (type alone) maps to ACK: Kind, identifier, spec, ' +
    'hazards. With path alone, sums up each type there. Writes nothing.',
  input: z.strictObject({
    ...RUN_ARGUMENTS,
    path: RUN_ARGUMENTS.path.optional(),
    address: z.string().optional().describe('A resource address from inventory'),
    type: z.string().optional().describe('Such as aws_s3_bucket, AWS::EC2::VPC or aws:sqs/queue:Queue'),
    offset: OFFSET,
  }),
  output: z.object({
    mappings: z.array(
      z.object({
        type: z.string(),
        kind: z.string().optional(),
        apiVersion: z.string().optional(),
        adoptionKeys: z.array(z.string()).optional(),
        address: z.string().optional(),
        verdict: VERDICT.optional(),
        explanation: z.string(),
      }),
    ),
    nextOffset: z.number().optional(),
  }),

  async run(args, context) {
    const shown = page(await explanations(args, context), args, BUDGET, (explanation) => explanation);
    return {
      text: lines(
        shown.items.map(({ explanation }) => explanation),
        shown.note,
      ),
      data: { mappings: shown.items, nextOffset: shown.nextOffset },
      next: 'Answer the user. Manifests come from run_adoption, never by hand from this.',
      references: ['iac-to-ack-mapping.md', 'adoption-fields-ref.md'],
    };
  },
});

async function explanations(
  { path, address, type, ...options }: Partial<RunArguments> & { address?: string; type?: string },
  context: ToolContext,
): Promise<Explanation[]> {
  const { explainEntry, explainEstate, explainType } = await import('../explain.js');
  if (type !== undefined && (address === undefined || path === undefined)) return [await explainType(type)];
  if (path === undefined) throw new UsageError('Give a type such as aws_s3_bucket, or a path and an address in it.');

  const { prepared } = await import('../runs.js');
  const run = await prepared(requestFrom({ ...options, path }, context));
  return address === undefined
    ? explainEstate(run)
    : entriesAt(run.plan, address).map((entry) => explainEntry(entry, run));
}
