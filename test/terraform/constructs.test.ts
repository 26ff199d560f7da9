import { describe, expect, test } from 'vitest';
import { planOf } from '../kinds/support.js';
import { role } from '../plan/support.js';
import { plain, read, state } from './support.js';

const queue = (name, more = '') => `resource "aws_sqs_queue" "${name}" {\n name = "${name}"\n ${more}\n}\n`;
const withVariable = (name, value) => ({ settings: { variables: [{ name, value }] } });

// The addresses and values are those that OpenTofu 1.11.5 plans.
describe("OpenTofu's enabled", () => {
  const files = {
    'main.tofu': `
      variable "on" { type = bool }
      ${queue('a', 'lifecycle { enabled = var.on }')}
      module "m" {
        source = "./m"
        lifecycle { enabled = var.on }
      }
      ${queue('b', 'tags = { a = aws_sqs_queue.a != null ? aws_sqs_queue.a.name : "none", m = module.m == null }')}`,
    'm/main.tf': `${queue('c')}output "name" { value = "c" }`,
  };

  test.each([
    [true, ['aws_sqs_queue.a', 'aws_sqs_queue.b', 'module.m.aws_sqs_queue.c'], { a: 'a', m: false }],
    [false, ['aws_sqs_queue.b'], { a: 'none', m: true }],
  ])('when %s', async (on, addresses, tags) => {
    const estate = await read(files, withVariable('on', on));
    expect([estate.addresses, estate.declared('aws_sqs_queue.b').tags, estate.codes]).toEqual([addresses, tags, []]);
  });

  test('when unknown, leaves existence to the state', async () => {
    const existence = async (more) =>
      (await read({ ...files, ...more })).resources.map(({ name, exists }) => `${name} ${plain(exists)}`);
    expect(await existence({})).toEqual(['a ?input', 'b true', 'c ?input']);
    const deployed = state(['aws_sqs_queue.a', { name: 'a' }], ['aws_sqs_queue.b', { name: 'b' }]);
    expect(await existence({ 'terraform.tfstate': deployed })).toEqual(['a true', 'b true']);
  });

  test('attaches no policy that is switched off', async () => {
    const attachment = `resource "aws_iam_role_policy_attachment" "admin" {
      role       = aws_iam_role.app.name
      policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
      lifecycle { enabled = false }
    }`;
    const { object } = await planOf({ 'main.tofu': `${role('app')}\n${attachment}` }, { trustSource: true });
    expect(object('aws_iam_role.app').verdict).toBe('ready');
    expect(object('aws_iam_role.app').spec).not.toHaveProperty('policies');
  });

  test('is read from JSON, and refused beside count', async () => {
    const call = { module: { m: { source: './m', lifecycle: { enabled: false } } } };
    expect((await read({ 'main.tf.json': call, 'm/main.tf': queue('c') })).addresses).toEqual([]);
    expect((await read(queue('a', 'count = 1\nlifecycle { enabled = false }'))).codes).toEqual(['invalid-expression']);
  });
});

describe('a construct that is not known', () => {
  const call = (more = '') => `module "m" {\n source = "./m"\n ${more}\n}\n`;

  test.each([
    ['in a lifecycle', queue('b', 'lifecycle { paused = true }') + call(), ['a', 'c']],
    ['in a module call', call('when = false'), ['a']],
    ["in a call's lifecycle", call('lifecycle { paused = true }'), ['a']],
    ['in a variable', `variable "v" { from_env = "V" }\n${call()}`, []],
    ['in the settings', `terraform { name_prefix = "x" }\n${call()}`, []],
    ['at the top', `overlay "prod" {}\n${call()}`, []],
  ])('%s holds what it may affect', async (_, source, ready) => {
    const { plan } = await planOf({ 'main.tf': queue('a') + source, 'm/main.tf': queue('c') }, { trustSource: true });
    expect(plan.objects.filter(({ verdict }) => verdict === 'ready').map(({ spec }) => spec.queueName)).toEqual(ready);
    expect(plan.diagnostics).toMatchObject([{ severity: 'warning', code: expect.stringMatching(/^unknown-/) }]);
  });

  test('in a child holds its parent', async () => {
    const attachment = `resource "aws_iam_role_policy_attachment" "a" {
      role       = aws_iam_role.app.name
      policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
      lifecycle { paused = true }
    }`;
    const { entry } = await planOf({ 'main.tf': `${role('app')}\n${attachment}` }, { trustSource: true });
    expect(entry('aws_iam_role.app')).toMatchObject({
      verdict: 'observe',
      reasons: [expect.stringContaining('paused')],
    });
  });
});

