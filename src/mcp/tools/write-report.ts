import path from 'node:path';
import * as z from 'zod';
import type { Prepared } from '../../generate.js';
import { UsageError } from '../../model/diagnostic.js';
import { REPORT_FILE } from '../../workspace/output-paths.js';
import { clipped, lines } from '../budget.js';
import { GENERATION_INPUT, GENERATION_OUTPUT, generation } from '../generation.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'write_report',
  title: 'Write the adoption report',
  description:
    'Writes the report, or previews it, and shows its opening or one section. It changes no manifest, but fills an empty output folder.',
  writes: true,
  input: z.strictObject({
    ...GENERATION_INPUT,
    section: z.string().optional().describe('Show this section, such as Prerequisites or Decommission'),
  }),
  output: z.object({ ...GENERATION_OUTPUT, report: z.string(), sections: z.array(z.string()), excerpt: z.string() }),

  async run({ section, ...args }, context) {
    const { run, ...result } = await generation(args, context, {
      checkArguments: (run) => excerptOf(run, section),
      onlyReport: true,
    });
    const report = path.join(result.data.out, REPORT_FILE);
    const sections = titlesOf(run);
    const excerpt = clipped(excerptOf(run, section), 6000);
    return {
      ...result,
      text: lines(result.text, `The report is ${report}. Its sections: ${sections.join('; ')}.`, '', excerpt),
      data: { ...result.data, report, sections, excerpt },
    };
  },
});

/** The report by its second-level headings. What comes before the first has the empty title. */
function sectionsOf({ files }: Prepared): { title: string; text: string }[] {
  const report = files.find((file) => file.path === REPORT_FILE)?.content ?? '';
  return report.split(/^(?=## )/m).map((text) => ({ title: /^## (.*)/.exec(text)?.[1] ?? '', text }));
}

function titlesOf(run: Prepared): string[] {
  return sectionsOf(run).flatMap(({ title }) => title || []);
}

function excerptOf(run: Prepared, wanted = ''): string {
  const found = sectionsOf(run).find(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
  if (found) return found.text;
  throw new UsageError(`The report has no section "${wanted}". It has: ${titlesOf(run).join('; ')}.`);
}
