import { describe, expect, it } from 'vitest';
import { claimed, exported, managed, manifests, stored } from '../crossplane/support.js';
import { role, roleInAws, roleInState, state } from '../plan/support.js';
import { ackAdopt, filesIn } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';

const CANARY = 'canary7f3a';
// As it is after upper, base64encode, strrev and substr.
const DISGUISES = new RegExp([CANARY, btoa(CANARY).slice(0, 12), 'a3f7yranac', 'nary7f'].join('|'), 'i');
const FLAGS = ['--trust-source', '--region', 'eu-west-1', '--account', '123456789012'];

const uses = (value) => `
  ${role('web', `description = ${value}\n tags = { a = upper(${value}), b = base64encode(${value}) }`)}
  resource "aws_s3_bucket" "named" { bucket = "acme-\${substr(${value}, 2, 8)}" }
  resource "aws_vpc" "net" {
    cidr_block = "10.0.0.0/16"
    tags       = { Name = strrev(${value}) }
  }
  resource "aws_iam_role_policy_attachment" "to_whom" {
    role       = ${value}
    policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
  }
  module "pair" {
    source = "./pair"
    note   = jsonencode({ key = ${value} })
  }`;
const PAIR = {
  'pair/main.tf': `
    variable "note" {}
    resource "aws_sqs_queue" "a" {
      name   = "a"
      policy = var.note
    }
    resource "aws_sqs_queue" "b" {
      name = "b"
      tags = { note = true ? "none" : var.note, (var.note) = "key" }
    }`,
};
const SENSITIVE = 'variable "key" { sensitive = true }\n';
const LAMBDA = `
  resource "aws_lambda_function" "api" {
    function_name = "api"
    role          = "arn:aws:iam::123456789012:role/api"
    environment { variables = { MODE = "live" } }
  }`;
const TEMPLATE = `
  Parameters:
    Key: { Type: String, NoEcho: true, Default: ${CANARY} }
  Resources:
    Web:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: web
        Tags: [{ Key: a, Value: !Base64 { Ref: Key } }, { Key: !Ref Key, Value: b }]
    Named:
      Type: AWS::S3::Bucket
      Properties: { BucketName: !Sub "acme-\${Key}" }
    Odd:
      Type: AWS::SQS::Queue
      Properties: { QueueName: odd, DelaySeconds: !Select [!Ref Key, [1]] }`;
const PROGRAM = `
  import * as aws from '@pulumi/aws';
  import * as pulumi from '@pulumi/pulumi';
  const key = new pulumi.Config().requireSecret('key');
  new aws.sqs.Queue('web', { name: 'web', tags: { a: key.apply((text) => text.toUpperCase()) } });
  new aws.s3.Bucket('named', { bucket: pulumi.interpolate\`acme-\${key}\` });`;

const TAGGED = ['ToUpper', 'ToBase64'].map((convert) => ({
  name: convert.toLowerCase(),
  base: managed('sqs/Queue', convert.toLowerCase(), { name: convert }),
  patches: [
    { type: 'string', string: { type: 'Convert', convert } },
    { type: 'convert', convert: { toType: 'int' } },
    { type: 'match', match: { patterns: [{ literal: CANARY, result: CANARY }] } },
  ].map((transform, index) => ({
    fromFieldPath: 'spec.key',
    toFieldPath: `spec.forProvider.tags.t${index}`,
    transforms: [transform],
  })),
}));
const FUNCTION = { role: 'arn:aws:iam::123456789012:role/api', environment: { variables: { KEY: CANARY } } };
const PARAMETER = managed('ssm/Parameter', 'key', { type: 'String', valueSecretRef: { name: 'key', key: 'key' } });
const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { key: CANARY } };

