import path from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import { PAGING } from '../arguments.js';
import { BUDGET, lines, pageOfText } from '../budget.js';
import { readReference, referenceNames } from '../references.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'read_reference',
  title: 'Read a reference',
  description: `Reads or searches a reference: ${referenceNames().join(', ')}.`,
  input: z.strictObject({
    name: z.string().describe('The file name'),
    search: z.string().optional().describe('Only the lines that contain this, such as a Kind or a type'),
    ...PAGING,
  }),
  output: z.object({ text: z.string(), nextOffset: z.number().optional() }),

  async run({ name, search = '', ...paging }) {
    const file = referenceNames().find(
      (known) => path.posix.basename(known, '.md') === path.posix.basename(name, '.md'),
    );
    if (!file) throw new UsageError(`There is no reference ${name}. There are: ${referenceNames().join(', ')}.`);
    const matching = readReference(file)
      .split('\n')
      .filter((line) => line.toLowerCase().includes(search.toLowerCase()));
    const shown = pageOfText(search === '' ? file : '', matching.join('\n'), paging, BUDGET);
    const text = shown.items.join('\n') || `No line contains ${search}.`;
    return {
      text: lines(text, shown.note),
      data: { text, nextOffset: shown.nextOffset },
      next: 'Go on with the task.',
    };
  },
});