// As Terraform 1.15 plans them.
describe('a module source that is an expression', () => {
  const files = (source, variable = 'default = "small"') => ({
    'main.tf': `variable "size" {\n${variable}\nconst = true\n}\nlocals { at = "./modules/\${var.size}" }\nmodule "m" { source = ${source} }`,
    'modules/small/main.tf': queue('small'),
    'modules/large/main.tf': queue('large'),
  });
  const outline = ({ deployments, addresses }) => [deployments.map(({ id }) => id), addresses];

  test.each(['"./modules/${var.size}"', 'local.at', 'var.size == "small" ? "./modules/small" : "./modules/large"'])(
    '%s is followed, and neither module is a root',
    async (source) => {
      expect(outline(await read(files(source)))).toEqual([['.'], ['module.m.aws_sqs_queue.small']]);
      const large = await read(files(source), withVariable('size', 'large'));
      expect([outline(large), large.codes]).toEqual([[['.'], ['module.m.aws_sqs_queue.large']], ['not-a-root']]);
    },
  );

  test('that only evaluation can tell is no root either', async () => {
    const estate = await read(files('format("./modules/%s", var.size)'));
    expect(estate.deployments.map(({ id }) => id)).not.toContain('modules/small');
  });

  test('that is unknown names its variable', async () => {
    const { deployments, diagnostics } = await read(files('local.at', 'type = string'));
    expect(deployments).toMatchObject([{ id: '.', incomplete: [expect.stringContaining('var.size has no value')] }]);
    expect(diagnostics.at(-1)).toMatchObject({
      code: 'undecidable-source',
      remedy: expect.stringContaining('--var size'),
    });
  });

  test('takes no root for a module that has a provider of its own', async () => {
    const estate = await read({
      ...files('local.at'),
      'modules/large/p.tf': 'provider "aws" { region = "eu-west-1" }',
    });
    expect(estate.deployments.map(({ id }) => id)).toEqual(['.', 'modules/large']);
  });
});

test("an output's type converts its value", async () => {
  const estate = await read({
    'main.tf': `module "m" { source = "./m" }\n${queue('a', 'tags = { all = join(",", module.m.names) }')}`,
    'm/main.tf': 'output "names" {\n type = set(string)\n value = ["b", "a", "b"]\n}',
  });
  expect(estate.declared('aws_sqs_queue.a').tags).toEqual({ all: 'a,b' });
});

describe('a provider is known by its source', () => {
  const requires = (name, source = 'hashicorp/aws') =>
    `terraform {\n required_providers { ${name} = { source = "${source}" } }\n}\n`;
  const provider = (name, more = '') =>
    `provider "${name}" {\n region = "eu-north-1"\n default_tags { tags = { Owner = "billing" } }\n ${more}\n}\n`;
  const call = (more = '') => `module "m" {\n source = "./m"\n ${more}\n}`;
  const json = {
    terraform: { required_providers: { amazon: { source: 'registry.terraform.io/HashiCorp/aws' } } },
    provider: { amazon: { region: 'eu-north-1', default_tags: { tags: { Owner: 'billing' } } } },
  };

  test.each([
    ['in the same module', { 'main.tf': requires('amazon') + provider('amazon') + queue('a') }],
    ['in JSON', { 'p.tf.json': json, 'main.tf': queue('a') }],
    ['named in the root', { 'main.tf': requires('amazon') + provider('amazon') + call(), 'm/main.tf': queue('a') }],
    [
      'named in the module',
      { 'main.tf': provider('aws') + call(), 'm/main.tf': requires('amazon') + queue('a', 'provider = amazon') },
    ],
    [
      'passed by alias',
      {
        'main.tf': provider('aws', 'alias = "north"') + call('providers = { amazon = aws.north }'),
        'm/main.tf': requires('amazon') + queue('a'),
      },
    ],
  ])('%s', async (_, files) => {
    const [{ environment, inheritedTags }] = (await read(files)).resources;
    expect([plain(environment.region), plain(inheritedTags)]).toEqual(['eu-north-1', { Owner: 'billing' }]);
  });

  test('so a fork of the same name is not inherited', async () => {
    const files = { 'main.tf': requires('aws', 'acme/aws') + provider('aws') + call(), 'm/main.tf': queue('a') };
    expect((await read(files)).resources[0].inheritedTags).toBeUndefined();
  });
});

test.each([
  ['cloud {\n workspaces { name = "billing-prod" }\n}', undefined, 'billing-prod'],
  ['cloud {\n workspaces { tags = ["billing"] }\n}', 'billing-eu', 'billing-eu'],
  ['cloud {\n workspaces { tags = ["billing"] }\n}', undefined, '?environment'],
  ['cloud {}', undefined, '?environment'],
  ['backend "remote" {\n workspaces { prefix = "billing-" }\n}', 'prod', '?environment'],
  ['backend "s3" {}', undefined, '?environment'],
])('with %j and %s selected, the workspace is %s', async (backend, selected, expected) => {
  const estate = await read({
    'main.tf': `terraform {\n${backend}\n}\nresource "aws_sqs_queue" "a" { name = terraform.workspace }`,
    ...(selected && { '.terraform/environment': selected }),
  });
  expect(estate.declared('aws_sqs_queue.a').name).toBe(expected);
});

test("another provider's block may be read as an object", async () => {
  const estate = await read(`
    resource "datadog_integration_aws_account" "a" {
      auth_config {
        role { name = "x" }
      }
    }
    resource "aws_sqs_queue" "q" { name = datadog_integration_aws_account.a.auth_config.role.external_id }`);
  expect(estate.codes).toEqual([]);
  expect(estate.declared('aws_sqs_queue.q')).toEqual({ name: '?computed' });
});
