import { describe, expect, it } from 'vitest';
import { prepare } from '../../src/generate.js';
import { exported, managed, manifests, stored } from '../crossplane/support.js';
import { stateOf } from '../kinds/support.js';
import { python, stackExport, typescript } from '../pulumi/support.js';
import { project } from '../support/project.js';

const ACCOUNT = '012345678901';
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const queueUrl = (name) => `https://sqs.eu-west-1.amazonaws.com/${ACCOUNT}/${name}`;
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

/** One file of each format that is read. Each decides something in the result. */
const CLEAN: Record<string, string> = {
  'ack-adopt.yaml': `region: eu-west-1
account: "${ACCOUNT}"
flat: true
discovered: saved
state: [values/export.json]
deployments:
  lone: { root: old/lone.tfstate }
  listed: { deployedStacks: listed }
roots:
  tf: { varFiles: [values/prod.tfvars] }
  cfn/queue.yaml: { parameters: [values/parameters.json] }
`,
  'values/prod.tfvars': 'env = "prod"\n',
  'values/parameters.json': json([{ ParameterKey: 'Env', ParameterValue: 'prod' }]),
  'values/export.json': json(
    stackExport([{ type: 'aws:sqs/queue:Queue', name: 'ts', id: queueUrl('ts-1a2b'), outputs: { name: 'ts-1a2b' } }]),
  ),
  'saved/stack.json': json({
    StackResources: [
      {
        StackName: 'topic',
        LogicalResourceId: 'Topic',
        ResourceType: 'AWS::SNS::Topic',
        ResourceStatus: 'CREATE_COMPLETE',
        PhysicalResourceId: `arn:aws:sns:eu-west-1:${ACCOUNT}:topic-1A2B`,
      },
    ],
  }),
  'saved/listed.json': json({
    StackResourceSummaries: [
      { LogicalResourceId: 'Listed', ResourceType: 'AWS::SQS::Queue', PhysicalResourceId: queueUrl('listed') },
    ],
  }),
  'old/lone.tfstate': json(
    stateOf({ 'aws_sqs_queue.lone': { id: queueUrl('lone'), name: 'lone' } })['terraform.tfstate'],
  ),
  'unit/terragrunt.hcl': `generate "queue" {
  path      = "queue.tf"
  if_exists = "overwrite"
  contents  = <<EOF
resource "aws_sqs_queue" "unit" {
  name = var.name
}
EOF
}
inputs = {
  name = "unit"
}
`,
  'unit/variables.tf': 'variable "name" {}\n',
  'crossplane/managed.yaml': manifests(
    managed('sqs/Queue', 'declared', { name: 'declared', tags: { Team: 'café' } }),
    managed('sqs/Queue', 'exported'),
  ),
  'crossplane/cluster.yaml': exported(
    stored(managed('sqs/Queue', 'exported'), queueUrl('exported-1'), { name: 'exported-1' }),
  ),
  'tf/main.tf': `variable "env" {}
resource "aws_sqs_queue" "tf" {
  name       = "tf-\${var.env}.fifo"
  fifo_queue = true
  tags       = { Team = "café" }
  policy     = <<-JSON
    { "Statement": [] }
  JSON
}
resource "aws_sqs_queue" "stored" {}
`,
  'tf/more.tf.json': json({ resource: { aws_sqs_queue: { json: { name: 'json' } } } }),
  'tf/terraform.tfstate': json(
    stateOf({ 'aws_sqs_queue.stored': { id: queueUrl('stored-1'), name: 'stored-1' } })['terraform.tfstate'],
  ),
  'cfn/queue.yaml': `Parameters:
  Env: { Type: String }
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub cfn-\${Env}.fifo
      FifoQueue: true
      Tags: [{ Key: Owner, Value: "${ACCOUNT}" }, { Key: Payer, Value: "${ACCOUNT}" }]
`,
  'cfn/topic.json': json({ Resources: { Topic: { Type: 'AWS::SNS::Topic', Properties: { DisplayName: 'café' } } } }),
  ...within('ts', typescript('new aws.sqs.Queue("ts", {\n  tags: { Team: "café" },\n});\n')),
  ...within(
    'py',
    python(
      'for env in [pulumi.Config().require("env")]:\n  aws.sqs.Queue("py", name=f"py-{env}", tags={"Team": """café\nbar"""}, fifo_queue=pulumi.Config().get_bool("fifo"))\n',
    ),
  ),
  'py/Pulumi.yaml': 'name: jobs\nruntime: python\n',
  'py/Pulumi.prod.yaml': 'config:\n  jobs:env: prod\n  jobs:fifo: true\n',
};

const everyFile = (change) =>
  Object.fromEntries(Object.entries(CLEAN).map(([file, text]) => [file, change(text, file)]));
