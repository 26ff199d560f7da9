import path from 'node:path';
import * as z from 'zod';
import { groupBy } from '../../model/collections.js';
import type { InventoryRow } from '../../record/record.js';
import { REPORT_FILE } from '../../workspace/output-paths.js';
import { BUDGET, clipped, fitting, lines } from '../budget.js';
import { GENERATION_INPUT, GENERATION_OUTPUT, generation } from '../generation.js';
import { inScope, VERDICT } from '../results.js';
import { defineTool } from '../tool.js';

const COMMON_REASON = z.object({ verdict: VERDICT, count: z.number(), example: z.string(), reason: z.string() });

export default defineTool({
  name: 'run_adoption',
  title: 'Convert IaC to ACK',
  description:
    'The whole run: converts the IaC in a folder to ACK manifests and kro graphs, writes the report, ' +
    'audits the files, and sums up what is not ready. Call it after detect_iac.',
  writes: true,
  input: z.strictObject(GENERATION_INPUT),
  output: z.object({
    ...GENERATION_OUTPUT,
    report: z.string(),
    graphs: z.number(),
    commonReasons: z.array(COMMON_REASON),
  }),

  async run(args, context) {
    const { run, ...result } = await generation(args, context);
    const scoped = inScope(run.resources);
    const commonReasons = fitting(reasonsByType(scoped.resources), BUDGET / 2);

    const report = path.join(result.data.out, REPORT_FILE);
    const reasonLines = commonReasons.map(
      (one) => `- ${one.count} ${one.verdict}, such as ${one.example}: ${one.reason}`,
    );
    return {
      ...result,
      text: lines(result.text, scoped.note, `${run.graphs.length} kro graphs. The report is ${report}.`, reasonLines),
      data: { ...result.data, report, graphs: run.graphs.length, commonReasons },
    };
  },
});

/** One example for each type and verdict that is held back, the most common first. */
function reasonsByType(resources: readonly InventoryRow[]): z.infer<typeof COMMON_REASON>[] {
  const held = resources.filter(({ verdict }) => verdict !== 'ready' && verdict !== 'folded');
  const groups = [...groupBy(held, ({ verdict, type }) => `${verdict} ${type}`).values()];
  groups.sort((a, b) => b.length - a.length);
  return groups.flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const reason = clipped(first.reasons[0] ?? '', 300);
    return { verdict: first.verdict, count: alike.length, example: first.address, reason };
  });
}
