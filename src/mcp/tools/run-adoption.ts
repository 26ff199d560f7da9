import path from 'node:path';
import * as z from 'zod';
import { count } from '../../text/markdown.js';
import { REPORT_FILE } from '../../workspace/output-paths.js';
import { BUDGET, lines } from '../budget.js';
import { COMMON_REASON, commonReasons, GENERATION_INPUT, GENERATION_OUTPUT, generation } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'run_adoption',
  title: 'Convert IaC to ACK',
  description:
    'The whole run: writes ACK manifests, kro graphs and a report for the IaC in a folder, and audits them. ' +
    'The folder remembers the options, except out and the values of vars and env.',
  writes: true,
  input: z.strictObject(GENERATION_INPUT),
  unlisted: ['code', 'filename', 'settings'],
  output: z.object({
    ...GENERATION_OUTPUT,
    report: z.string(),
    graphs: z.number(),
    commonReasons: z.array(COMMON_REASON),
  }),

  async run(args, context) {
    const { run, source, ...result } = await generation(args, context);
    const reasons = commonReasons(run, BUDGET * 0.4);
    const report = path.join(result.data.out, REPORT_FILE);
    return {
      ...result,
      text: lines(
        result.text,
        reasons.text,
        run.graphs.length > 0 && `This run has ${count(run.graphs.length, 'kro graph')}.`,
        result.data.written && `The report is ${report}.`,
      ),
      data: { ...result.data, report, graphs: run.graphs.length, commonReasons: reasons.data },
      next: source.isFragment ? 'Call generate_manifest with the same arguments, which shows the files.' : result.next,
    };
  },
});
