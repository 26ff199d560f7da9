import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkPlan } from '../../src/decommission/check-plan.js';
import { Literals } from '../../src/decommission/terraform/literal.js';
import { hasGit } from './git.js';
import { call, estate, stays, user } from './terraform-support.js';

// test/lab/release.test.ts has Terraform itself judge the same changes.
const ARN = 'arn:aws:iam::123456789012:user';
const MODULE = `variable "name" {}\n\n${user('this', 'var.name')}\noutput "arn" { value = aws_iam_user.this.arn }\n`;
const removedIn = (text: string) => Array.from(text.matchAll(/removed \{\n {2}from = (.*)/g), ([, from]) => from);

function stateOf(type: string, attributes: object, more = {}) {
  const entry = (name: string, instance: object) => ({ mode: 'managed', type, name, instances: [instance] });
  const other = type === 'aws_iam_user' ? [entry('b', { attributes: { id: 'b', name: 'b', path: '/' } })] : [];
  return { version: 4, resources: [entry('a', { attributes, ...more }), ...other] };
}

describe.skipIf(!hasGit)('a release patch', () => {
  test('removes what is promoted, with its folded children, and nothing else', async () => {
    const attachment =
      'resource "aws_iam_user_policy_attachment" "a" {\n  user = aws_iam_user.a.name\n  policy_arn = "arn:aws:iam::aws:policy/X"\n}\n';
    const { release, read } = estate({ 'main.tf': `# Users\n\n${user('a')}\n${attachment}\n${user('b')}` });
    const { after, steps } = await release({ only: ['aws_iam_user.a'] });
    expect(read('main.tf')).toBe(`# Users\n\n${user('b')}`);
    expect(removedIn(read('released.tf'))).toEqual(['aws_iam_user.a', 'aws_iam_user_policy_attachment.a']);
    expect(after.released).toEqual(['. aws_iam_user.a', '. aws_iam_user_policy_attachment.a']);
    expect(steps).toContain('git apply --ignore-whitespace ack-adoption/decommission/root.patch');
    expect(read('released.tf')).toContain('OpenTofu 1.10');

    await release();
    expect(removedIn(read('released.tf'))).toHaveLength(3);
  });

  test.each([{ observe: true }, { gated: true }])('is not written with %o', async (options) => {
    expect((await estate({ 'main.tf': user('a') }).generate(options)).patches).toEqual([]);
  });

  test('gives what stays the values that it reads, and no others', async () => {
    const main = `${user('a')}\n${user('n', '"n${count.index}"', 'count = 2')}\n${user('k', 'each.key', 'for_each = toset(["x"])')}
${stays('"${resource.aws_iam_user.a.arn}/*"', 'depends_on = [aws_iam_user.a, data.aws_region.here, aws_iam_user.n[0]]')}
data "aws_region" "here" {
  depends_on = [
    aws_iam_user.k, # first
  ]
}
output "names" { value = aws_iam_user.n[*].name }
output "arns" { value = { for key, one in aws_iam_user.k : key => one.arn } }
`;
    const { release, read } = estate({ 'main.tf': main });
    await release();
    expect(read('main.tf')).toBe(`# ACK manages what was aws_iam_user.a.
locals {
  released_aws_iam_user_a = {
    arn = "${ARN}/a"
  }
}

# ACK manages what was aws_iam_user.n.
locals {
  released_aws_iam_user_n = [
    {
      name = "n0"
    },
    {
      name = "n1"
    },
  ]
}

# ACK manages what was aws_iam_user.k.
locals {
  released_aws_iam_user_k = {
    x = {
      arn = "${ARN}/x"
    }
  }
}

${stays('"${local.released_aws_iam_user_a.arn}/*"', 'depends_on = [data.aws_region.here]')}
data "aws_region" "here" {
}
output "names" { value = local.released_aws_iam_user_n[*].name }
output "arns" { value = { for key, one in local.released_aws_iam_user_k : key => one.arn } }
`);
  });

  test('takes a call whole, keeps its outputs, and leaves no root behind', async () => {
    const main = `${call('m', './m', 'name = "a"')}output "arn" { value = module.m.arn }\n`;
    const { release, read } = estate({ 'main.tf': main, 'm/main.tf': MODULE });
    expect((await release()).after.released).toEqual(['. module.m.aws_iam_user.this']);
    expect(removedIn(read('released.tf'))).toEqual(['module.m']);
    expect(read('main.tf')).toContain(`arn = "${ARN}/a"`);
    expect(read('m/main.tf')).toBe(MODULE);
  });

  test('keeps the call of a module with a provider block', async () => {
    const module = `provider "aws" { region = "eu-west-1" }\n${MODULE}`;
    const { release, read } = estate({ 'main.tf': call('m', './m', 'name = "a"'), 'm/main.tf': module });
    await release();
    expect(removedIn(read('released.tf'))).toEqual(['module.m.aws_iam_user.this']);
    expect(read('main.tf')).toBe(call('m', './m', 'name = "a"'));
    expect(read('m/main.tf')).toBe('provider "aws" { region = "eu-west-1" }\nvariable "name" {}\n\n');
  });

  test('drops keys of a for_each, wave after wave', async () => {
    const main = `${user('k', 'each.key', 'for_each = toset(["a", "b", "c"]) # all')}${stays('aws_iam_user.k["a"].arn')}`;
    const { release, read } = estate({ 'main.tf': main });
    await release({ only: ['aws_iam_user.k["a"]'] });
    const { after } = await release({ only: ['aws_iam_user.k["b"]'] });
    expect(after.released).toEqual(['. aws_iam_user.k["a"]', '. aws_iam_user.k["b"]']);
    expect(read('released.tf')).toContain('from = aws_iam_user.k["b"]\n  to   = aws_iam_user.k_released_b');
    expect((await release()).after.released).toHaveLength(3);
  });

  test('tells the instances of a repeated module apart', async () => {
    const { release, read } = estate({
      'main.tf': call('o', './outer', 'for_each = toset(["a", "b"])\n  name = each.key'),
      'outer/main.tf': `variable "name" {}\n${call('i', '../inner', 'count = 1\n  name = var.name')}`,
      'inner/main.tf': MODULE + stays('aws_iam_user.this.arn'),
    });
    await release();
    expect(read('main.tf')).toContain('released_instance = each.key');
    expect(read('outer/main.tf')).toContain('released_instance = "${var.released_instance}/${count.index}"');
    expect(read('inner/main.tf')).toContain(`"b/0" = {\n      arn = "${ARN}/b"\n    }\n  }[var.released_instance]`);
  });

  test.each([
    ['for_each = toset(["a"])', 'a', 'each.key'],
    ['count = 1', '"0"', 'count.index'],
  ])('gives no later instance the values of the only one, with %s', async (repeat, key, passed) => {
    const { release, read } = estate({
      'main.tf': call('m', './m', `${repeat}\n  name = "a"`),
      'm/main.tf': MODULE + stays('aws_iam_user.this.arn'),
    });
    await release();
    expect(read('main.tf')).toContain(`released_instance = ${passed}`);
    expect(read('m/main.tf')).toContain(`${key} = {\n      arn = "${ARN}/a"\n    }\n  }[var.released_instance]`);
  });

  test('removes imports and overrides, and reads a file as people save it', async () => {
    const files = {
      'main.tf': `${user('z')}import {\n  to = aws_iam_user.z\n  id = "z"\n}\n${stays('aws_iam_user.z.name')}`,
      'a_override.tf': 'resource "aws_iam_user" "z" { path = "/" }\n',
    };
    const clean = estate(files);
    const saved = estate({ ...files, 'main.tf': files['main.tf'].replaceAll('\n', '\r\n') });
    expect((await saved.release()).patch).toBe((await clean.release()).patch);
    expect(clean.read('a_override.tf')).toBe('');
    expect(clean.read('main.tf')).not.toContain('import');
    await estate({ ...files, 'main.tf': `\uFEFF${files['main.tf']}` }).release();
  });

  test('warns before it releases part of a graph instance', async () => {
    const waiting = user('other', '"other"', 'lifecycle { ignore_changes = [tags] }');
    const { generate } = estate({ 'main.tf': call('m', './m', 'name = "a"'), 'm/main.tf': MODULE + waiting });
    expect((await generate()).steps).toMatch(/Promote these first.*\n\n- `module.m.aws_iam_user.other`\n/);
  });

  test('is told from deleting the block while the state is behind', async () => {
    const state = stateOf('aws_iam_user', { id: 'a', name: 'a' });
    const files = { 'main.tf': user('a') + user('b'), 'terraform.tfstate': state };
    expect((await estate(files).release()).after.codes).toEqual(['released-still-in-state']);
    expect((await estate({ ...files, 'main.tf': user('b') }).generate()).codes).toContain('only-in-state');
  });

  test('keeps the types of collections', async () => {
    const zone = { id: 'Z1', zone_id: 'Z1', name: 'example.com', name_servers: ['b', 'a'], tags: { A: '${x}' } };
    const { release, read } = estate({
      'main.tf': `resource "aws_route53_zone" "a" { name = "example.com" }
${stays('[aws_route53_zone.a.name_servers, aws_route53_zone.a.tags]')}`,
      'terraform.tfstate': stateOf('aws_route53_zone', zone),
    });
    await release();
    expect(read('main.tf')).toContain('name_servers = tolist(["b", "a"])\n    tags = tomap({\n      A = "$${x}"');
  });

  test.each([
    ['a secret default', 'variable "v" {\n  sensitive = true\n  default = "s3cr3t-value" }\n'],
    [
      'a local that becomes a password',
      'resource "x_db" "d" { password = "${local.v}!" }\nlocals { v = "s3cr3t-value" }\n',
    ],
    ['a provider key', 'provider "aws" { secret_key = "s3cr3t-value" }\n'],
    ['a comment', '# the password is s3cr3t-value\n'],
    ['a call of sensitive', 'locals { v = sensitive("s3cr3t-value") }\n'],
  ])('does not quote %s from the line before a change', async (_, neighbour) => {
    const { release, read } = estate({ 'main.tf': neighbour + user('a') });
    expect((await release()).patch).not.toContain('s3cr3t');
    expect(read('main.tf')).toBe(neighbour);
  });

  test('does not quote a secret from a block that it removes', async () => {
    const module = `variable "pin" { sensitive = true }\n${user('this')}`;
    const { release, read } = estate({ 'main.tf': call('m', './m', 'pin = "8642"'), 'm/main.tf': module });
    expect((await release()).patch).not.toContain('8642"');
    expect(read('main.tf')).not.toContain('8642');
  });
});

describe.skipIf(!hasGit)('what has no safe patch is left out by name', () => {
  const sensitive = { sensitive_attributes: [[{ type: 'get_attr', value: 'unique_id' }]] };
  test.each([
    [
      'an unknown value',
      { 'a.tf': user('a') + stays('aws_iam_user.a.unique_id') },
      'a.tf:5 stays, and reads a value of it that is not known',
    ],
    ['a whole object', { 'a.tf': user('a') + stays('aws_iam_user.a') }, 'uses it as a whole'],
    ['JSON', { 'a.tf.json': { resource: { aws_iam_user: { a: { name: 'a' } } } } }, 'edits no JSON'],
    [
      'a reference in JSON',
      { 'a.tf': user('a'), 'o.tf.json': { output: { o: { value: '${aws_iam_user.a.arn}' } } } },
      'o.tf.json would have to change',
    ],
    [
      'a secret',
      {
        'a.tf': user('a') + stays('aws_iam_user.a.unique_id'),
        'terraform.tfstate': stateOf('aws_iam_user', { id: 'a', name: 'a', path: '/', unique_id: 'HUSH' }, sensitive),
      },
      'may be a secret',
    ],
  ])('%s', async (_, files, reason) => {
    const { leftOut, steps, patch, after, record } = await estate({ ...files, 'b.tf': user('b') }).release();
    expect(leftOut).toEqual(['aws_iam_user.a']);
    expect(steps.replaceAll('\\', '')).toContain(reason);
    expect(patch).toContain('# Left out: aws_iam_user.a.');
    expect(patch).not.toContain('HUSH');
    const plan = (a: string) => ({
      format_version: '1.2',
      planned_values: {},
      resource_changes: Object.entries({ a, b: 'forget' }).map(([name, action]) => ({
        address: `aws_iam_user.${name}`,
        mode: 'managed',
        change: { actions: [action] },
      })),
    });
    // It may stay, or be released by hand.
    for (const one of [record, after.record]) {
      expect(['no-op', 'forget', 'delete'].map((action) => checkPlan(one, plan(action)).passed)).toEqual([
        true,
        true,
        false,
      ]);
    }
    expect(after).toMatchObject({ promoted: ['. aws_iam_user.a'], released: ['. aws_iam_user.b'] });
  });

  test('part of a count, and the children of what stays', async () => {
    const main = `${user('n', '"n${count.index}"', 'count = 2')}resource "aws_iam_user_policy_attachment" "p" {
      user = aws_iam_user.n[0].name
      policy_arn = "arn:aws:iam::aws:policy/X"
    }`;
    const { leftOut, patches } = await estate({ 'main.tf': main }).generate({ only: ['aws_iam_user.n[0]'] });
    expect(leftOut).toEqual(['aws_iam_user.n[0]', 'aws_iam_user_policy_attachment.p']);
    expect(patches).toEqual([]);
  });

  test('a call whose output cannot be written, or that hides a module, gives up its resources one by one', async () => {
    const { folder, generate, read } = estate({
      'main.tf': call('m', './m', 'name = "a"') + stays('module.m.now') + call('n', './n', 'name = "b"'),
      'm/main.tf': `${MODULE}output "now" { value = timestamp() }\n`,
      'n/main.tf': MODULE,
    });
    await generate();
    writeFileSync(path.join(folder, 'n/more.tf'), call('unseen', 'acme/unseen/aws'));
    (await generate()).apply();
    expect(removedIn(read('released.tf'))).toEqual(['module.m.aws_iam_user.this', 'module.n.aws_iam_user.this']);
  });
});

test.each([
  ['aws_api_gateway_stage', 'variables', false],
  ['aws_apigatewayv2_stage', 'stage_variables', false],
  ['aws_cloudfront_distribution', 'origin', false],
  ['aws_ssm_patch_baseline', 'source', false],
  ['aws_pipes_pipe', 'source', true],
])('whether %s.%s may become a literal is %s, as for a manifest', (type, attribute, may) => {
  const literals = new Literals(new Map([['a', { type }]]), (value) => value);
  const write = () => literals.of({ is: 'string', value: 'hunter2', refersTo: { resource: 'a', attribute } }, []);
  if (may) expect(write()).toBe('"hunter2"');
  else expect(write).toThrow('may be a secret');
});
