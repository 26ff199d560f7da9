import { describe, expect, test } from 'vitest';
import { plain, read } from './support.js';

const QUEUE = `
variable "name" {
  type        = string
  description = "What it is for"
  validation {
    condition     = contains(["a", "b"], var.name)
    error_message = "No."
  }
}
variable "create" { default = true }
resource "aws_sqs_queue" "q" {
  count = var.create ? 1 : 0
  name  = "\${var.name}-jobs"
}
output "arn" { value = aws_sqs_queue.q[0].arn }
output "unread" { value = 1 }
output "token" {
  value     = "hunter2"
  sensitive = true
}`;

test('a module is a unit whose resources are derived from its inputs', async () => {
  const estate = await read({
    'main.tf': `module "m" {
        for_each = toset(["a", "b"])
        source   = "./modules/queue"
        name     = each.key
      }
      resource "t" "t" { x = [module.m["b"].arn, module.m["b"].token] }`,
    'modules/queue/main.tf': QUEUE,
  });
  const address = 'module.m["b"].aws_sqs_queue.q[0]';
  const input = (name) => ({ op: 'input', unit: '.::module.m["b"]', name });
  expect(estate.deployments.map(({ id }) => id)).toEqual(['.']);
  expect(estate.resource(address)).toMatchObject({ unit: '.::module.m["b"]', exists: { from: input('create') } });
  expect(estate.attribute(address, 'name')).toMatchObject({
    value: 'b-jobs',
    at: { file: 'modules/queue/main.tf', line: 13 },
    from: { operator: 'concat', args: [{ from: input('name') }, { value: '-jobs' }] },
  });
  const unit = estate.units[1];
  expect(unit).toMatchObject({ key: 'b', definition: 'modules/queue', definitionName: 'queue' });
  expect(unit.inputs.get('name').allowed.map(plain)).toEqual(['a', 'b']);
  expect([...unit.outputs.keys()]).toEqual(['arn', 'unread', 'token']);
  expect(estate.declared('t.t').x).toEqual(['?computed', 'SECRET']);
});

test('registry modules come from modules.json, and one that is missing is reported', async () => {
  const call = (name) => `module "${name}" {\n source = "acme/sqs/aws"\n name = "a"\n}\n`;
  const estate = await read({
    'main.tf': call('here') + call('absent'),
    '.terraform/modules/here/main.tf': QUEUE,
    '.terraform/modules/modules.json': {
      Modules: [
        { Key: 'here', Source: 'registry.terraform.io/acme/sqs/aws', Version: '1.0.0', Dir: '.terraform/modules/here' },
        { Key: 'absent', Source: 'registry.terraform.io/acme/sqs/aws', Dir: '.terraform/modules/deleted' },
      ],
    },
  });
  expect(estate.addresses).toEqual(['module.here.aws_sqs_queue.q[0]']);
  expect(estate.units[0].definitionName).toBe('sqs');
  expect(estate.deployments[0].incomplete).toEqual(['module.absent is not installed']);
  expect(estate.diagnostics[0].remedy).toContain('terraform get');
});

test('an undecidable module count makes its resources placeholders', async () => {
  const estate = await read({
    'main.tf': 'variable "n" {}\nmodule "m" {\n source = "./m"\n count = var.n\n name = "a"\n}',
    'm/main.tf': QUEUE,
  });
  expect(plain(estate.resource('module.m[?].aws_sqs_queue.q[0]').exists)).toBe('?input');
});

test('regions, accounts and default tags follow aliases into nested modules', async () => {
  const estate = await read(
    {
      'main.tf': `variable "region" {}
        provider "aws" {
          region = "eu-west-1"
          default_tags { tags = { team = "a" } }
        }
        provider "aws" {
          alias  = "us"
          region = "us-east-1"
          assume_role { role_arn = "arn:aws:iam::222222222222:role/r" }
        }
        provider "aws" {
          alias  = "open"
          region = var.region
        }
        resource "aws_t" "plain" {}
        resource "aws_t" "own" { region = "ap-south-1" }
        resource "aws_t" "open" { provider = aws.open }
        module "m" {
          source    = "./m"
          providers = { aws = aws.us }
        }`,
      'm/main.tf': 'module "n" { source = "../n" }',
      'n/main.tf': 'resource "aws_t" "deep" {}',
    },
    { settings: { region: 'sa-east-1', account: '111111111111' } },
  );
  const rows = estate.resources.map(({ name, environment: { region, account }, inheritedTags }) => [
    name,
    plain(region),
    plain(account),
    inheritedTags && plain(inheritedTags),
  ]);
  expect(rows).toEqual([
    ['plain', 'eu-west-1', '111111111111', { team: 'a' }],
    ['own', 'ap-south-1', '111111111111', { team: 'a' }],
    ['open', '?input', '111111111111', undefined],
    ['deep', 'us-east-1', '222222222222', undefined],
  ]);
});

