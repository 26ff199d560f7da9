import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';
import { plain, read, state } from './support.js';

// test/lab/terragrunt.test.ts holds the merging, the precedence of variables and the cache against real Terragrunt.

const MODULE = `
  variable "name" { default = "default" }
  resource "aws_sqs_queue" "this" { name = var.name }
  output "arn" { value = aws_sqs_queue.this.arn }
  output "token" {
    value     = "hunter2"
    sensitive = true
  }`;
const SOURCE = 'terraform { source = "../modules//queue" }\n';
const QUEUE = 'aws_sqs_queue.this';

const tree = (unit, more = {}) => ({ 'modules/queue/main.tf': MODULE, 'app/terragrunt.hcl': SOURCE + unit, ...more });
const named = (expression, more = {}) => tree(`inputs = { name = ${expression} }`, more);
const roots = ({ deployments }) => deployments.map(({ root }) => root);
const nameIn = ({ resources }, unit = 'app') =>
  resources.find(({ deployment }) => deployment === unit).attributes.entries.get('name');
const generate = (contents, file = 'provider.tf') =>
  `generate "it" {\npath = "${file}"\nif_exists = "overwrite"\ncontents = ${contents}\n}\n`;

describe('finding units', () => {
  test('each unit is a deployment, and neither its module nor an included parent is', async () => {
    const unit = `include { path = find_in_parent_folders() }\n${SOURCE}`;
    const estate = await read({
      'terragrunt.hcl': 'inputs = { name = path_relative_to_include() }',
      'a/terragrunt.hcl': unit,
      'b/terragrunt.hcl': unit,
      'modules/queue/main.tf': MODULE,
      'modules/queue/.boilerplate/terragrunt.hcl': '{{ .Source }}',
      'plain/main.tf': MODULE,
    });
    expect(roots(estate)).toEqual(['a', 'b', 'plain']);
    expect(estate.resources.map(({ id }) => id)).toEqual([`a::${QUEUE}`, `b::${QUEUE}`, `plain::${QUEUE}`]);
    expect(plain(nameIn(estate, 'b'))).toBe('b');
    expect(estate.codes).toEqual([]);
  });

  test('an unused module beside a used one is set aside with a note, unless it has a backend', async () => {
    const deployed = `${MODULE}\nterraform {\nbackend "s3" {}\n}`;
    const estate = await read(tree('', { 'modules/spare/main.tf': MODULE, 'modules/deployed/main.tf': deployed }));
    expect(roots(estate)).toEqual(['app', 'modules/deployed']);
    expect(estate.diagnostics).toMatchObject([{ code: 'not-a-root', at: { file: 'modules/spare' } }]);
  });

  test('a unit without a source runs its own files, and may be written in JSON', async () => {
    const estate = await read({ 'main.tf': MODULE, 'terragrunt.hcl.json': { inputs: { name: '${upper("a")}' } } });
    expect(plain(nameIn(estate, '.'))).toBe('A');
  });

  test('a stack that is not generated says so, and its templates are no units', async () => {
    const estate = await read({
      'catalog/queue/terragrunt.hcl': 'terraform { source = "x" }\ninputs = { name = values.name }',
      'live/terragrunt.stack.hcl': 'unit "jobs" {\nsource = "../catalog/queue"\npath = "jobs"\n}',
    });
    expect(roots(estate)).toEqual([]);
    expect(estate.diagnostics).toMatchObject([
      { code: 'stack-not-generated', remedy: 'Run `terragrunt stack generate` in live.' },
    ]);
  });

  test("ack-adopt.yaml gives a unit its state, account and environment under the unit's folder", async () => {
    const directory = project({
      ...named('"${get_env("A")}-${get_env("B")}"'),
      'pulled.json': state([QUEUE, { name: 'file-flag' }]),
      'ack-adopt.yaml': 'roots:\n  app: { state: pulled.json, account: "111111111111", env: { A: file, B: file } }',
    });
    const { plan, settings } = await compile({ directory, env: { B: 'flag' } });
    expect(plain(nameIn(plan.estate))).toBe('file-flag');
    expect(plain(plan.estate.resources[0].environment.account)).toBe('111111111111');
    expect(plan.estate.deployments[0].stateFiles).toEqual(['pulled.json']);
    expect(settings.forRecord()).toEqual({ env: ['B'] });
  });

  test("a loose state finds the unit by its module's resources", async () => {
    const files = tree('', { 'other/main.tf': 'resource "aws_vpc" "a" {}', 's.json': state([QUEUE, { name: 'x' }]) });
    const { deployments } = await read(files, { stateFiles: ['s.json'] });
    expect(deployments.map(({ stateFiles }) => stateFiles)).toEqual([['s.json'], []]);
  });
});