const replacing = (from, to) => everyFile((text) => text.replaceAll(from, to));
const renaming = (pattern, rename) =>
  Object.fromEntries(
    Object.entries(CLEAN).map(([file, text]) => [
      file.replace(pattern, rename),
      file === 'ack-adopt.yaml' ? text.replace(pattern, rename) : text,
    ]),
  );
const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
const STRAY = {
  'main.tf': CLEAN['tf/main.tf'],
  'topic.json': CLEAN['cfn/topic.json'],
  ...typescript('new aws.sqs.Queue("x");'),
};

const FORMS = {
  'a byte order mark': everyFile((text) => `\uFEFF${text}`),
  CRLF: replacing('\n', '\r\n'),
  'UTF-16 from PowerShell': everyFile(utf16),
  'big-endian UTF-16': everyFile((text) => utf16(text).swap16()),
  'no final newline': everyFile((text) => text.trimEnd()),
  tabs: everyFile((text, file) =>
    file.endsWith('.yaml') ? text.replaceAll(': ', ':\t') : text.replace(/^ +/gm, '\t'),
  ),
  // Terraform itself reads only lower-case `.tf`.
  'upper-case extensions': renaming(/(?<=(queue|topic|stack|export|parameters)\.)(json|yaml)|tfvars/g, (ending) =>
    ending.toUpperCase(),
  ),
  'spaces and accents in paths': renaming(
    /\b(cfn|values|saved|ts|py|tf)(?=\/|: \{|\n)/g,
    (folder) => `${folder} d'été`,
  ),
  'YAML anchors': {
    ...CLEAN,
    'cfn/queue.yaml': CLEAN['cfn/queue.yaml'].replace(
      /Tags: .*/,
      `Tags: [&tag { Key: Owner, Value: "${ACCOUNT}" }, { <<: *tag, Key: Payer }]`,
    ),
    'ack-adopt.yaml': `${CLEAN['ack-adopt.yaml'].replace('region: ', 'region: &region ')}  py: { region: *region }\n`,
    'py/Pulumi.prod.yaml': 'config:\n  other:env: &env prod\n  jobs:env: *env\n  jobs:fifo: true\n',
  },
  'a bare account id with a leading zero': replacing(`"${ACCOUNT}"`, ACCOUNT),
  Yes: everyFile((text, file) => (/queue.yaml|ack-adopt/.test(file) ? text.replaceAll(': true', ': Yes') : text)),
  '"true"': replacing(/(?<=[:=] )true$/gm, '"true"'),
  'empty files': {
    ...CLEAN,
    ...Object.fromEntries(
      ['tf/empty.tf', 'tf/terraform.tfvars', 'cfn/empty.yaml', 'cfn/empty.json', 'py/__init__.py', 'ts/empty.ts'].map(
        (file) => [file, ''],
      ),
    ),
  },
  'folders that tools fill': {
    ...CLEAN,
    ...within('tf/.terraform/modules/x', STRAY),
    ...within('ts/node_modules/x', STRAY),
    ...within('py/env', { ...STRAY, 'pyvenv.cfg': '' }),
    ...within('earlier', { ...STRAY, 'adoption.json': { formatVersion: 2, scanned: '..' } }),
  },
};

async function resultOf(files) {
  const { plan, diagnostics } = await prepare({ directory: project(files) });
  const objects = plan.objects.map(({ name, resource, verdict, spec, facts }) => [
    name,
    { line: resource.at.line, verdict, spec, arn: facts.get('arn') },
  ]);
  return {
    objects: Object.fromEntries(objects),
    codes: diagnostics.map(({ severity, code }) => `${severity} ${code}`).sort(),
  };
}

describe('files as people save them', () => {
  it('are compared with a result that every clean file has a part in', async () => {
    const { objects, codes } = await resultOf(CLEAN);
    expect(codes.filter((code) => code.startsWith('error'))).toEqual([]);
    const queues = [
      'cfn-prod.fifo',
      'declared',
      'exported-1',
      'json',
      'listed',
      'lone',
      'py-prod',
      'stored-1',
      'tf-prod.fifo',
      'ts-1a2b',
      'unit',
    ];
    expect(
      Object.values(objects)
        .map(({ arn }) => arn)
        .sort(),
    ).toEqual([
      `arn:aws:sns:eu-west-1:${ACCOUNT}:topic-1A2B`,
      ...queues.map((name) => `arn:aws:sqs:eu-west-1:${ACCOUNT}:${name}`),
    ]);
  });

  it.each(Object.entries(FORMS))('give the same result with %s', async (_, files) => {
    expect(files).not.toEqual(CLEAN);
    expect(await resultOf(files)).toEqual(await resultOf(CLEAN));
  });
});

it('a mistyped name in a parameter file is pointed out', async () => {
  expect((await resultOf(CLEAN)).codes).not.toContain('warning unused-parameter');
  expect((await resultOf(replacing('"Env"', '"env"'))).codes).toContain('warning unused-parameter');
});
