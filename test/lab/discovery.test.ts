import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../support/project.js';
import { ackAdopt, aws, resetMoto, run, terraform, terraformApply } from './support/index.js';

const TRUST = {
  Version: '2012-10-17',
  Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'ec2.amazonaws.com' } }],
};
const SECRET = 'correct-horse-battery';

beforeEach(resetMoto);

async function generate(folder: string, ...options: string[]) {
  const { status, stdout, stderr } = await ackAdopt(['generate', '.', '--flat', '--json', ...options], { cwd: folder });
  expect(status, stdout + stderr).toBe(0);
  const { resources } = JSON.parse(stdout);
  const read = (file: string) => readFileSync(path.join(folder, 'ack-adoption', file), 'utf8');
  const entry = (address: string) => resources.find((resource) => resource.address === address);
  return {
    verdicts: Object.fromEntries(resources.map(({ address, verdict }) => [address, verdict])),
    reasons: resources.flatMap(({ address, reasons }) => reasons.map((reason) => `${address}: ${reason}`)).join('\n'),
    entry,
    spec: (address: string) => parse(read(entry(address).file)).spec,
    report: read('ADOPTION_REPORT.md'),
  };
}

/** Returns all that it saved, as one text. */
async function discover(folder: string): Promise<string> {
  const { status, stderr } = await run('ack-adoption/discover.sh', ['found'], { cwd: folder });
  expect(status, stderr).toBe(0);
  const calls = path.join(folder, 'found/calls');
  return readdirSync(calls)
    .map((name) => readFileSync(path.join(calls, name), 'utf8'))
    .join('');
}

test('a Terraform estate with no state becomes ready, with what was added behind its back', async () => {
  const folder = project({
    'main.tf': `
      resource "aws_vpc" "main" {
        cidr_block = "10.1.0.0/16"
        tags       = { Name = "main" }
      }
      resource "aws_subnet" "app" {
        vpc_id     = aws_vpc.main.id
        cidr_block = "10.1.1.0/24"
      }
      resource "aws_security_group" "web" {
        name_prefix = "web-"
        vpc_id      = aws_vpc.main.id
      }
      resource "aws_iam_role" "web" {
        name_prefix        = "web-"
        assume_role_policy = jsonencode(${JSON.stringify(TRUST)})
        tags               = { Team = "web" }
      }
      resource "aws_iam_role" "twin" {
        count              = 2
        name_prefix        = "web-twin-"
        assume_role_policy = jsonencode(${JSON.stringify(TRUST)})
      }
      output "ids" {
        value = { subnet = aws_subnet.app.id, group = aws_security_group.web.id, role = aws_iam_role.web.name }
      }`,
  });
  await terraformApply(folder);
  const { subnet, group, role } = JSON.parse(await terraform(folder, 'output', '-json', 'ids'));
  rmSync(path.join(folder, 'terraform.tfstate'));

  const policy = 'arn:aws:iam::aws:policy/ReadOnlyAccess';
  const ssh = ['--protocol', 'tcp', '--port', '22', '--cidr', '192.0.2.0/24'];
  await Promise.all([
    aws('iam', 'attach-role-policy', '--role-name', role, '--policy-arn', policy),
    aws('iam', 'tag-role', '--role-name', role, '--tags', 'Key=CostCentre,Value=42'),
    aws('ec2', 'authorize-security-group-ingress', '--group-id', group, ...ssh),
    // The same range as ours, in a VPC that is not.
    aws('ec2', 'create-vpc', '--cidr-block', '10.1.0.0/16'),
  ]);

  expect(new Set(Object.values((await generate(folder)).verdicts))).toEqual(new Set(['needs-discovery']));
  await discover(folder);
  const { verdicts, reasons, entry, spec, report } = await generate(folder, '--discovered', 'found');

  expect(verdicts, reasons).toEqual({
    'aws_vpc.main': 'ready',
    'aws_subnet.app': 'ready',
    'aws_security_group.web': 'ready',
    'aws_iam_role.web': 'ready',
    'aws_iam_role.twin[0]': 'needs-discovery',
    'aws_iam_role.twin[1]': 'needs-discovery',
  });
  expect(Object.values(entry('aws_subnet.app').adoptionFields)).toEqual([subnet]);
  expect(spec('aws_iam_role.web')).toMatchObject({ name: role, policies: [policy] });
  expect(spec('aws_iam_role.web').tags).toContainEqual({ key: 'CostCentre', value: '42' });
  expect(spec('aws_security_group.web').ingressRules).toMatchObject([
    { fromPort: 22, ipRanges: [{ cidrIP: '192.0.2.0/24' }] },
  ]);
  const drift = report.split('## Drift and assumptions')[1].split('\n## ')[0];
  for (const added of [policy, '192.0.2.0/24', 'CostCentre']) expect(drift).toContain(added);
  expect(report).toContain('Discovery found 2 candidates');
});

test('a stack with generated names, and one nested in it, become ready with no secret saved', async () => {
  const child = {
    Parameters: { Token: { Type: 'String' } },
    Resources: { Worker: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: TRUST } } },
    Outputs: { Echo: { Value: { Ref: 'Token' } } },
  };
  const parent = {
    Parameters: { Password: { Type: 'String', NoEcho: true } },
    Resources: {
      Network: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: '10.2.0.0/16' } },
      Web: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: TRUST } },
      Child: {
        Type: 'AWS::CloudFormation::Stack',
        Properties: {
          TemplateURL: 'https://templates.s3.amazonaws.com/child.json',
          Parameters: { Token: { Ref: 'Password' } },
        },
      },
    },
  };
  const folder = project({ 'parent.json': parent, 'child.json': child });
  await aws('s3api', 'create-bucket', '--bucket', 'templates');
  await Promise.all([
    aws('s3api', 'put-object', '--bucket', 'templates', '--key', 'child.json', '--body', `${folder}/child.json`),
    aws('iam', 'create-role', '--role-name', 'stranger', '--assume-role-policy-document', JSON.stringify(TRUST)),
  ]);
  const stack = ['--stack-name', 'shop', '--template-body', JSON.stringify(parent)];
  await aws(
    'cloudformation',
    'create-stack',
    ...stack,
    '--parameters',
    `ParameterKey=Password,ParameterValue=${SECRET}`,
  );

  const each = (verdict: string) => ({ Network: verdict, Web: verdict, Child: 'skipped', 'Child/Worker': verdict });
  expect((await generate(folder)).verdicts).toEqual(each('needs-discovery'));
  const saved = await discover(folder);
  const { verdicts, reasons, spec } = await generate(folder, '--discovered', 'found');

  expect(verdicts, reasons).toEqual(each('ready'));
  const roles = await aws('iam', 'list-roles', '--query', 'Roles[].RoleName');
  expect([spec('Web').name, spec('Child/Worker').name, 'stranger'].sort()).toEqual(roles.sort());
  expect(saved).toContain('"ParameterKey": "Token"');
  expect(saved).not.toContain(SECRET);
  expect(saved).not.toContain('stranger');
});
