import * as z from 'zod';
import { locatedMessage } from '../../model/span.js';
import { located, PAGING, PATH } from '../arguments.js';
import { BUDGET, clipped, fitting, lines, page } from '../budget.js';
import { defineTool } from '../tool.js';

const DEPLOYMENT = z.object({
  deployment: z.string(),
  root: z.string(),
  tool: z.string(),
  workspace: z.string().optional(),
  stack: z.string().optional(),
  state: z.string().optional(),
});

export default defineTool({
  name: 'init',
  title: 'Find the deployments and write ack-adopt.yaml',
  description:
    'Finds the deployments from workspaces, tfvars files, Terragrunt units, samconfig and Pulumi stacks. Writes ' +
    "ack-adopt.yaml, never over the user's, and a script for the user that pulls their states.",
  writes: true,
  input: z.strictObject({ path: PATH, ...PAGING }),
  output: z.object({
    files: z.array(z.object({ path: z.string(), outcome: z.string() })),
    deployments: z.array(DEPLOYMENT),
    questions: z.array(z.string()),
    problems: z.array(z.string()),
    nextOffset: z.number().optional(),
  }),

  async run(args, context) {
    const [{ initialise }, { nextAfterInit, summaryLines }] = await Promise.all([
      import('../../init/index.js'),
      import('../../init/summary.js'),
    ]);
    const { roots: allowedFolders, onProgress } = context;
    const result = await initialise({ directory: located(args.path, context), allowedFolders, onProgress });
    const shown = page(result.deployments, args, BUDGET * 0.5, ({ varFiles: _, ...deployment }) => deployment);
    const first = (texts: readonly string[], share: number): string[] =>
      fitting(
        texts.map((text) => clipped(text, 600)),
        BUDGET * share,
      );
    const questions = first(result.questions, 0.3);
    const problems = first(result.diagnostics.filter(({ severity }) => severity !== 'note').map(locatedMessage), 0.1);
    return {
      text: lines(
        summaryLines(result, args.path),
        problems,
        shown.items.map(({ deployment, root, tool }) => `- ${deployment}: ${tool}, ${root}`),
        shown.note,
        questions.map((question) => `QUESTION: ${question}`),
        questions.length < result.questions.length &&
          `${result.questions.length - questions.length} more questions are in the file, which configure shows.`,
      ),
      data: { files: [...result.files], deployments: shown.items, questions, problems, nextOffset: shown.nextOffset },
      next: `Guess no answer: record the user's with configure. Leave the script to the user. Tell them: ${nextAfterInit(result, args.path)}`,
    };
  },
});
