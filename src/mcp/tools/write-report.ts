import path from 'node:path';
import { z } from 'zod';
import type { Prepared } from '../../generate.js';
import { UsageError } from '../../model/diagnostic.js';
import { clipped, lines } from '../budget.js';
import { GENERATION_INPUT, GENERATION_OUTPUT, generation } from '../generation.js';
import { splitSections } from '../sections.js';
import { defineTool } from '../tool.js';

const REPORT = 'ADOPTION_REPORT.md';

export default defineTool({
  name: 'write_report',
  title: 'Write the adoption report',
  description: `Brings the whole output folder up to date, or previews it, and shows ${REPORT}'s opening or one section.`,
  writes: true,
  input: z.strictObject({
    ...GENERATION_INPUT,
    section: z.string().optional().describe('Show this section, such as Prerequisites or Decommission'),
  }),
  output: z.object({ ...GENERATION_OUTPUT, report: z.string(), sections: z.array(z.string()), excerpt: z.string() }),

  async run({ section, ...args }, context) {
    const { run, ...result } = await generation(args, context, (run) => excerptOf(run, section));
    const report = path.join(result.data.out, REPORT);
    const sections = [...sectionsOf(run).keys()].slice(1);
    const excerpt = clipped(excerptOf(run, section), 6000);
    return {
      ...result,
      text: lines(result.text, `The report is ${report}. Its sections: ${sections.join('; ')}.`, '', excerpt),
      data: { ...result.data, report, sections, excerpt },
    };
  },
});

function sectionsOf({ files }: Prepared): Map<string, string> {
  return splitSections(files.find((file) => file.path === REPORT)?.content ?? '');
}

function excerptOf(run: Prepared, wanted = ''): string {
  const sections = [...sectionsOf(run)];
  const found = sections.find(([title]) => title.toLowerCase().includes(wanted.toLowerCase()));
  if (found) return found[1];
  throw new UsageError(
    `The report has no section "${wanted}". It has: ${sections
      .slice(1)
      .map(([title]) => title)
      .join('; ')}.`,
  );
}
