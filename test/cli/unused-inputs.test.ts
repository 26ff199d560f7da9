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

const NAMED_AFTER_STACK = 'new aws.sqs.Queue("q", { name: pulumi.getStack() + "-q" });';
const WITH_STACK_FILE = typescript(NAMED_AFTER_STACK, { 'Pulumi.prod.yaml': 'config: {}' });

it.each([
  ['a template', ROOTS.CloudFormation, ''],
  ['a template, in the file', { ...ROOTS.CloudFormation, 'ack-adopt.yaml': 'stack: ""' }, undefined],
  ['a Pulumi project', WITH_STACK_FILE, ''],
  ['a Pulumi project, after its organisation', WITH_STACK_FILE, 'acme/'],
])('an empty stack name is refused for %s', async (_, files, stack) => {
  await expect(problems(files, { stack })).rejects.toThrow(/^The name of the stack is empty .* --stack/);
});

it('an empty stack name counts as none where nothing is chosen by it', async () => {
  const exported = { ...WITH_STACK_FILE, 'ack-adopt.yaml': 'state: export.json' };
  const queue = { type: 'aws:sqs/queue:Queue', name: 'q', id: 'prod-q', outputs: { name: 'prod-q' } };
  for (const files of [
    ROOTS.Terraform,
    typescript(NAMED_AFTER_STACK),
    { ...exported, 'export.json': stackExport([queue]) },
  ]) {
    const directory = project(files);
    const objectsWith = async (stack?: string) =>
      (await compile({ directory, stack })).plan.objects.map(({ name, verdict }) => [name, verdict]);
    const objects = await objectsWith();
    expect(objects).toHaveLength(1);
    expect(await objectsWith('')).toEqual(objects);
  }
});
