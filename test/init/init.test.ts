import { appendFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { initialise } from '../../src/init/index.js';
import { connect } from '../mcp/support.js';
import { ackAdopt, filesIn, generate } from '../support/cli.js';
import { project } from '../support/project.js';

const QUEUE = 'variable "env" { default = "none" }\nresource "aws_sqs_queue" "jobs" { name = "jobs-${var.env}" }\n';
const backend = (settings = 'bucket = "states"\nkey = "app"') => `terraform {\nbackend "s3" {\n${settings}\n}\n}\n`;
const S3 = backend();
const STATE = { version: 4, resources: [] };

async function init(files) {
  const directory = project(files);
  const { questions } = await initialise({ directory });
  const text = readFileSync(path.join(directory, 'ack-adopt.yaml'), 'utf8');
  return { directory, text, config: parse(text), questions: questions.slice(1) };
}

describe('Terraform', () => {
  it('pairs variable files with backend files', async () => {
    const { config, questions } = await init({
      'app/main.tf': backend('') + QUEUE,
      'app/terraform.tfvars': '',
      'app/envs/common.tfvars': '',
      'app/envs/prod.tfvars': '',
      'app/envs/blue.tfvars': '',
      'app/envs/example.tfvars': '',
      'app/backend-prod.hcl': '',
      'app/blue.s3.tfbackend': '',
    });
    const entry = (name, file) => ({
      root: 'app',
      varFiles: ['app/envs/common.tfvars', `app/envs/${name}.tfvars`],
      backendConfig: [file],
      state: `.ack-adopt/state/app-${name}.json`,
    });
    expect(config).toEqual({
      version: 1,
      gated: true,
      deployments: {
        'app-blue': entry('blue', 'app/blue.s3.tfbackend'),
        'app-prod': entry('prod', 'app/backend-prod.hcl'),
      },
    });
    expect(questions).toEqual([]);
  });

  it('never gives one state to two environments, and asks about a file that names none', async () => {
    const { config, questions } = await init({
      'main.tf': S3 + QUEUE,
      'dev.tfvars': '',
      'prod.tfvars': '',
      'dns.tfvars': '',
    });
    expect(config.deployments).toEqual({
      dev: { root: '.', varFiles: ['dev.tfvars'] },
      prod: { root: '.', varFiles: ['prod.tfvars'] },
    });
    expect(questions).toEqual([
      expect.stringMatching(/dev, prod, and where is the state/),
      expect.stringMatching(/dns\.tfvars/),
    ]);
  });

  it('finds variable files that lie apart from the code', async () => {
    const { config } = await init({
      'code/vpc/main.tf': QUEUE,
      'code/db/main.tf': QUEUE,
      'vars/prod/common.tfvars': '',
      'vars/prod/vpc.tfvars': '',
      'vars/db/qa.tfvars': '',
    });
    expect(config.deployments['vpc-prod'].varFiles).toEqual(['vars/prod/common.tfvars', 'vars/prod/vpc.tfvars']);
    expect(config.deployments['db-qa']).toEqual({
      root: 'code/db',
      workspace: 'default',
      varFiles: ['vars/db/qa.tfvars'],
    });
  });

  it("takes the local backend's workspaces, whose states need no pulling", async () => {
    const { config } = await init({
      'main.tf': QUEUE,
      'blue.tfvars': '',
      'terraform.tfstate': STATE,
      'terraform.tfstate.d/blue/terraform.tfstate': STATE,
      'terraform.tfstate.d/emptied/terraform.tfstate': '',
    });
    expect(config.deployments).toEqual({
      default: { root: '.', workspace: 'default' },
      blue: { root: '.', workspace: 'blue', varFiles: ['blue.tfvars'] },
    });
  });

  it('takes the HCP Terraform workspaces that the code declares', async () => {
    const { config } = await init({
      'vpc/main.tf': `terraform {\ncloud {\nworkspaces { tags = ["vpc"] }\n}\n}\n${QUEUE}`,
      'values/one/a.tfvars': '',
      'admin/main.tf': `
        resource "tfe_workspace" "a" {\nname = "net-a"\nworking_directory = "vpc"\n}
        resource "tfe_workspace" "elsewhere" {\nname = "other"\nworking_directory = "other"\n}
        module "b" {
          source            = "acme/workspace/tfe"
          workspace_name    = "net-b"
          working_directory = "/vpc/"
          tfvars_files      = ["one/a.tfvars"]
        }`,
    });
    expect(Object.values(config.deployments).map(({ workspace, varFiles }) => [workspace, varFiles])).toEqual([
      ['net-a', undefined],
      ['net-b', ['values/one/a.tfvars']],
    ]);
  });

  it.each([
    ['{ a = 1, b = 2 }[terraform.workspace]', ['a', 'b']],
    ['[local.sizes[local.env], terraform.workspace == "shop-gone"]', ['shop-big', 'shop-small']],
    ['substr(terraform.workspace, length(local.app), 99) == "-prod"', ['shop-prod']],
    ['[lookup({ a = 1 }, terraform.workspace, 0), contains(["b"], terraform.workspace)]', ['a', 'b']],
    ['"jobs-${terraform.workspace}"', []],
  ])('reads the workspaces from %s, and asks', async (expression, workspaces) => {
    const { config, questions } = await init({
      'sizes.json': { big: 2, small: 1 },
      'main.tf': `${S3}locals {
        app   = "shop"
        env   = trimprefix(terraform.workspace, "\${local.app}-")
        sizes = jsondecode(file("sizes.json"))
        used  = ${expression}
      }`,
    });
    expect(Object.values(config.deployments ?? {}).map(({ workspace }) => workspace)).toEqual(workspaces);
    expect(config.roots?.['.']?.state).toBeUndefined();
    expect(questions).toEqual([expect.stringContaining('terraform workspace list')]);
  });

  it('asks about a workspace in which the code cannot be evaluated, and leaves out an unused module', async () => {
    const { config, questions, directory } = await init({
      'app/main.tf': `${S3}locals { settings = { dev = {}, prod = { queue = "jobs" } }[terraform.workspace] }
        resource "aws_sqs_queue" "jobs" { name = local.settings.queue }`,
      'app/modules/old/main.tf': 'resource "aws_sqs_queue" "old" { name = local.gone }',
    });
    expect([Object.keys(config.deployments), config.roots]).toEqual([['app-prod'], undefined]);
    expect(questions.at(-1)).toMatch(/workspace dev\?.*app\/main.tf:\d+.*no attribute "queue"/);
    const { status, diagnostics } = generate(directory);
    expect([status, diagnostics.map(({ code }) => code)]).toEqual([0, expect.arrayContaining(['not-a-root'])]);
  });

  it('gives every deployment a valid name and a state of its own', async () => {
    const roots = ['eu/app', 'us/app', 'us-app', 'a b', 'A-b', 'x'.repeat(70)];
    const files = roots.flatMap((root) => [
      [`${root}/main.tf`, S3 + QUEUE],
      [`${root}/prod.tfvars`, ''],
    ]);
    const { config, directory } = await init(Object.fromEntries(files));
    expect(config.deployments['eu-app-prod'].root).toBe('eu/app');
    expect(new Set(Object.values(config.deployments).map(({ state }) => state.toLowerCase())).size).toBe(roots.length);
    expect(new Set(generate(directory).resources.map(({ deployment }) => deployment)).size).toBe(roots.length);
  });
});

it('finds Terragrunt units, samconfig environments and Pulumi stacks, and no account', async () => {
  const sam = (name) =>
    `[${name}.deploy.parameters]\nstack_name = "api-${name}"\nparameter_overrides = "Env=${name}"\n`;
  const { config, text, directory } = await init({
    'live/prod/terragrunt.hcl':
      'terraform { source = "../../modules/jobs" }\niam_role = "arn:aws:iam::111111111111:role/a"',
    'modules/jobs/main.tf': QUEUE,
    'api/template.yaml':
      'Parameters: { Env: { Type: String } }\nResources:\n  Logs: { Type: AWS::S3::Bucket, Properties: { BucketName: !Sub "logs-${Env}" } }',
    'api/samconfig.toml': sam('dev') + sam('prod'),
    'web/Pulumi.yaml': 'name: web\nruntime: nodejs',
    'web/Pulumi.dev.yaml': 'config: {}',
    'web/index.ts': 'import * as aws from "@pulumi/aws";\nnew aws.s3.Bucket("site", { bucket: "site" });',
  });
  expect(config.roots).toEqual({ 'live/prod': { state: '.ack-adopt/state/live-prod.json' } });
  expect(config.deployments).toEqual({
    'api-dev': { root: 'api/template.yaml', stack: 'api-dev' },
    'api-prod': { root: 'api/template.yaml', stack: 'api-prod' },
    'web-dev': { root: 'web/Pulumi.yaml', stack: 'dev', state: '.ack-adopt/state/web-dev.json' },
  });
  expect(text).not.toMatch(/\d{12}/);
  const { status, resources, yaml } = generate(directory);
  expect(status).toBe(0);
  expect(yaml(resources.find(({ deployment }) => deployment === 'api-prod').file).spec.name).toBe('logs-prod');
});

describe('generate before the script has run', () => {
  it('says what is missing, and makes nothing ready from the code alone', async () => {
    const bucket = 'resource "aws_s3_bucket" "logs" { bucket = "acme-logs" }\n';
    const { directory } = await init({ 'app/main.tf': S3 + bucket, 'plain/main.tf': bucket.replace('acme', 'plain') });
    const flags = ['--trust-source', '--region', 'eu-west-1'];
    const { status, diagnostics, resources, audit } = generate(directory, ...flags);
    expect([status, audit.passed]).toEqual([0, true]);
    expect(diagnostics[0]).toMatchObject({ code: 'state-not-pulled', message: expect.stringContaining('for app,') });
    expect(resources.map(({ root, verdict }) => [root, verdict])).toEqual([
      ['app', 'observe'],
      ['plain', 'ready'],
    ]);
    expect(ackAdopt(['generate', directory, ...flags]).stdout).toContain('Next: Run .ack-adopt/pull.sh');
  });

  it('still fails on any other state that is missing', () => {
    const directory = project({ 'main.tf': QUEUE, 'ack-adopt.yaml': 'roots: { .: { state: gone.json } }' });
    expect(generate(directory).status).toBe(1);
  });
});

describe("the user's files", () => {
  it.each(['ack-adopt.yaml', 'ack-adopt.yml'])('leaves %s alone, and the script follows it', (file) => {
    const mine = `accounts: { "111111111111": { profile: ops } }
deployments: { mine: { root: ., workspace: w, account: "111111111111", state: .ack-adopt/state/m.json } }`;
    const directory = project({ 'main.tf': S3 + QUEUE, [file]: mine });
    expect(ackAdopt(['init', directory]).stdout).toContain('Left your');
    const files = filesIn(directory);
    expect(Object.keys(files).filter((name) => name.startsWith('ack-adopt.'))).toEqual([file]);
    expect(files[file]).toBe(mine);
    expect(files['.ack-adopt/pull.sh']).toContain('deployment mine . .ack-adopt/state/m.json ops terraform_state w\n');
    expect(files['.ack-adopt/proposed.yaml']).toContain('gated: true');
  });

  it('names an entry whose root is mistyped', () => {
    const directory = project({ 'app/main.tf': S3 + QUEUE, 'ack-adopt.yaml': 'deployments: { prod: { root: apps } }' });
    const { status, stderr } = ackAdopt(['init', directory]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('the root apps, which was not found')]);
  });

  it('keeps a script that was edited', async () => {
    const { directory } = await init({ 'main.tf': S3 + QUEUE });
    const script = path.join(directory, '.ack-adopt/pull.sh');
    appendFileSync(script, 'echo mine\n');
    expect(ackAdopt(['init', directory]).stdout).toContain('since it was edited');
    expect(readFileSync(script, 'utf8')).toContain('echo mine');
  });

  it('writes nothing without IaC, or through a link out of the folder', () => {
    const [directory, outside] = [project({}), project({})];
    expect(ackAdopt(['init', directory]).status).toBe(2);
    writeFileSync(path.join(directory, 'main.tf'), S3);
    symlinkSync(outside, path.join(directory, '.ack-adopt'));
    expect(ackAdopt(['init', directory]).status).toBe(2);
    expect([existsSync(path.join(directory, 'ack-adopt.yaml')), filesIn(outside)]).toEqual([false, {}]);
  });
});

it('is a tool too', async () => {
  const { call } = await connect(project({ 'app/main.tf': S3 + QUEUE, 'app/prod.tfvars': 'env = "prod"' }));
  const { data, text } = await call('init', { path: '.' });
  expect(data.deployments).toMatchObject([{ deployment: 'app-prod', root: 'app' }]);
  expect(text).toContain('QUESTION: Which AWS account');
  expect((await call('run_adoption', { path: '.' })).text).toContain('.ack-adopt/pull.sh');
});
