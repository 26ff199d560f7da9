import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from '../../support/project.js';
import { classify } from '../support/aws-call.js';
import { aws, resetMoto, startProxy, terraformApply } from '../support/index.js';
import type { HttpReply } from '../support/patch.js';
import { BY_CLI, discover, forward, generate, serve } from './support.js';

const FIXTURES = `acm cloudwatch cloudwatchlogs cognitoidentityprovider dynamodb ec2 ecr eventbridge iam kinesis kms
  lambda route53 s3 secretsmanager sfn sns sqs ssm wafv2`.split(/\s+/);
const SECRET = 'correct "horse" é';

const SECRETS = `
variable "secret" {
  sensitive = true
  default   = ${JSON.stringify(SECRET)}
}
resource "aws_ssm_parameter" "marked" {
  name  = "marked"
  type  = "String"
  value = var.secret
}
resource "aws_ssm_parameter" "secure" {
  name  = "secure"
  type  = "SecureString"
  value = "horse"
}
resource "aws_sqs_queue" "tagged" {
  name = "tagged"
  tags = { Token = var.secret, Team = "shop" }
}
`;

/** Repeats its first reply to each request, since some of moto's hold the time. */
function frozen(url: string): Promise<string> {
  const replies = new Map<string, Promise<HttpReply>>();
  return serve((request) => {
    const { service, operation, path, body } = classify(request);
    const id = JSON.stringify([service, operation, path, body]);
    if (!replies.has(id)) replies.set(id, forward(request, url));
    return replies.get(id);
  });
}

test('one process saves the same bytes as the AWS CLI, for twenty services, a stack and a tag', async () => {
  await resetMoto();
  const proxy = await startProxy();
  onTestFinished(proxy.stop);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('AWS_ENDPOINT_URL', proxy.url).stubEnv('AWS_REGION', 'eu-west-1');

  const modules = FIXTURES.map((name) => `module "${name}" { source = "./${name}" }\n`);
  const folder = project({ 'main.tf': modules.join('') + SECRETS });
  for (const name of FIXTURES) {
    cpSync(`test/kinds/fixtures/${name}/terraform`, path.join(folder, name), { recursive: true, dereference: true });
  }
  await aws(
    's3api',
    'create-bucket',
    '--bucket',
    'artifacts',
    '--create-bucket-configuration=LocationConstraint=eu-west-1',
  );
  await aws('s3api', 'put-object', '--bucket', 'artifacts', '--key', 'worker.zip', '--body', 'package.json');
  const stack = { Resources: { Orders: { Type: 'AWS::SQS::Queue' } } };
  await aws('cloudformation', 'create-stack', '--stack-name', 'old', '--template-body', JSON.stringify(stack));
  // With no state where generate looks, the script has to list too.
  await terraformApply(folder, '-parallelism=30', `-state=${project({})}/state`);

  const flags = ['--region', 'eu-west-1', '--account', '123456789012', '--tag', 'Team=shop', '--deployed-stack', 'old'];
  await generate(folder, ...flags);
  proxy.forget();
  vi.stubEnv('AWS_ENDPOINT_URL', await frozen(proxy.url));
  const results = project({});
  const into = (name: string) => path.relative(folder, path.join(results, name));
  const sdk = await discover(folder, into('sdk'));
  const cli = await discover(folder, into('cli'), BY_CLI);

  const failuresOf = ({ stderr }) => stderr.match(/^ {2}(failed|denied).*/gm);
  expect(sdk.stderr).not.toContain('AWS CLI');
  expect(sdk.files).toEqual(cli.files);
  expect([sdk.status, failuresOf(sdk)]).toEqual([cli.status, failuresOf(cli)]);
  expect(proxy.writes()).toEqual([]);

  const saved = Object.values(sdk.files).join('');
  expect(Object.keys(sdk.files).length).toBeGreaterThan(150);
  expect(saved).toMatch(/"LOG_LEVEL": "sha256:/);
  expect(saved).toContain('"Token": "****"');
  expect(saved).not.toContain('horse');
}, 3_600_000);
