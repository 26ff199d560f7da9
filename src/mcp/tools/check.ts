import * as z from 'zod';
import { located, OUTPUT_PATH, PAGING } from '../arguments.js';
import { BUDGET, lines, page } from '../budget.js';
import { defineTool } from '../tool.js';

const FINDING = z.object({ severity: z.enum(['error', 'warning']), message: z.string() });

const NEXT = {
  apply: {
    passed: 'Tell the user, with every warning. They may apply the manifests.',
    failed: 'Tell the user what failed. They must not apply the manifests.',
  },
  release: {
    passed: 'Tell the user, with every warning. Call release only once they say that the IaC has let go.',
    failed: 'Tell the user what failed. They must not take the step, and you must not call release.',
  },
};

export default defineTool({
  name: 'check',
  title: 'Check a saved file before a step',
  description:
    'Does what the ack-adopt check-* commands do, on a file that the user saved: are the controllers fit, and does ' +
    'letting go in the IaC delete or change nothing?',
  input: z.strictObject({
    path: OUTPUT_PATH,
    what: z.enum(['controllers', 'plan', 'stack', 'preview', 'export']),
    file: z.string().describe('The report has the command that saves it'),
    root: z.string().optional().describe('Its deployment, if several could be meant'),
    only: z.array(z.string()).optional().describe("The part of Crossplane's export that is to go"),
    allowDelete: z
      .array(z.string())
      .optional()
      .describe('Unadopted resources that the user wants deleted with the stack'),
    ...PAGING,
  }),
  output: z.object({
    passed: z.boolean(),
    findings: z.array(FINDING),
    findingCount: z.number(),
    nextOffset: z.number().optional(),
  }),

  async run({ path, what, file, ...args }, context) {
    const { runCheck } = await import('../checks.js');
    const request = {
      ...args,
      directory: located(path, context),
      file: located(file, context),
      allowedFolders: context.roots,
    };
    const { passed, problems, warnings, verdict } = await runCheck(what, request);
    const all = [
      ...problems.map(({ message }) => ({ severity: 'error' as const, message })),
      ...warnings.map(({ message }) => ({ severity: 'warning' as const, message })),
    ];
    const { items, nextOffset, note } = page(all, args, BUDGET * 0.9, (finding) => finding);
    return {
      text: lines(
        verdict,
        items.map(({ severity, message }) => `${severity}: ${message}`),
        note,
      ),
      data: { passed, findings: items, findingCount: all.length, nextOffset },
      next: NEXT[what === 'controllers' ? 'apply' : 'release'][passed ? 'passed' : 'failed'],
    };
  },
});