describe('what only a run knows', () => {
  test('run_cmd never runs, and no default stands in for its result', async () => {
    const marker = path.join(project({}), 'ran');
    const estate = await read(tree(`inputs = jsondecode(run_cmd("touch", ${JSON.stringify(marker)}))`));
    expect(plain(nameIn(estate))).toBe('?unsupported');
    expect(existsSync(marker)).toBe(false);
    expect(estate.codes).toEqual([]);
  });

  test('an input is known beside those that a secret file may add', async () => {
    const secrets = 'yamldecode(sops_decrypt_file("s.yaml"))';
    const parent = { 'root.hcl': `inputs = ${secrets}` };
    const inherited = await read(tree('include { path = "../root.hcl" }\ninputs = { name = "own" }', parent));
    expect(plain(nameIn(inherited))).toBe('own');
    expect(plain(nameIn(await read(tree(`inputs = merge(${secrets}, { name = "last" })`))))).toBe('last');
    expect(plain(nameIn(await read(tree(`inputs = merge({ name = "first" }, ${secrets})`))))).toBe('SECRET');
  });

  test('TF_WORKSPACE in extra_arguments is the workspace', async () => {
    const estate = await read({
      'app/main.tf': 'resource "aws_sqs_queue" "this" { name = terraform.workspace }',
      'app/terragrunt.hcl': `terraform {
        extra_arguments "w" {
          commands = ["apply"]
          env_vars = { TF_WORKSPACE = "blue" }
        }
      }`,
    });
    expect(plain(nameIn(estate))).toBe('blue');
  });

  test('get_env does not see the real environment, and its default is an assumption', async () => {
    vi.stubEnv('STAGE', 'real');
    const [bare, defaulted] = [await read(named('get_env("STAGE")')), await read(named('get_env("STAGE", "dev")'))];
    vi.unstubAllEnvs();
    expect(nameIn(bare).why).toMatchObject({ cause: 'input', remedy: 'Pass --env STAGE=VALUE.' });
    expect(plain(nameIn(defaulted))).toBe('dev');
    expect(defaulted.assumptions[0].message).toContain('get_env("STAGE")');
  });

  test.each([
    ['get_aws_account_id()', '?environment'],
    ['yamldecode(sops_decrypt_file("secrets.yaml")).name', 'SECRET'],
    ['"at ${get_terragrunt_dir()}/x"', '?impure'],
    ['dirname(get_terragrunt_dir())', '?impure'],
    ['basename(get_terragrunt_dir())', 'app'],
    ['file("${get_terragrunt_dir()}/name.txt")', 'read'],
    ['get_path_from_repo_root()', 'app'],
  ])('%s gives %s', async (expression, expected) => {
    const estate = await read(named(expression, { 'app/name.txt': 'read', '.git/HEAD': '' }));
    expect(plain(nameIn(estate))).toBe(expected);
  });

  test('a file above the allowed folders is not taken to be absent', async () => {
    const files = named('find_in_parent_folders("x.hcl", "fallback")');
    const directory = project(files);
    const { plan } = await compile({ directory, allowedFolders: [directory] });
    expect(plain(nameIn(plan.estate))).toBe('?unsupported');
  });

  test('an excluded unit is incomplete', async () => {
    const estate = await read(tree('exclude {\nif = true\nactions = ["all"]\n}'));
    expect(estate.codes).toEqual(['unit-excluded']);
    expect(estate.deployments[0].incomplete).toHaveLength(1);
  });
});

