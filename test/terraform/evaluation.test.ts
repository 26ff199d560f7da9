import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/eval/resolve.js';
import { NO_DISCOVERY } from '../../src/model/aws-call.js';
import { stringValue } from '../../src/model/value.js';
import { plain, read } from './support.js';

const CONTEXT = `
variable "missing" {}
variable "hidden" {
  default   = { password = "hunter2" }
  sensitive = true
}
resource "aws_vpc" "v" {
  count      = 2
  cidr_block = "10.\${count.index}.0.0/16"
  options { a = 1 }
}
resource "aws_vpc" "none" { count = 0 }
`;

async function evaluated(expression) {
  const estate = await read(`${CONTEXT}resource "t" "t" {\n x = ${expression}\n}`);
  expect(estate.diagnostics).toEqual([]);
  return estate.attribute('t.t', 'x');
}

describe('unknowns and secrets', () => {
  test.each([
    ['try(var.missing.a, "fallback")', '?input'],
    ['try([{ a = 1 }[var.missing]], [])', '?input'],
    ['can(var.missing.a)', '?input'],
    ['var.missing ? 1 : 2', '?input'],
    ['[for x in [1] : x if var.missing]', '?input'],
    ['{ (var.missing) = 1 }', '?input'],
    ['var.missing && false', false],
    ['true || {}.nothing', true],
    ['true ? 1 : {}.nothing', 1],
    ['can("x${var.missing.a}")', '?input'],
    ['[dirname(path.cwd), basename(path.cwd) == basename(abspath(path.root))]', ['?impure', true]],
    ['slice(var.missing, 1, 3)', ['?input', '?input']],
    ['try(slice(var.missing, 1, 3), [])', '?input'],
    ['timestamp()', '?impure'],
    ['aws_vpc.v[*].cidr_block', ['10.0.0.0/16', '10.1.0.0/16']],
    ['length(aws_vpc.v[*].id)', 2],
    ['aws_vpc.v[0].id != null', true],
    ['aws_vpc.v[0].ipv6_cidr_block != ""', '?computed'],
    ['try(aws_vpc.none[0].id, "none")', 'none'],
    ['lookup(aws_vpc.v[0], "owner_id", "fallback")', '?computed'],
    ['try(merge(aws_vpc.v[0], {}).owner_id, "fallback")', '?computed'],
    ['lookup(merge(aws_vpc.v[0], {}), "owner_id", "fallback")', '?computed'],
    ['contains(keys(aws_vpc.v[0]), "owner_id")', '?computed'],
    ['[length(aws_vpc.v[0]), values(aws_vpc.v[0])]', ['?computed', '?computed']],
    ['[for name, _ in aws_vpc.v[0] : name]', '?computed'],
    ['keys({ "*" = var.missing })', ['*']],
    ['[aws_vpc.v[0].options[0].a, try(aws_vpc.v[0].options[0].b, 0)]', [1, '?computed']],
    ['jsonencode(aws_vpc.v[0])', '?computed'],
    ['upper("x${var.hidden.password}")', 'SECRET'],
    ['[for k, v in var.hidden : v]', 'SECRET'],
    ['[sensitive(1), nonsensitive(sensitive(1)), issensitive(var.hidden)]', ['SECRET', 1, true]],
  ])('%s', async (expression, expected) => {
    expect(plain(await evaluated(expression))).toEqual(expected);
  });

  test('a reference survives try', async () => {
    const { refersTo } = await evaluated('try(aws_vpc.v[1].id, "")');
    expect(refersTo).toEqual({ resource: '.::aws_vpc.v[1]', attribute: 'id' });
  });

  test.each([
    ['"${aws_vpc.v[0].id}/x"', 'vpc-1/x'],
    ['split("-", aws_vpc.v[0].id)[1]', '1'],
    ['try(tonumber(aws_vpc.v[0].id), "fallback")', 'fallback'],
    ['can(tonumber(aws_vpc.v[0].id))', false],
    ['aws_vpc.v[0].id == "vpc-1" ? "yes" : "no"', 'yes'],
    ['{ for v in [aws_vpc.v[0].id] : v => 1 }', { 'vpc-1': 1 }],
  ])('%s is finished once the id is found', async (expression, expected) => {
    expect(plain(resolve(await evaluated(expression), () => stringValue('vpc-1')))).toEqual(expected);
  });
});

test('count, for_each and dynamic blocks', async () => {
  const estate = await read(`${CONTEXT}
    resource "aws_subnet" "s" {
      for_each = { for v in aws_vpc.v : v.cidr_block => v }
      vpc_id   = each.value.id
      rule { port = 1 }
      dynamic "rule" {
        for_each = toset([3, 2])
        iterator = it
        content { port = it.value }
      }
      dynamic "other" {
        for_each = var.missing
        content {}
      }
      depends_on = [aws_vpc.v]
      lifecycle { ignore_changes = [tags["a"], rule] }
    }
    resource "t" "maybe" { count = var.missing ? 1 : 0 }`);
  const address = 'aws_subnet.s["10.1.0.0/16"]';
  expect(estate.declared(address)).toEqual({
    vpc_id: '?computed',
    rule: [{ port: 1 }, { port: 2 }, { port: 3 }],
    other: '?input',
  });
  expect(estate.attribute(address, 'vpc_id').refersTo.resource).toBe('.::aws_vpc.v[1]');
  expect(estate.resource(address)).toMatchObject({
    key: '10.1.0.0/16',
    ignoredChanges: ['tags.a', 'rule'],
    dependsOn: ['.::aws_vpc.v[0]', '.::aws_vpc.v[1]'],
  });
  expect(estate.resource('t.maybe[?]').exists.why.remedy).toContain('--var missing=');
  expect(estate.codes).toEqual(['undecidable-count']);
});

