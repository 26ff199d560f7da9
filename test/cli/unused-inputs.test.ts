import { expect, it } from 'vitest';
import { compile } from '../../src/compile.js';
import { stackExport, typescript } from '../pulumi/support.js';
import { project } from '../support/project.js';

const ROOTS = {
  Terraform: { 'main.tf': 'variable "env" { default = "dev" }\nresource "aws_sqs_queue" "q" { name = var.env }' },
  CloudFormation: {
    'stack.yaml': 'Parameters:\n  env: { Type: String, Default: dev }\nResources:\n  Q: { Type: "AWS::SQS::Queue" }',
  },
  Pulumi: typescript('new aws.sqs.Queue("q", { name: new pulumi.Config().get("env") ?? "dev" });'),
};

async function problems(files, options = {}) {
  const { plan } = await compile({ directory: project(files), ...options });
  return plan.diagnostics.filter(({ severity }) => severity !== 'note').map(({ code, message }) => [code, message]);
}

it.each(Object.entries(ROOTS))('a mistyped variable is reported, without its value: %s', async (_, files) => {
  const variables = ['env', 'evn'].map((name) => ({ name, value: 'CANARY' }));
  expect(await problems(files, { variables })).toEqual([
    ['unused-variable', 'The variable "evn" is given, but no root takes one of that name.'],
  ]);
});

it('a variable needs only one root that takes it', async () => {
  const files = { ...ROOTS.Terraform, 'other/main.tf': 'resource "aws_sqs_queue" "r" { name = "r" }' };
  expect(await problems(files, { variables: [{ name: 'env', value: 'prod' }] })).toEqual([]);
});

it.each([
  ['.', ROOTS.Terraform],
  ['stack.yaml', ROOTS.CloudFormation],
])("another tool's state, named for the root %s, is an error", async (root, files) => {
  const config = `roots:\n  "${root}": { state: [export.json] }`;
  expect(await problems({ ...files, 'export.json': stackExport([]), 'ack-adopt.yaml': config })).toEqual([
    ['unmatched-state', expect.stringContaining('export.json was not used')],
  ]);
});

it('an empty stack name, as from an unset shell variable, counts as none', async () => {
  const queue = { Type: 'AWS::SQS::Queue', Properties: { QueueName: { 'Fn::Sub': '${AWS::StackName}-q' } } };
  const directory = project({ 'template.json': { Resources: { Q: queue } } });
  const { plan } = await compile({ directory, stack: '', region: 'eu-west-1', account: '123456789012' });
  expect(plan.objects.map(({ verdict, spec }) => [verdict, spec.queueName])).toEqual([['needs-discovery', undefined]]);
});
