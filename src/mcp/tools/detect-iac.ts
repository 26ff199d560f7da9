import * as z from 'zod';
import { SAVE_EXPORT } from '../../decommission/crossplane/save-export.js';
import { groupBy } from '../../model/collections.js';
import type { EvaluatedDeployment, Resource } from '../../model/estate.js';
import type { StackOutline } from '../../model/stack-outline.js';
import { PAGING, PATH } from '../arguments.js';
import { BUDGET, lines, page } from '../budget.js';
import { DIAGNOSTICS, diagnosticsResult } from '../results.js';
import { defineTool } from '../tool.js';

const FLAVOUR = z.enum(['cloudformation', 'terraform', 'pulumi', 'crossplane', 'live']);
const ROOT = z.object({
  deployment: z.string(),
  root: z.string(),
  flavour: FLAVOUR,
  frameworks: z.array(z.enum(['sam', 'cdk', 'serverless', 'aws-native'])),
  files: z.number(),
  resources: z.number(),
  units: z.number(),
  hasState: z.boolean(),
  hasCode: z.boolean(),
  unknown: z.array(z.string()),
});

export default defineTool({
  name: 'detect_iac',
  title: 'Detect IaC',
  description:
    'Finds the CloudFormation, Terraform, Pulumi and Crossplane roots in a folder, and what each still needs to be told. ' +
    'State files, deployed stacks, ARNs and tags need no code.',
  input: z.strictObject({ path: PATH, ...PAGING }),
  output: z.object({
    flavours: z.array(FLAVOUR),
    rootCount: z.number(),
    roots: z.array(ROOT),
    nextOffset: z.number().optional(),
    diagnostics: DIAGNOSTICS,
  }),

  async run(args, context) {
    const { compile } = await import('../../compile.js');
    const { request } = await (await import('../source.js')).sourceOf({ path: args.path }, context);
    const { plan, history } = await compile(request);
    const { estate, diagnostics } = plan;
    const resources = groupBy(estate.resources, ({ deployment }) => deployment);
    const units = groupBy(estate.units, ({ deployment }) => deployment);

    const shown = page(
      estate.deployments,
      args,
      BUDGET * 0.7,
      ({ id, root, flavour, files, stateFiles, stack, isCodeless, stackOutline }) => {
        const own = resources.get(id) ?? [];
        const unknown: string[] = (['region', 'account'] as const).filter((part) =>
          own.some(({ environment }) => environment[part].is === 'unknown'),
        );
        if (['cloudformation', 'pulumi'].includes(flavour) && stack === undefined) unknown.push('stack');
        const sizes = { files: files.length, resources: own.length, units: units.get(id)?.length ?? 0 };
        return {
          deployment: id,
          root,
          flavour,
          frameworks: frameworksOf(own, stackOutline),
          ...sizes,
          hasState: stateFiles.length > 0,
          hasCode: !isCodeless,
          unknown,
        };
      },
    );

    const problems = diagnosticsResult(diagnostics);
    const isEmpty = estate.deployments.length === 0;
    return {
      text: lines(
        problems.text,
        isEmpty ? 'No IaC was found.' : `${estate.deployments.length} roots:`,
        shown.items.map(rootText),
        shown.note,
      ),
      data: {
        flavours: [...new Set(estate.deployments.map(({ flavour }) => flavour))],
        rootCount: estate.deployments.length,
        roots: shown.items,
        nextOffset: shown.nextOffset,
        diagnostics: problems.data,
      },
      next: nextStep(estate.deployments, history.record !== undefined),
    };
  },
});

function frameworksOf(
  resources: readonly Resource[],
  outline: StackOutline | undefined,
): z.infer<typeof ROOT>['frameworks'] {
  const declares = (prefix: string): boolean =>
    resources.some(({ type, declaredType = type }) => declaredType.startsWith(prefix));
  return [
    ...(outline?.madeBy ? [outline.madeBy] : []),
    ...(declares('AWS::Serverless::') ? (['sam'] as const) : []),
    ...(declares('aws-native:') ? (['aws-native'] as const) : []),
  ];
}

function nextStep(deployments: readonly EvaluatedDeployment[], hasRecord: boolean): string {
  if (hasRecord) return 'This folder has earlier runs. Call status.';
  if (deployments.length === 0)
    return 'Ask the user which folder holds the IaC. With no code, call run_adoption with state, deployedStacks, arns or tags, and a region.';
  const lacksExport = deployments.some(
    ({ flavour, stateFiles }) => flavour === 'crossplane' && stateFiles.length === 0,
  );
  const request = `Only Crossplane's cluster has the deployed names: ask the user to run \`${SAVE_EXPORT} > managed.json\`, and pass that as state. `;
  return `${lacksExport ? request : ''}Ask the user for what is unknown, if they can say. Then call run_adoption, or inventory to look first.`;
}

function rootText({
  deployment,
  root,
  flavour,
  frameworks,
  resources,
  units,
  hasState,
  hasCode,
  unknown,
}: z.infer<typeof ROOT>): string {
  const parts = [
    [flavour, ...frameworks].join(', '),
    `${resources} resources, ${units} modules, nested stacks or components`,
    hasState ? 'with state' : 'no state',
  ];
  if (!hasCode) parts.push('no code, so it needs discovery');
  if (unknown.length > 0) parts.push(`unknown: ${unknown.join(', ')}`);
  return `${deployment === root ? root : `${deployment} (${root})`}: ${parts.join('; ')}`;
}