test('resources may name each other, but locals may not', async () => {
  const estate = await read(`
    resource "g" "a" { peer = g.b.id }
    resource "g" "b" { peer = g.a.id }
    resource "g" "c" { x = try(local.a, "fallback") }
    locals {
      a = local.b
      b = local.a
    }`);
  expect(estate.attribute('g.b', 'peer').refersTo.resource).toBe('.::g.a');
  expect(estate.declared('g.c')).toEqual({ x: '?error' });
  expect(estate.diagnostics).toMatchObject([{ code: 'invalid-expression', at: { line: 6 } }]);
});

test('variables follow the order of precedence, and are converted', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const from = (start, label) => names.slice(start).map((name) => `${name} = "${label}"`);
  const estate = await read(
    {
      'main.tf': `${names.map((name) => `variable "${name}" { default = "default" }`).join('\n')}
        variable "o" { type = list(object({ n = number, s = optional(string, "s") })) }
        resource "t" "t" { x = [${names.map((name) => `var.${name}`)}, var.o] }`,
      'terraform.tfvars': from(1, 'tfvars').join('\n'),
      'a.auto.tfvars': from(2, 'auto').join('\n'),
      'b.auto.tfvars.json': { d: '${json}', e: 'json' },
      'prod.tfvars': from(4, 'file').join('\n'),
    },
    {
      settings: {
        variables: [{ file: 'prod.tfvars' }, { name: 'f', value: '[1]' }, { name: 'o', value: '[{n="1"}]' }],
      },
    },
  );
  expect(estate.declared('t.t').x).toEqual(['default', 'tfvars', 'auto', '${json}', 'file', '[1]', [{ n: 1, s: 's' }]]);
});

test('file functions stay inside the scanned directory', async () => {
  const estate = await read({
    'main.tf': `resource "t" "t" {
      text    = templatefile("\${path.cwd}/files/a.tpl", { who = "you" })
      names   = fileset(path.module, "files/*")
      outside = try(file("../elsewhere"), "fallback")
    }`,
    'files/a.tpl': 'hello ${upper(who)}',
  });
  expect(estate.declared('t.t')).toEqual({ text: 'hello YOU', names: ['files/a.tpl'], outside: '?unsupported' });
});

test('a policy document merges its sources and may name its own resource', async () => {
  const estate = await read(`
    data "aws_iam_policy_document" "base" {
      statement {
        sid     = "Replaced"
        actions = ["old"]
      }
    }
    data "aws_iam_policy_document" "p" {
      source_policy_documents   = [data.aws_iam_policy_document.base.json]
      override_policy_documents = [jsonencode({ Statement = [{ Sid = "Replaced", Effect = "Deny" }] })]
      statement {
        actions   = ["a", "b"]
        resources = ["\${q.q.arn}/&{aws:username}"]
        principals {
          type        = "*"
          identifiers = ["*"]
        }
        condition {
          test     = "Bool"
          variable = "aws:SecureTransport"
          values   = [false]
        }
      }
    }
    resource "q" "q" { policy = data.aws_iam_policy_document.p.json }`);
  expect(JSON.parse(resolve(estate.attribute('q.q', 'policy'), () => stringValue('ARN')).value)).toEqual({
    Version: '2012-10-17',
    Statement: [
      { Sid: 'Replaced', Effect: 'Deny' },
      {
        Effect: 'Allow',
        Action: ['b', 'a'],
        Resource: 'ARN/${aws:username}',
        Principal: '*',
        Condition: { Bool: { 'aws:SecureTransport': 'false' } },
      },
    ],
  });
});

test('the identity, region and partition come from the provider or the settings', async () => {
  const source = `
    data "aws_caller_identity" "a" {}
    data "aws_region" "a" {}
    data "aws_partition" "a" {}
    resource "aws_t" "t" {
      x = [data.aws_caller_identity.a.account_id, data.aws_region.a.region, data.aws_partition.a.partition]
    }`;
  const given = await read(source, { settings: { region: 'cn-north-1', account: '012345678901' } });
  expect(given.declared('aws_t.t').x).toEqual(['012345678901', 'cn-north-1', 'aws-cn']);
  expect((await read(source)).declared('aws_t.t').x).toEqual(Array(3).fill('?environment'));
});

test('availability zones are asked for, then filtered', async () => {
  const source = (filter) => `
    provider "aws" { region = "eu-west-1" }
    data "aws_availability_zones" "z" {
      filter {
        name   = "zone-type"
        values = ["${filter}"]
      }
    }
    resource "t" "t" { x = data.aws_availability_zones.z.names }`;
  const zones = ['b', 'local', 'a'].map((ZoneName) => ({ ZoneName, ZoneType: ZoneName === 'local' ? 'local' : 'az' }));
  const discovery = { ...NO_DISCOVERY, reply: () => ({ is: 'answer', body: { AvailabilityZones: zones } }) };
  const { lookups } = await read(source('az'));
  expect(lookups).toMatchObject([{ region: 'eu-west-1', args: ['ec2', 'describe-availability-zones'] }]);
  expect((await read(source('az'), { discovery })).declared('t.t').x).toEqual(['a', 'b']);
  expect((await read(source('a*'), { discovery })).declared('t.t').x).toBe('?lookup');
});
