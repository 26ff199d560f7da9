import * as z from 'zod';
import { OUTCOMES, REFUSALS, STEPS } from '../../verify/outcomes.js';
import { located, OUTPUT_PATH, PAGING, SCOPES } from '../arguments.js';
import { BUDGET, lines, page } from '../budget.js';
import { withKubernetesNames } from '../find-resource.js';
import { defineTool } from '../tool.js';

const OBJECT = z.object({
  address: z.string(),
  kind: z.string().optional(),
  name: z.string().optional(),
  outcome: z.enum(OUTCOMES),
  fails: z.boolean(),
  refusal: z.enum(REFUSALS).optional(),
  explanation: z.string(),
  remedy: z.string().optional(),
  duplicate: z.string().optional(),
});

export default defineTool({
  name: 'verify_adoption',
  title: 'Verify a cluster',
  description:
    'Says what became of each generated object, from files that the user saved from their cluster: observing, ' +
    'adopted, failed, or created as a duplicate. The report has the commands that save them.',
  input: z.strictObject({
    path: OUTPUT_PATH,
    objects: z.string().describe('File with the output of kubectl get -o json'),
    logs: z.array(z.string()).optional().describe('Files with controller logs; without them, differences are unknown'),
    only: SCOPES.optional(),
    before: z.enum(STEPS).optional().describe('Pass only if this step is safe'),
    maxAgeMinutes: z.int().positive().optional().describe('Oldest reading to accept; default 15'),
    ...PAGING,
  }),
  output: z.object({
    passed: z.boolean(),
    totals: z.array(z.object({ outcome: z.enum(OUTCOMES), count: z.number() })),
    objects: z.array(OBJECT),
    nextOffset: z.number().optional(),
  }),

  async run(args, context) {
    const { verifyAdoption } = await import('../../verify/index.js');
    const verification = verifyAdoption({
      directory: located(args.path, context),
      objects: located(args.objects, context),
      logs: args.logs?.map((file) => located(file, context)),
      only: await withKubernetesNames(args, context),
      before: args.before,
      maxAgeMinutes: args.maxAgeMinutes,
      allowedFolders: context.roots,
    });

    const { passed } = verification;
    const totals = OUTCOMES.map((outcome) => ({ outcome, count: verification.totals[outcome] })).filter(
      ({ count }) => count > 0,
    );
    const summary = totals.map(({ outcome, count }) => `${count} ${outcome}`).join(', ');
    const shown = page(verification.objects, args, BUDGET * 0.9, (object) => OBJECT.parse(object));
    return {
      text: lines(
        `The verification ${passed ? 'passed' : 'FAILED'}: ${summary}.`,
        verification.warnings,
        shown.items.map(({ address, outcome, explanation, remedy = '' }) =>
          `- ${address}: ${outcome}. ${explanation} ${remedy}`.trim(),
        ),
        shown.note,
      ),
      data: { passed, totals, objects: shown.items, nextOffset: shown.nextOffset },
      next: passed
        ? "Tell the user. The report's section Verify and roll back has the next step."
        : 'Tell the user what failed and its remedy. They must not promote or decommission yet.',
      references: passed ? [] : ['adoption-hazards.md'],
    };
  },
});
