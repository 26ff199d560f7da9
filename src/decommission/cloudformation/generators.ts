import { distinct } from '../../model/collections.js';
import { formatSpan } from '../../model/span.js';
import { blocks, code, codeBlock } from '../../text/markdown.js';
import { oneLine } from '../../text/one-line.js';
import type { Release } from '../release.js';
import { EMPTIERS } from './emptiers.js';
import { unretainedIn } from './retain-list.js';

// `RemovalPolicies.retain()` would not do: a bucket with `autoDeleteObjects` then fails to synthesise. The Aspect goes
// on the stack, since one on the app does not reach into a Stage.
const ASPECT = [
  'cdk.Aspects.of(stack).add({',
  '  visit(node) {',
  '    if (!cdk.CfnResource.isCfnResource(node)) return;',
  "    node.addOverride('DeletionPolicy', 'Retain');",
  "    node.addOverride('UpdateReplacePolicy', 'Retain');",
  '  },',
  '});',
];
const PYTHON_ASPECT = [
  '@jsii.implements(cdk.IAspect)',
  'class RetainAll:',
  '    def visit(self, node):',
  '        if cdk.CfnResource.is_cfn_resource(node):',
  '            node.add_override("DeletionPolicy", "Retain")',
  '            node.add_override("UpdateReplacePolicy", "Retain")',
  '',
  'cdk.Aspects.of(stack).add(RetainAll())',
];

/** Serverless Framework ends this logical id with the time of packaging. */
const TIMESTAMPED = /^ApiGatewayDeployment\d+$/;

export function cdkStep(): string {
  return blocks(
    'Add this Aspect to the stack, in TypeScript or Python, and run `cdk deploy`. It retains nested stacks too, which ' +
      'then outlive their parent and are deleted one by one.',
    codeBlock('ts', ASPECT),
    codeBlock('python', PYTHON_ASPECT),
  );
}

/** The handler empties its bucket or repository when it is deleted, if it finds its tag there. */
export function autoDeleteWarnings({ root }: Release): string[] {
  return (root.stackOutline?.declared ?? []).flatMap(({ type, logicalId, at }) => {
    const tag = EMPTIERS.get(type);
    if (tag === undefined) return [];
    return (
      `**Leave CDK's auto-delete option on** for ${code(logicalId)} (${code(formatSpan(at))}). Turning it off runs ` +
      `the handler that empties the bucket or repository. That is harmless only without the tag ${code(tag)}, which ` +
      'ACK puts back from the manifest. Delete the tag from the manifest once the stack is gone.'
    );
  });
}

/** What to merge into `serverless.yml`. */
export function serverlessExtensions(release: Release): string {
  const own = unretainedIn(release).filter(({ nesting, isInSource }) => isInSource && nesting.length === 0);
  const lines = distinct(own.map(({ logicalId }) => logicalId))
    .filter((logicalId) => !TIMESTAMPED.test(logicalId))
    .map((logicalId) =>
      oneLine(`    ${JSON.stringify(logicalId)}: { DeletionPolicy: Retain, UpdateReplacePolicy: Retain }`),
    );
  return [
    '# Merge this into serverless.yml.',
    'resources:',
    `  extensions:${lines.length > 0 ? '' : ' {}'}`,
    ...lines,
    '',
  ].join('\n');
}

export function serverlessWarnings(release: Release): string[] {
  const timestamped = unretainedIn(release).filter(({ logicalId }) => TIMESTAMPED.test(logicalId));
  return [
    'Do not run `serverless remove`: it empties the deployment bucket, which holds the code of the functions.',
    ...timestamped.map(
      ({ logicalId }) =>
        `${code(logicalId)} gets a new logical id at each deployment, so no extension reaches it, and deleting it ` +
        "may take the API's stage along. Retain it last, by deploying an edited copy of the deployed template.",
    ),
  ];
}
