import { expect, test } from 'vitest';
import { plain, read, state } from './support.js';

const ARN = 'arn:aws:sqs:eu-west-1:012345678901:q';

test('state supplies values, data sources and the environment, and differences are reported', async () => {
  const estate = await read({
    'main.tf': `data "aws_ami" "a" {}
      resource "aws_q" "q" { name = "declared" }
      resource "aws_q" "new" { x = [aws_q.q.name, data.aws_ami.a.id] }`,
    'terraform.tfstate': state(
      ['aws_q.q', { name: 'deployed', arn: ARN }],
      ['aws_q.old', { id: 'old' }],
      ['data.aws_ami.a', { id: 'ami-1' }],
    ),
  });
  expect(estate.attribute('aws_q.new', 'x').items).toMatchObject([
    { value: 'deployed', refersTo: { resource: '.::aws_q.q', attribute: 'name' } },
    { value: 'ami-1' },
  ]);
  expect(estate.declared('aws_q.q')).toEqual({ name: 'declared' });
  expect(Object.values(estate.resource('aws_q.q').environment).map(plain)).toEqual(['eu-west-1', '012345678901']);
  expect(estate.resource('aws_q.old').attributes).toBeUndefined();
  expect(estate.resource('aws_q.old').doubts).toHaveLength(1);
  expect(estate.diagnostics).toMatchObject([
    { code: 'not-in-state', subject: '.::aws_q.new' },
    { code: 'only-in-state', subject: '.::aws_q.old' },
  ]);
});

test('keys that the source cannot decide come from state', async () => {
  const estate = await read({
    'main.tf': 'variable "v" {}\nmodule "m" {\n source = "./m"\n for_each = var.v\n name = each.key\n}',
    'm/main.tf': 'variable "name" {}\nresource "t" "t" { x = var.name }',
    'terraform.tfstate': state(['module.m["a.b"].t.t', {}]),
  });
  expect(estate.declared('module.m["a.b"].t.t')).toEqual({ x: 'a.b' });
  expect(estate.diagnostics).toEqual([]);
});

test('moved blocks, chained and across modules', async () => {
  const moved = (from, to) => `moved {\n from = ${from}\n to = ${to}\n}\n`;
  const estate = await read({
    'main.tf': `resource "t" "c" { for_each = toset(["k"]) }
      resource "t" "counted" { count = 1 }
      module "new" { source = "./m" }
      ${moved('t.b', 't.c["k"]')}${moved('t.a', 't.b')}${moved('module.old', 'module.new')}`,
    'm/main.tf': `resource "t" "y" {}\n${moved('t.x', 't.y')}`,
    'terraform.tfstate': state(['t.a', { id: 1 }], ['t.counted', { id: 2 }], ['module.old.t.x', { id: 3 }]),
  });
  expect(estate.resources.map(({ address, deployed }) => [address, plain(deployed).id])).toEqual([
    ['t.c["k"]', 1],
    ['t.counted[0]', 2],
    ['module.new.t.y', 3],
  ]);
});

test('import blocks give identifiers', async () => {
  const estate = await read(`resource "t" "t" { for_each = toset(["a"]) }
    import {
      for_each = { a = "vpc-1", gone = "vpc-2" }
      to       = t.t[each.key]
      id       = each.value
    }`);
  expect(estate.resource('t.t["a"]').physicalId).toBe('vpc-1');
  expect(estate.codes).toEqual(['unused-import']);
});

test('secrets in state are marked, whether or not it says so', async () => {
  const path = [
    { type: 'get_attr', value: 'list' },
    { type: 'index', value: { value: 1, type: 'number' } },
  ];
  const estate = await read({
    'main.tf': `resource "random_password" "p" {}
      resource "t" "t" { tags = { a = random_password.p.result, b = "b" } }`,
    'terraform.tfstate': state(
      ['random_password.p', { result: 'x' }],
      ['t.t', { master_password: 'x', list: ['a', 'x'], tags: { a: 'x', b: 'b' } }, { sensitive_attributes: [path] }],
    ),
  });
  expect(plain(estate.resource('t.t').deployed)).toEqual({
    master_password: 'SECRET',
    list: ['a', 'SECRET'],
    tags: { a: 'SECRET', b: 'b' },
  });
});

test('each --state goes to the root that it fits', async () => {
  const shown = { mode: 'managed', type: 't', name: 'b', values: { x: 1, y: 2 }, sensitive_values: { y: true } };
  const estate = await read(
    {
      'a/main.tf': 'resource "t" "shared" {}',
      'b/main.tf': 'resource "t" "shared" {}\nresource "t" "b" {}',
      'shown.json': { format_version: '1.0', values: { root_module: { resources: [shown] } } },
      'unclear.json': state(['t.shared', {}]),
      'pulumi.json': { version: 3, deployment: {} },
      'other.json': { hello: 1 },
    },
    { stateFiles: ['shown.json', 'unclear.json', 'pulumi.json', 'other.json'] },
  );
  expect(estate.deployments.map(({ stateFiles }) => stateFiles)).toEqual([[], ['shown.json']]);
  expect(plain(estate.resource('t.b').deployed)).toEqual({ x: 1, y: 'SECRET' });
  expect(estate.codes).toEqual(['unmatched-state', 'invalid-state', 'not-in-state']);
});

test('the selected workspace names the state', async () => {
  const estate = await read({
    'main.tf': 'resource "t" "t" { x = terraform.workspace }',
    '.terraform/environment': 'prod',
    'terraform.tfstate.d/prod/terraform.tfstate': state(['t.t', {}]),
  });
  expect(estate.declared('t.t')).toEqual({ x: 'prod' });
  expect(estate.deployments[0].stateFiles).toEqual(['terraform.tfstate.d/prod/terraform.tfstate']);
});

test('tags_all keeps the secrecy of the tags that it repeats', async () => {
  const tags_all = { own: 'x', inherited: 'x', open: 'a' };
  const path = [
    { type: 'get_attr', value: 'tags' },
    { type: 'index', value: { value: 'own', type: 'string' } },
  ];
  const estate = await read({
    'main.tf': `provider "aws" {
        default_tags { tags = { inherited = sensitive("x") } }
      }
      resource "aws_t" "t" { tags = { own = sensitive("x"), open = "a" } }`,
    'terraform.tfstate': state(
      ['aws_t.t', { tags: { own: 'x', open: 'a' }, tags_all }],
      ['aws_t.old', { tags: { own: 'x', open: 'a' }, tags_all }, { sensitive_attributes: [path] }],
    ),
  });
  const hidden = { own: 'SECRET', inherited: 'SECRET', open: 'a' };
  expect(estate.resources.map(({ deployed }) => plain(deployed).tags_all)).toEqual([hidden, hidden]);
});

test.each([
  ['vpc-1@eu-west-1', 'vpc-1', 'eu-west-1'],
  ['vpc-1@us-gov-west-1', 'vpc-1', 'us-gov-west-1'],
  ['ann@example.com', 'ann@example.com', 'us-east-1'],
])('the import id %s names %s in %s', async (id, physicalId, region) => {
  const source = `resource "aws_t" "t" {}\nimport {\n to = aws_t.t\n id = "${id}"\n}`;
  const estate = await read(source, { settings: { region: 'us-east-1' } });
  expect(estate.resource('aws_t.t')).toMatchObject({ physicalId, environment: { region: { value: region } } });
});