describe('a secret appears nowhere when it comes from', () => {
  it.each([
    [
      "a variable's default",
      () => [
        { ...PAIR, 'main.tf': `variable "key" {\n sensitive = true\n default = "${CANARY}"\n}${uses('var.key')}` },
      ],
    ],
    [
      'a tfvars file',
      () => [{ ...PAIR, 'main.tf': SENSITIVE + uses('var.key'), 'terraform.tfvars': `key = "${CANARY}"` }],
    ],
    ['--var', () => [{ ...PAIR, 'main.tf': SENSITIVE + uses('var.key') }, '--var', `key=${CANARY}`]],
    [
      'a broken tfvars file',
      () => [{ 'main.tf': SENSITIVE + role('web'), 'terraform.tfvars': `key = ${CANARY} ${CANARY}` }],
    ],
    [
      'a failing function',
      () => [{ 'main.tf': SENSITIVE + role('web', 'description = tonumber(var.key)') }, '--var', `key=${CANARY}`],
    ],
    [
      'state',
      () => [
        {
          'main.tf': role('web'),
          'terraform.tfstate': state({
            'aws_iam_role.web': roleInState('web', { description: CANARY, sensitive: ['description'] }),
          }),
        },
      ],
    ],
    [
      'state, with discovery showing the same value',
      () => [
        {
          'main.tf': role('web'),
          'terraform.tfstate': state({
            'aws_iam_role.web': roleInState('web', { description: CANARY, sensitive: ['description'] }),
          }),
        },
        '--discovered',
        discovered(roleInAws('web', { Description: CANARY })),
      ],
    ],
    [
      'a variable with no value, which state fills in',
      () => [
        {
          'main.tf': `${SENSITIVE}resource "aws_iam_role" "web" {\n name = var.key\n tags = { a = var.key }\n}`,
          'terraform.tfstate': state({ 'aws_iam_role.web': roleInState(CANARY, { tags_all: { a: CANARY } }) }),
        },
      ],
    ],
    [
      'a state file with no code',
      () => [
        {
          'a.tfstate': state({
            'aws_iam_role.web': roleInState('web', { description: CANARY, sensitive: ['description'] }),
            'aws_lambda_function.api': {
              id: 'api',
              function_name: 'api',
              environment: [{ variables: { KEY: CANARY } }],
            },
            'aws_db_instance.db': {
              identifier: 'db',
              engine: 'mysql',
              instance_class: 'db.t3.micro',
              password: CANARY,
            },
          }),
        },
      ],
    ],
    [
      "Terragrunt's inputs",
      () => [{ ...PAIR, 'main.tf': SENSITIVE + uses('var.key'), 'terragrunt.hcl': `inputs = { key = "${CANARY}" }` }],
    ],
    [
      "Terragrunt's environment",
      () => [
        { ...PAIR, 'main.tf': SENSITIVE + uses('var.key'), 'terragrunt.hcl': 'inputs = { key = get_env("KEY") }' },
        '--env',
        `KEY=${CANARY}`,
      ],
    ],
    ['broken state', () => [{ 'main.tf': role('web'), 'terraform.tfstate': `{"version": 4, "x": ${CANARY}}` }]],
    [
      'discovery, where the source marks the field',
      () => [
        { 'main.tf': SENSITIVE + role('web', 'description = var.key\n tags = { a = var.key }') },
        '--discovered',
        discovered(roleInAws('web', { Description: CANARY, Tags: [{ Key: 'a', Value: CANARY }] })),
      ],
    ],
    [
      "a function's environment in state",
      () => [
        {
          'main.tf': LAMBDA,
          'terraform.tfstate': state({
            'aws_lambda_function.api': {
              id: 'api',
              function_name: 'api',
              environment: [{ variables: { MODE: 'live', KEY: CANARY } }],
            },
          }),
        },
      ],
    ],
    [
      'a password in the clear',
      () => [
        {
          'main.tf': `resource "aws_db_instance" "db" {\n identifier = "db"\n engine = "mysql"\n instance_class = "db.t3.micro"\n password = "${CANARY}"\n}`,
        },
      ],
    ],
    [
      "a claim's password",
      () => [{ 'a.yaml': claimed(TAGGED, { key: { type: 'string', format: 'password' } }, { key: CANARY }) }],
    ],
    [
      "a function's environment in Crossplane's export",
      () => [{ 'a.yaml': exported(stored(managed('lambda/Function/v1beta2', 'api', FUNCTION), 'api', FUNCTION)) }],
    ],
    [
      'a Kubernetes Secret, with the export and discovery showing its value',
      () => [
        {
          'a.yaml': manifests(PARAMETER, SECRET),
          'managed.yaml': exported(stored(PARAMETER, 'key', { type: 'String', insecureValue: CANARY })),
        },
        '--discovered',
        discovered({
          'ssm describe-parameters --parameter-filters Key=Name,Values=key': {
            Parameters: [{ Name: 'key', Type: 'String' }],
          },
          'ssm get-parameter --name key': { Parameter: { Value: CANARY } },
          'ssm list-tags-for-resource --resource-type Parameter --resource-id key': { TagList: [] },
        }),
      ],
    ],
    [
      'a broken manifest',
      () => [{ 'main.tf': role('web'), 'a.yaml': `${manifests(PARAMETER)}x: "${CANARY}\n  - *${CANARY}` }],
    ],
    ['a NoEcho parameter', () => [{ 'stack.yaml': TEMPLATE }]],
    [
      'Pulumi config',
      () => [
        {
          'Pulumi.yaml': 'name: app\nruntime: nodejs',
          'Pulumi.dev.yaml': `config:\n  app:key: ${CANARY}`,
          'index.ts': PROGRAM,
        },
      ],
    ],
  ])('%s', (_, arrange) => {
    const [files, ...flags] = arrange();
    const directory = project(files);
    const { status, output } = ackAdopt(['generate', directory, ...FLAGS, ...flags]);
    const written = filesIn(`${directory}/ack-adoption`);

    expect([0, 1]).toContain(status);
    expect(output).toMatch(/The audit passed|no object to audit/);
    expect(output).not.toMatch(DISGUISES);
    expect(Object.keys(written).filter((file) => DISGUISES.test(file + written[file]))).toEqual([]);
  });
});
