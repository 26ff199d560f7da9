import { describe, expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';
import { filesIn, generate } from '../support/cli.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { state } from '../terraform/support.js';

const CANARY = 'canary-7f3a';
const ROLE = 'arn:aws:iam::123456789012:role/f';
const IMAGE = '123456789012.dkr.ecr.eu-west-1.amazonaws.com/f:1';
const QUEUE_URL = 'https://sqs.eu-west-1.amazonaws.com/123456789012/jobs';

/** The function's variable `V`, without and with --write-environment. */
async function written(files, options = {}) {
  const values = [];
  for (const writeEnvironment of [false, true]) {
    const { plan } = await planOf(files, { trustSource: true, writeEnvironment, ...options });
    const { spec, verdict, resource } = plan.objects.find(({ kind }) => kind.name === 'Function');
    const value = spec.environment?.variables?.V;
    if (value === undefined) {
      expect(verdict).not.toBe('ready');
      expect(plan.entries.find((entry) => entry.resource === resource).reasons.join()).toContain('--write-environment');
    }
    values.push(value);
  }
  return values;
}

describe('Terraform', () => {
  const typed = (value) => ({ value, type: 'dynamic' });
  const lambda = (expression, more = '') => `resource "aws_lambda_function" "f" {
    ${more}
    function_name = "f"
    role          = "${ROLE}"
    package_type  = "Image"
    image_uri     = "${IMAGE}"
    environment { variables = { V = ${expression} } }
  }`;
  const OTHERS = `
    data "terraform_remote_state" "db" { backend = "local" }
    data "aws_region" "here" {}
    resource "random_id" "token" { byte_length = 8 }
    resource "terraform_data" "relay" { input = local.url }
    resource "aws_sqs_queue" "jobs" {
      name              = "jobs"
      kms_master_key_id = "alias/jobs"
    }
    locals {
      db  = data.terraform_remote_state.db.outputs
      url = local.db.url
    }
  `;
  const stateWith = (...more) =>
    state(
      ['data.terraform_remote_state.db', { outputs: typed({ url: CANARY, pin: 7351, json: `{"a":"${CANARY}"}` }) }],
      ['data.aws_region.here', { name: 'eu-west-1' }],
      ['random_id.token', { id: CANARY }],
      ['terraform_data.relay', { input: typed(CANARY) }],
      ['aws_sqs_queue.jobs', { name: 'jobs', url: QUEUE_URL, kms_master_key_id: 'alias/jobs' }],
      ...more,
    );
  const stored = (V) => ({
    function_name: 'f',
    role: ROLE,
    package_type: 'Image',
    environment: [{ variables: { V } }],
  });
  const files = (expression, V) => ({
    'main.tf': OTHERS + lambda(expression),
    'terraform.tfstate': stateWith(['aws_lambda_function.f', stored(V)]),
  });

  test.each([
    ['local.url', CANARY],
    ['random_id.token.id', CANARY],
    ['terraform_data.relay.input', CANARY],
    ['"db://${local.url}/app"', `db://${CANARY}/app`],
    ['upper(local.url)', CANARY.toUpperCase()],
    ['format("%q", local.url)', `"${CANARY}"`],
    ['jsonencode({ a = [local.url] })', `{"a":["${CANARY}"]}`],
    ['jsondecode(local.db.json).a', CANARY],
    ['lookup(merge({}, local.db), "url", "")', CANARY],
    ['join("", [for part in split("-", local.url) : part])', CANARY.replace('-', '')],
    ['try(coalesce(null, local.url), "")', CANARY],
    ['templatestring(local.url, {})', CANARY],
    ['one(toset([local.url]))', CANARY],
    ['local.db.pin', '7351'],
    ['true ? local.db.pin : "x"', '7351'],
  ])('does not write %s unasked', async (expression, value) => {
    expect(await written(files(expression, value))).toEqual([undefined, value]);
  });

  test.each([
    ['aws_sqs_queue.jobs.url', QUEUE_URL],
    ['aws_sqs_queue.jobs.kms_master_key_id', 'alias/jobs'],
    ['data.aws_region.here.name', 'eu-west-1'],
    ['merge(local.db, { own = "plain" }).own', 'plain'],
    ['local.url == "" ? "off" : "on"', 'on'],
  ])('writes %s, which the source states or which names an ACK object', async (expression, value) => {
    expect(await written(files(expression, value))).toEqual([value, value]);
  });

  test('keeps it out of every file, graphs included', () => {
    const directory = project({
      'main.tf': `${OTHERS}\nmodule "m" {\n source = "./m"\n url = local.url\n}`,
      'm/main.tf': `variable "url" { type = string }
        ${lambda('var.url')}
        resource "aws_sns_topic" "t" { name = "t" }
        resource "aws_launch_template" "l" {
          name      = "l"
          user_data = base64encode(var.url)
        }`,
      'terraform.tfstate': stateWith(
        ['module.m.aws_lambda_function.f', stored(CANARY)],
        ['module.m.aws_sns_topic.t', { name: 't' }],
        ['module.m.aws_launch_template.l', { id: 'lt-0123456789abcdef0', name: 'l', user_data: btoa(CANARY) }],
      ),
    });
    const { out, output } = generate(directory, '--region', 'eu-west-1', '--account', '123456789012');
    const all = filesIn(out);
    expect(Object.keys(all).join()).toContain('rgd-m.yaml');
    expect(output + Object.values(all).join()).not.toMatch(new RegExp(`${CANARY}|${btoa(CANARY).slice(0, 12)}`));
  });
});

describe('CloudFormation', () => {
  const replies = () =>
    discovered({
      'ssm get-parameter --name /db': { Parameter: { Type: 'String', Value: CANARY } },
      'cloudformation list-exports': { Exports: [{ Name: 'db', Value: CANARY }] },
    });
  const files = (expression) => ({
    't.yaml': `
Parameters:
  FromSsm: { Type: "AWS::SSM::Parameter::Value<String>", Default: /db }
  Deployed: { Type: String }
  Stated: { Type: String, Default: plain }
Resources:
  F:
    Type: AWS::Lambda::Function
    Properties:
      FunctionName: f
      Role: ${ROLE}
      PackageType: Image
      Code: { ImageUri: "${IMAGE}" }
      Environment: { Variables: { V: ${expression} } }`,
    'ack-adopt.yaml': 'parameters: stack.json\nstack: app',
    'stack.json': {
      StackName: 'app',
      StackId: 'arn:aws:cloudformation:eu-west-1:123456789012:stack/app/0',
      Parameters: [
        { ParameterKey: 'Deployed', ParameterValue: CANARY },
        { ParameterKey: 'Stated', ParameterValue: 'plain' },
      ],
    },
  });

  test.each([
    ['"{{resolve:ssm:/db}}"', [undefined, CANARY]],
    ['!Ref FromSsm', [undefined, CANARY]],
    ['!ImportValue db', [undefined, CANARY]],
    ['!Sub "db://${Deployed}"', [undefined, `db://${CANARY}`]],
    ['!Select [0, !Split ["/", !Ref Deployed]]', [undefined, CANARY]],
    ['!Ref Stated', ['plain', 'plain']],
  ])('%s gives %j', async (expression, values) => {
    expect(await written(files(expression), { discovered: replies() })).toEqual(values);
  });
});

describe('Pulumi', () => {
  const entry = (type, name, outputs) => ({
    urn: `urn:pulumi:prod::app::${type}::${name}`,
    type,
    custom: true,
    id: name,
    outputs,
  });
  const PROGRAMS = {
    nodejs: (expression) => ({
      'index.ts': `import * as aws from "@pulumi/aws";
        import * as pulumi from "@pulumi/pulumi";
        const repo = new aws.codecommit.Repository("b", { repositoryName: "plain" });
        new aws.lambda.Function("f", { name: "f", role: "${ROLE}", environment: { variables: { V: ${expression} } } });`,
    }),
    python: (expression) => ({
      '__main__.py': `import json\nimport pulumi_aws as aws
repo = aws.codecommit.Repository("b", repository_name="plain")
aws.lambda_.Function("f", name="f", role="${ROLE}", environment={"variables": {"V": ${expression}}})`,
    }),
  };

  test.each([
    ['nodejs', 'repo.arn', CANARY, false],
    ['nodejs', 'pulumi.interpolate`a:${repo.arn}`', `a:${CANARY}`, false],
    ['nodejs', 'repo.arn.apply((arn) => arn.split("-").map((part) => part.trim()).join("+"))', 'canary+7f3a', false],
    ['nodejs', 'repo.arn.apply((arn) => JSON.stringify({ arn }))', `{"arn":"${CANARY}"}`, false],
    ['python', 'repo.arn.apply(lambda arn: f"a:{arn[2:]}")', `a:${CANARY.slice(2)}`, false],
    ['python', 'repo.arn.apply(lambda arn: "%s" % json.dumps([arn]))', `["${CANARY}"]`, false],
    ['python', 'repo.arn.apply(lambda arn: "".join(c for c in arn))', CANARY, false],
    ['nodejs', 'repo.repositoryName', 'plain', true],
  ])('%s: %s', async (runtime, expression, V, isStated) => {
    const resources = [
      entry('aws:codecommit/repository:Repository', 'b', { arn: CANARY, repositoryName: 'plain' }),
      entry('aws:lambda/function:Function', 'f', { name: 'f', role: ROLE, environment: { variables: { V } } }),
    ];
    const files = {
      'Pulumi.yaml': `name: app\nruntime: ${runtime}`,
      ...PROGRAMS[runtime](expression),
      'ack-adopt.yaml': 'state: export.json',
      'export.json': { version: 3, deployment: { resources } },
    };
    expect(await written(files)).toEqual([isStated ? V : undefined, V]);
  });
});
