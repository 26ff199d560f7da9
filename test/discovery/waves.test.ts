import { describe, expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';
import { stackResources } from '../without-code/support.js';
import { roleReplies, roleSource, SECRET, scriptFor } from './support.js';

describe.skipIf(process.platform === 'win32')('the script of one wave', { timeout: 60_000 }, () => {
  const ONLY_A = { only: ['aws_iam_role.a'] };

  test('reads no other wave', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"') + roleSource('b', 'name = "b"'), ONLY_A);
    expect(script.run(roleReplies('a'))).toMatchObject({ status: 0, calls: Object.keys(roleReplies('a')).sort() });
    expect((await script.replan()).object('aws_iam_role.a').verdict).toBe('ready');
  });

  test('does not give its region to another wave that names none', async () => {
    const source = `
      resource "aws_sqs_queue" "a" {
        name   = "a"
        region = "eu-north-1"
      }
      resource "aws_sqs_queue" "b" { name = "b" }`;
    const script = await scriptFor(source, { only: ['aws_sqs_queue.a'], region: undefined });
    expect(script.run({}).log).toMatchObject([{ region: 'eu-north-1' }]);
    const whole = await planOf({ 'main.tf': source }, { region: undefined, discovered: script.at('found') });
    // That of AWS_REGION, as after the whole estate's script.
    expect(whole.object('aws_sqs_queue.b').region).toBe('us-west-2');
  });

  test('reads no other resource of its stack', async () => {
    const role = { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: { Id: 'x' } } };
    const template = { 'shop.json': { Resources: { A: role, B: role } } };
    const script = await scriptFor(template, { stack: 'shop', only: ['A'] });
    const replies = {
      'cloudformation describe-stacks --stack-name shop': { Stacks: [{ StackName: 'shop' }] },
      ...stackResources('shop', { A: [role.Type, 'shop-A-1'], B: [role.Type, 'shop-B-1'] }),
      ...roleReplies('shop-A-1'),
    };
    expect(script.run(replies)).toMatchObject({ status: 0, calls: Object.keys(replies).sort() });
    expect((await script.replan()).object('A').verdict).toBe('ready');
  });

  test('finds what of other waves it refers to, since it is matched by that', async () => {
    const source = `
      resource "aws_vpc" "main" { cidr_block = "10.1.0.0/16" }
      resource "aws_sqs_queue" "unrelated" { name = "unrelated" }
      resource "aws_subnet" "app" {
        vpc_id     = aws_vpc.main.id
        cidr_block = "10.1.1.0/24"
      }
      resource "aws_nat_gateway" "out" {
        subnet_id         = aws_subnet.app.id
        connectivity_type = "private"
      }`;
    const script = await scriptFor(source, { only: ['aws_nat_gateway.out'] });
    expect(script.run({}).calls).toEqual(['ec2 describe-nat-gateways', 'ec2 describe-subnets', 'ec2 describe-vpcs']);
  });

  test("masks another wave's secret, which its listing reaches", async () => {
    const other = roleSource('b', 'name = "web-b"\n description = var.s');
    const source = `variable "s" { sensitive = true }\n${roleSource('a', 'name_prefix = "web-"')}${other}`;
    const script = await scriptFor(source, ONLY_A);
    const { calls } = script.run({
      'iam list-roles': { Roles: [{ RoleName: 'web-b', Description: SECRET }] },
      ...roleReplies('web-b', { Description: SECRET }),
    });
    expect(calls).toContain('iam get-role --role-name web-b');
    expect(script.saved()).not.toContain(SECRET);
  });

  test("masks another wave's secret, which a look-up reaches", async () => {
    const source = `
      variable "s" { sensitive = true }
      data "aws_iam_role" "shared" { name = "shared" }
      resource "aws_sqs_queue" "a" {
        name = "a"
        tags = { Reader = data.aws_iam_role.shared.arn }
      }
      ${roleSource('b', 'name = "b"\n description = var.s')}`;
    const script = await scriptFor(source, { only: ['aws_sqs_queue.a'] });
    script.run({ 'iam list-roles': { Roles: [{ RoleName: 'b', Description: SECRET }] } });
    expect(script.saved()).toContain('"Description": "****"');
    expect(script.saved()).not.toContain(SECRET);
  });
});
