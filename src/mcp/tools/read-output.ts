import path from 'node:path';
import * as z from 'zod';
import { REPORT_FILE } from '../../workspace/output-paths.js';
import { located, OUTPUT_PATH, PAGING } from '../arguments.js';
import { BUDGET, lines, pageOfText } from '../budget.js';
import { sectionOf } from '../sections.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'read_output',
  title: 'Read a generated file',
  description:
    'Reads a report section or any generated file, such as a manifest or a release patch. With path alone, lists the files.',
  input: z.strictObject({
    path: OUTPUT_PATH,
    file: z.string().optional().describe('From the output folder'),
    section: z.string().optional().describe('Of the report: Prerequisites, Verify, Decommission and others'),
    ...PAGING,
  }),
  output: z.object({ text: z.string(), nextOffset: z.number().optional() }),

  async run({ file, section, ...args }, context) {
    const [{ openRecord }, { generatedFiles, readGenerated, reportPages }] = await Promise.all([
      import('../../stages/folder.js'),
      import('../output-files.js'),
    ]);
    const { folder } = openRecord({ directory: located(args.path, context), allowedFolders: context.roots });
    // Results name files from the server's root as well.
    const fromRoot = file && path.relative(folder, located(file, context));
    const name = fromRoot && !fromRoot.startsWith('..') ? fromRoot : file;
    const named = name ? { path: name, content: readGenerated(folder, name) } : undefined;
    const whole = section
      ? sectionOf(named ? [named] : reportPages(folder), section)
      : (named?.content ?? lines(generatedFiles(folder)));
    const shown = pageOfText(name ?? REPORT_FILE, whole, args, BUDGET);
    const text = lines(shown.items);
    return {
      text: lines(text, shown.note),
      data: { text, nextOffset: shown.nextOffset },
      next: 'Pass commands and patches on exactly. The user runs them.',
    };
  },
});
