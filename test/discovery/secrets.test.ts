import { describe, expect, test } from 'vitest';
import { roleSource, SECRET, scriptFor } from './support.js';

const SENSITIVE = `variable "s" {\n sensitive = true\n default = "${SECRET}"\n}\n`;
const NO_ECHO = { S: { Type: 'String', NoEcho: true, Default: SECRET } };
const template = (Resources: object) => ({ 'template.json': JSON.stringify({ Parameters: NO_ECHO, Resources }) });

describe.skipIf(process.platform === 'win32')('a secret is masked', { timeout: 60_000 }, () => {
  const reading = (value: string) => `resource "aws_sqs_queue" "a" {\n name = "a"\n tags = { Of = ${value} }\n}\n`;

  test("in a look-up that has other arguments than its Kind's call, which is still answered", async () => {
    const script = await scriptFor(`${SENSITIVE}${reading('data.aws_iam_policy.it.arn')}
      data "aws_iam_policy" "it" { name = "p" }
      resource "aws_iam_policy" "p" {
        name        = "p"
        policy      = "{}"
        description = var.s
      }`);
    const Arn = 'arn:aws:iam::123456789012:policy/p';
    script.run({ 'iam list-policies': { Policies: [{ PolicyName: 'p', Arn, Description: SECRET }] } });
    expect(script.saved()).toContain('"Description": "****"');
    expect(script.saved()).not.toContain(SECRET);
    expect((await script.replan()).object('aws_sqs_queue.a').spec.tags).toEqual({ Of: Arn });
  });

  test("in another Kind's listing", async () => {
    const script = await scriptFor(`${SENSITIVE}${roleSource('a', 'name_prefix = "web-"')}
      resource "aws_iam_service_linked_role" "it" {
        aws_service_name = "autoscaling.amazonaws.com"
        description      = var.s
      }`);
    script.run({ 'iam list-roles': { Roles: [{ RoleName: 'AWSServiceRoleForAutoScaling', Description: SECRET }] } });
    expect(script.saved()).toContain('"Description": "****"');
    expect(script.saved()).not.toContain(SECRET);
  });

  test('in a look-up of one version of a parameter, but not in that of another parameter', async () => {
    const queue = (QueueName: string, name: string) => ({
      Type: 'AWS::SQS::Queue',
      Properties: { QueueName, Tags: [{ Key: 'Of', Value: `{{resolve:ssm:${name}}}` }] },
    });
    const script = await scriptFor({
      'main.tf': `${SENSITIVE}resource "aws_ssm_parameter" "p" {\n name = "/db"\n type = "String"\n value = var.s\n}\n`,
      ...template({ A: queue('a', '/db:2'), B: queue('b', '/db-host') }),
    });
    script.run({
      'ssm get-parameter --name /db:2': { Parameter: { Type: 'String', Value: SECRET } },
      'ssm get-parameter --name /db-host': { Parameter: { Type: 'String', Value: 'db.example' } },
    });
    expect(script.saved()).not.toContain(SECRET);
    const { object } = await script.replan();
    expect(object('A').spec.tags?.Of).toBeUndefined();
    expect(object('B').spec.tags).toEqual({ Of: 'db.example' });
  });

  const content = (value: unknown) => ({
    schemaVersion: '2.2',
    parameters: { key: { type: 'String', default: value } },
  });
  const inTerraform = `${SENSITIVE}resource "aws_ssm_document" "it" {
    name          = "run"
    document_type = "Command"
    content       = jsonencode({ schemaVersion = "2.2", parameters = { key = { type = "String", default = var.s } } })
  }`;
  const Properties = { Name: 'run', DocumentType: 'Command', Content: content({ Ref: 'S' }) };

  test.each([
    ['aws_ssm_document.it', inTerraform],
    ['It', template({ It: { Type: 'AWS::SSM::Document', Properties } })],
  ])('in the content of the document %s, and in the description that repeats it', async (address, source) => {
    const script = await scriptFor(source);
    const Parameters = [{ Name: 'key', Type: 'String', DefaultValue: SECRET }];
    const Document = {
      Name: 'run',
      Owner: '123456789012',
      DocumentType: 'Command',
      DocumentFormat: 'JSON',
      Parameters,
    };
    script.run({
      'ssm describe-document --name run': { Document },
      'ssm get-document --name run --document-format JSON': { Content: JSON.stringify(content(SECRET)) },
    });
    expect(script.saved()).toContain('"Content": "****"');
    expect(script.saved()).not.toContain(SECRET);
    const { verdict, spec } = (await script.replan()).object(address);
    expect(verdict).not.toBe('ready');
    expect(spec.content).toBeUndefined();
  });

  test("in the variables of a stage's canary, which still hold the stage back", async () => {
    const script = await scriptFor(`resource "aws_api_gateway_stage" "it" {
      rest_api_id   = "a1"
      stage_name    = "live"
      deployment_id = "d1"
    }`);
    const canarySettings = { percentTraffic: 10, stageVariableOverrides: { password: SECRET } };
    const stage = { stageName: 'live', deploymentId: 'd1', variables: { password: SECRET }, canarySettings };
    script.run({ 'apigateway get-stage --rest-api-id a1 --stage-name live': stage });
    expect(script.saved()).not.toContain(SECRET);
    const { reasons } = (await script.replan()).entry('aws_api_gateway_stage.it');
    expect(reasons).toContainEqual(expect.stringContaining('canary overrides'));
  });

  test("in the variable references that repeat a state machine's definition", async () => {
    const source = `${SENSITIVE}resource "aws_sfn_state_machine" "it" {
      name       = "flow"
      role_arn   = "arn:aws:iam::123456789012:role/flow"
      definition = var.s
    }`;
    const script = await scriptFor(source, { region: 'us-west-2', account: '123456789012' });
    const stateMachineArn = 'arn:aws:states:us-west-2:123456789012:stateMachine:flow';
    const machine = { stateMachineArn, name: 'flow' };
    script.run({
      'stepfunctions list-state-machines': { stateMachines: [machine] },
      [`stepfunctions describe-state-machine --state-machine-arn ${stateMachineArn}`]: {
        ...machine,
        definition: SECRET,
        variableReferences: { Start: [SECRET] },
      },
    });
    expect(script.saved()).toContain('variableReferences');
    expect(script.saved()).not.toContain(SECRET);
  });
});