describe('dependencies', () => {
  const reader = (output, settings = '', target = '../base') =>
    tree(
      `dependency "base" {
        config_path  = "${target}"
        mock_outputs = { arn = "mock", gone = "mock" }
        ${settings}
      }
      inputs = { name = ${output} }`,
      { 'base/terragrunt.hcl': SOURCE },
    );

  test('an output keeps its reference and its secrecy', async () => {
    const name = nameIn(await read(reader('dependency.base.outputs.arn')));
    expect(name).toMatchObject({ is: 'unknown', refersTo: { resource: `base::${QUEUE}`, attribute: 'arn' } });
    expect(plain(nameIn(await read(reader('"x-${dependency.base.outputs.token}"'))))).toBe('SECRET');
  });

  test.each([
    ['outputs that are skipped', reader('dependency.base.outputs.arn', 'skip_outputs = true'), []],
    ['a disabled dependency', reader('dependency.base.outputs.arn', 'enabled = false'), []],
    ['an output that only the mocks have', reader('try(dependency.base.outputs.gone, "x")'), []],
    ['a unit that is not scanned', reader('dependency.base.outputs.arn', '', '../../far'), ['dependency-not-found']],
  ])('mocks never stand in for %s', async (_, files, codes) => {
    const estate = await read(files);
    expect(plain(nameIn(estate))).toBe('?lookup');
    expect(estate.codes).toEqual(codes);
  });

  test('units that need each other give an unknown', async () => {
    const unit = (other) =>
      `dependency "o" { config_path = "../${other}" }\ninputs = { name = dependency.o.outputs.name }\n` +
      generate('"# ${dependency.o.outputs.name}"');
    const module = `${MODULE}\noutput "name" { value = var.name }`;
    const estate = await read(
      tree(unit('b'), { 'b/terragrunt.hcl': SOURCE + unit('app'), 'modules/queue/main.tf': module }),
    );
    expect(estate.resources.map(({ attributes }) => attributes.entries.get('name').is)).toEqual(['unknown', 'unknown']);
  });

  test('terraform_remote_state finds a unit by its remote_state', async () => {
    const config = 'config = { bucket = "states", key = "app" }';
    const estate = await read(
      tree(`remote_state {\nbackend = "s3"\n${config}\n}`, {
        'plain/main.tf': `data "terraform_remote_state" "app" {\nbackend = "s3"\n${config}\n}
          resource "aws_sns_topic" "t" { name = data.terraform_remote_state.app.outputs.arn }`,
      }),
    );
    expect(nameIn(estate, 'plain').refersTo.resource).toBe(`app::${QUEUE}`);
  });
});

describe('generated files', () => {
  const where = ({ resources }) =>
    resources.map(({ environment }) => [environment.region, environment.account].map(plain));

  test('an unknown part of a provider leaves the rest known', async () => {
    const provider = `<<-HCL
      provider "aws" {
        region = "eu-west-1"
        token  = "\${sops_decrypt_file("token")}"
        default_tags { tags = \${run_cmd("tags")} }
      }
    HCL`;
    const estate = await read(tree(`iam_role = "arn:aws:iam::111111111111:role/x"\n${generate(provider)}`));
    expect(where(estate)).toEqual([['eu-west-1', '111111111111']]);
    expect(plain(estate.resources[0].inheritedTags)).toBe('?unsupported');
    expect(estate.codes).toEqual([]);
  });

  test('one that is unknown makes the unit incomplete, and the flags do not speak for its aliases', async () => {
    const files = tree(generate('run_cmd("providers")'), {
      'app/own.tf': 'resource "aws_vpc" "a" { provider = aws.far }',
    });
    const estate = await read(files, { settings: { region: 'eu-west-1', account: '111111111111' } });
    expect(where(estate)).toEqual([
      ['eu-west-1', '111111111111'],
      ['?unsupported', '?unsupported'],
    ]);
    expect(estate.diagnostics).toMatchObject([
      { code: 'generated-file-unknown', remedy: 'Run `terragrunt init` in app.' },
    ]);
    expect(estate.deployments[0].incomplete).toHaveLength(1);
  });

  test("a command's providers are taken from the cache, unless mocks may have gone into them", async () => {
    const cache = {
      'app/.terragrunt-cache/a/b/.terragrunt-source-version': 'x',
      'app/.terragrunt-cache/a/b/queue/provider.tf': 'provider "aws" { region = "us-west-2" }',
    };
    const unit = generate('run_cmd("providers")');
    expect(where(await read(tree(unit, cache)))[0][0]).toBe('us-west-2');
    const mocked = `${unit}dependency "d" {\nconfig_path = "../d"\nmock_outputs = {}\n}`;
    expect(where(await read(tree(mocked, cache)))[0][0]).toBe('?environment');
  });

  test("if_exists = skip keeps the user's file, but not one that Terragrunt wrote", async () => {
    const provider = (region) => `provider "aws" { region = "${region}" }`;
    const unit = generate(JSON.stringify(provider('eu-west-1'))).replace('overwrite', 'skip');
    const regionWith = async (head) =>
      where(await read(tree(unit, { 'app/provider.tf': head + provider('us-west-2') })))[0][0];
    expect(await regionWith('')).toBe('us-west-2');
    expect(await regionWith('# Generated by Terragrunt. Sig: x\n')).toBe('eu-west-1');
  });

  test('a placeholder in allowed_account_ids is no account', async () => {
    const provider = JSON.stringify('provider "aws" { allowed_account_ids = ["replaceme"] }');
    expect(where(await read(tree(generate(provider))))[0][1]).toBe('?environment');
  });

  test('variable files and data files can be generated, and borrowed from another configuration', async () => {
    const shared = 'generate = read_terragrunt_config("../shared.hcl").generate\ninputs = { name = "input" }';
    const variables = generate('jsonencode({ name = "generated" })', 'x.auto.tfvars.json');
    expect(plain(nameIn(await read(tree(shared, { 'shared.hcl': variables }))))).toBe('generated');
    const own = { 'app/main.tf': 'resource "aws_sqs_queue" "this" { name = file("${path.module}/name.txt") }' };
    expect(plain(nameIn(await read(tree(generate('"written"', 'name.txt'), own))))).toBe('written');
  });
});

