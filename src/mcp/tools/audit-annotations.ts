import * as z from 'zod';
import type { Audit } from '../../audit/audit.js';
import { UsageError } from '../../model/diagnostic.js';
import { located, PAGING } from '../arguments.js';
import { BUDGET, lines } from '../budget.js';
import { AUDIT, auditResult } from '../results.js';
import { defineTool } from '../tool.js';

export default defineTool({
  name: 'audit_annotations',
  title: 'Audit ACK manifests',
  description:
    'Checks ACK manifests and kro graphs, whoever wrote them: both policies, adoption-fields, CRD fit, leftover IaC ' +
    'syntax. Give path or yaml.',
  input: z.strictObject({
    path: z.string().optional().describe('Any folder of manifests'),
    yaml: z.string().optional().describe('Pasted manifests'),
    instances: z.array(z.string()).optional().describe("The user's own kro instances, as files or folders"),
    ...PAGING,
  }),
  output: AUDIT,

  async run({ path, yaml, instances = [], ...paging }, context) {
    if ((path === undefined) === (yaml === undefined)) throw new UsageError('Give either path or yaml.');
    if (path === undefined && instances.length > 0)
      throw new UsageError('instances goes with path, which has their graphs.');
    const { auditFolder, auditText } = await import('../../audit/audit.js');
    const audit = await (path === undefined
      ? auditText(yaml ?? '')
      : auditFolder(
          located(path, context),
          context.roots,
          true,
          instances.map((one) => located(one, context)),
        ));
    const { data, text } = auditResult(audit, BUDGET * 0.7, paging);

    return {
      text: lines(text),
      data,
      next: nextStep(audit),
      references: audit.passed ? [] : ['adoption-fields-ref.md', 'adoption-hazards.md'],
    };
  },
});

function nextStep({ objects, passed }: Audit): string {
  if (objects === 0) return 'There are no manifests here yet. Call run_adoption first.';
  if (passed) return 'A passed audit does not make a hand-written spec complete: only a ready verdict says that.';
  return 'Tell the user what failed. For generated files, call run_adoption again rather than editing.';
}