test('--account does not speak for an aliased provider whose role is not known', async () => {
  const provider = (alias) => `provider "aws" {\n${alias}\nassume_role { role_arn = var.role }\n}\n`;
  const source = `variable "role" {}\n${provider('')}${provider('alias = "dns"')}
    resource "aws_t" "own" {}
    resource "aws_t" "other" { provider = aws.dns }`;
  const { resources } = await read(source, { settings: { account: '111111111111' } });
  expect(resources.map(({ environment }) => plain(environment.account))).toEqual(['111111111111', '?input']);
  expect(resources[1].environment.account.why.remedy).toContain('--var role=');
});

test("credentials in a module's URL stay out of its definition", async () => {
  const Source = 'git::https://ci:hunter@2@git.example.com/queue.git?ref=v1';
  const estate = await read({
    'main.tf': `module "m" { source = "${Source}" }`,
    '.terraform/modules/m/main.tf': 'resource "t" "t" {}',
    '.terraform/modules/modules.json': { Modules: [{ Key: 'm', Source, Dir: '.terraform/modules/m' }] },
  });
  expect(estate.units[0].definition).toBe('git.example.com/queue.git@v1');
});

describe('files', () => {
  test('JSON, OpenTofu and override files', async () => {
    const estate = await read({
      'a.tf': 'resource "aws_t" "shadowed" {}',
      'a.tofu': 'resource "aws_t" "a" {\n x = 1\n y = 1\n rule { n = 1 }\n}',
      'a_override.tf': 'resource "aws_t" "a" {\n y = 2\n rule { n = 2 }\n}',
      'b.tf.json': {
        variable: { v: { type: 'list(string)', default: ['${raw}'] } },
        resource: {
          aws_lambda_function: {
            b: {
              '//': 'a comment',
              tags: { k: '${var.v[0]}' },
              environment: { variables: { a: 'b' } },
              dynamic: { rule: { for_each: '${[7]}', content: { n: '${rule.value}' } } },
              lifecycle: { ignore_changes: 'all' },
            },
          },
          aws_db_parameter_group: { c: { parameter: [{ name: 'n' }] } },
          aws_cloudformation_stack: { d: { parameters: { name: 'n' } } },
        },
      },
    });
    expect(estate.addresses.map(estate.declared)).toEqual([
      { x: 1, y: 2, rule: [{ n: 2 }] },
      { tags: { k: '${raw}' }, environment: [{ variables: { a: 'b' } }], rule: [{ n: 7 }] },
      { parameter: [{ name: 'n' }] },
      { parameters: { name: 'n' } },
    ]);
    expect(estate.resources[1].ignoredChanges).toEqual(['*']);
  });

  test('ordinary files give the same result as clean ones', async () => {
    const source = 'resource "t" "t" {\n\tx = <<E\né\nE\n\t__proto__ = 1\n}\n';
    const estate = await read({
      'clean/main.tf': source,
      'à la/MAIN.TF': `\ufeff${source.replaceAll('\n', '\r\n')}`,
      'à la/empty.tf': '',
      'à la/terraform.tfstate': '',
      'wide/main.tf': Buffer.from(`\ufeff${source}`, 'utf16le'),
    });
    const entries = estate.resources.map(({ attributes }) => Object.entries(plain(attributes)).flat());
    expect(entries).toEqual(Array(3).fill(['x', 'é\n', '__proto__', 1]));
    expect(estate.diagnostics).toEqual([]);
  });
});

describe('one bad root does not stop the others', () => {
  const deepLocals = Array.from({ length: 20_000 }, (_, index) => `l${index} = local.l${index + 1}`).join('\n');
  test.each([
    ['syntax-error', { 'bad/a.tf': 'module "m" {\n source = "./m"\n', 'bad/m/a.tf': 'resource "t" "m" {}' }],
    ['syntax-error', { 'bad/a.tf': 'resource "t" "t" {}', 'bad/terraform.tfvars': 'password = hunter2' }],
    ['invalid-block', { 'bad/a.tf': 'resource "t" "t" {}', 'bad/b.tf': 'resource "t" "t" {}' }],
    ['module-not-found', { 'bad/a.tf': 'module "m" { source = "./nowhere" }' }],
    ['limit-exceeded', { 'bad/a.tf': 'resource "t" "t" { count = 1e12 }' }],
    ['limit-exceeded', { 'bad/a.tf': 'module "m" { source = "./" }' }],
    ['limit-exceeded', { 'bad/a.tf': `locals {\n${deepLocals}\n}\nresource "t" "t" { x = local.l0 }` }],
    [
      'limit-exceeded',
      {
        'bad/a.tf': `locals { r = range(1000) }
          resource "t" "t" { x = try([for a in local.r : [for b in local.r : [for c in local.r : 1]]], 0) }`,
      },
    ],
  ])('%s (%#)', { timeout: 30_000 }, async (code, files) => {
    const estate = await read({ ...files, 'good/a.tf': 'resource "t" "good" {}' });
    expect(estate.addresses).toEqual(['t.good']);
    expect(estate.diagnostics).toMatchObject([
      { severity: 'error', code, at: { file: expect.stringMatching(/^bad/) } },
    ]);
    expect(estate.deployments.map(({ incomplete }) => incomplete.length)).toEqual([1, 0]);
    expect(JSON.stringify(estate.diagnostics)).not.toContain('hunter2');
  });
});