describe('downloaded sources', () => {
  const download = (query) => ({
    'app/terragrunt.hcl': 'terraform { source = "git::https://user:hunter2@example.com/all.git//queue?ref=v2" }',
    'app/.terragrunt-cache/a/b/.terragrunt-source-version': createHash('sha1').update(query).digest('base64url'),
    'app/.terragrunt-cache/a/b/queue/main.tf': MODULE,
  });

  test('are named after the source, without its credentials', async () => {
    const { resources } = await read(download('ref=v2'));
    expect(resources.map(({ declaration }) => declaration)).toEqual([`example.com/all.git@v2/queue::${QUEUE}`]);
  });

  test('the missing download is a blocker', async () => {
    const { plan } = await compile({ directory: project(download('ref=v1')) });
    expect(plan.unread.inScope).toMatchObject([
      { deployment: 'app', kind: 'module', remedy: expect.stringContaining('terragrunt run --all init') },
    ]);
  });

  test('a download of another version is not read', async () => {
    const estate = await read(download('ref=v1'));
    expect(estate.resources).toEqual([]);
    expect(estate.diagnostics).toMatchObject([
      { code: 'source-not-downloaded', remedy: 'Run `terragrunt init` in app.' },
    ]);
    expect(estate.deployments[0].incomplete).toHaveLength(1);
  });
});

test.each([
  ['a syntax error', 'inputs = {', 'syntax-error'],
  ['a missing include', 'include { path = "../none.hcl" }', 'unreadable-file'],
  ['an include that is not known', 'include { path = get_env("ROOT") }', 'unread-include'],
  ['a nested include', 'include { path = "../nested.hcl" }', 'unread-include'],
  ['a local that needs itself', 'locals { a = local.a }\ninputs = { name = local.a }', 'invalid-expression'],
  ['a file that reads itself', 'inputs = read_terragrunt_config("terragrunt.hcl").inputs', 'invalid-expression'],
  ['a missing file', 'inputs = { name = file("${get_terragrunt_dir()}/none") }', 'invalid-expression'],
])('%s is an error of that unit alone, without an absolute path', async (_, unit, code) => {
  const estate = await read(tree(unit, { 'nested.hcl': 'include { path = "x.hcl" }', 'good/terragrunt.hcl': SOURCE }));
  expect(estate.diagnostics).toMatchObject([
    { severity: 'error', code, at: { file: expect.stringMatching(/\.hcl$/) } },
  ]);
  expect(JSON.stringify(estate.diagnostics)).not.toContain('ack-adopt-');
  expect(plain(nameIn(estate, 'good'))).toBe('default');
});
