import path from 'node:path';
import * as z from 'zod';
import { isReportPath, REPORT_FILE } from '../../workspace/output-paths.js';
import { optionsIn, PAGING, runArgumentsBut } from '../arguments.js';
import { BUDGET, lines, pageOfText } from '../budget.js';
import { GENERATION_INPUT, GENERATION_OUTPUT, generation } from '../generation.js';
import { sectionOf, titlesIn } from '../sections.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'write_report',
  title: 'Write the adoption report',
  description:
    'Writes the report and no manifest, and shows its opening; fills a new folder. With section or an offset above 0 it only ' +
    "shows. Takes all of run_adoption's options.",
  writes: true,
  input: z.strictObject({
    ...GENERATION_INPUT,
    section: z.string().optional().describe('Such as Prerequisites or Decommission'),
    ...PAGING,
  }),
  unlisted: [...runArgumentsBut(), 'force'],
  output: z.object({
    ...GENERATION_OUTPUT,
    report: z.string(),
    sections: z.array(z.string()),
    excerpt: z.string(),
    nextOffset: z.number().optional(),
  }),

  async run({ section, ...args }, context) {
    const onlyShows = section !== undefined || Boolean(args.offset);
    const { run, source, ...result } = await generation(args, context, { phase: 'report', onlyShows });
    // With nothing new to say, the call is about the report that the user has.
    const isAsWritten = onlyShows && source.folder && Object.keys(optionsIn(args)).every((name) => name === 'out');
    const { reportPages } = await import('../output-files.js');
    const pages = isAsWritten ? reportPages(run.folder) : run.files.filter((file) => isReportPath(file.path));

    const report = path.join(result.data.out, REPORT_FILE);
    const sections = titlesIn(pages);
    const { items, nextOffset, note } = pageOfText(REPORT_FILE, sectionOf(pages, section), args, BUDGET * 0.8);
    const excerpt = lines(items);
    return {
      ...result,
      text: lines(result.text, `The report is ${report}. Its sections: ${sections.join('; ')}.\n`, excerpt, note),
      data: { ...result.data, report, sections, excerpt, nextOffset },
    };
  },
});
