import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../support/cli.js';
import { project } from '../support/project.js';
import { ackAdopt, aws, resetMoto, run, terraform } from './support/index.js';

const ROOT = `
terraform {
  backend "s3" {
    bucket         = "states"
    key            = "app.tfstate"
    use_path_style = true
  }
}
module "jobs" {
  source = "../modules/jobs"
  prefix = { dev = "small-", prod = "big-", never = "none-" }[terraform.workspace]
}`;

const MODULE = 'variable "prefix" {}\nresource "aws_sqs_queue" "jobs" { name_prefix = var.prefix }';

const UNIT = `
terraform { source = "../modules//jobs" }
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "states", key = "unit.tfstate", region = "us-east-1", use_path_style = true }
}
inputs = { prefix = "unit-" }`;

const rowsOf = async (directory: string) => JSON.parse((await ackAdopt(['generate', directory, '--json'])).stdout);

async function objectsInBackend(): Promise<string[]> {
  const { Contents } = await aws('s3api', 'list-objects-v2', '--bucket', 'states');
  return Contents.map(({ Key, ETag }) => `${Key} ${ETag}`);
}

test("the script pulls each workspace's state, and changes nothing else", async () => {
  await resetMoto();
  await aws('s3api', 'create-bucket', '--bucket', 'states');
  const directory = project({ 'app/main.tf': ROOT, 'modules/jobs/main.tf': MODULE });
  const app = path.join(directory, 'app');
  await terraform(app, 'init');
  for (const workspace of ['prod', 'dev']) {
    await terraform(app, 'workspace', 'new', workspace);
    await terraform(app, 'apply', '-auto-approve');
  }
  const own = ['.terraform/environment', '.terraform/terraform.tfstate', '.terraform.lock.hcl'];
  const snapshot = async () => [
    await objectsInBackend(),
    own.map((file) => readFileSync(path.join(app, file), 'utf8')),
  ];
  const before = await snapshot();

  expect((await ackAdopt(['init', directory])).status).toBe(0);
  const script = path.join(directory, '.ack-adopt/pull.sh');
  const pulled = await run(script, []);
  expect(pulled, pulled.stderr).toMatchObject({ status: 1, stderr: expect.stringContaining('Failed: app-never.') });
  expect(await snapshot()).toEqual(before);

  const { QueueUrls } = await aws('sqs', 'list-queues');
  const nameOf = (prefix: string) => path.basename(QueueUrls.find((url) => url.includes(prefix)));
  const { resources, audit } = await rowsOf(directory);
  expect(audit.passed).toBe(true);
  expect(Object.fromEntries(resources.map((row) => [row.deployment, row.adoptionFields?.queueURL]))).toMatchObject({
    'app-dev': expect.stringContaining(nameOf('small-')),
    'app-prod': expect.stringContaining(nameOf('big-')),
  });

  // As in a new clone.
  for (const file of ['.terraform', '.terraform.lock.hcl']) rmSync(path.join(app, file), { recursive: true });
  expect((await run(script, ['app-prod'])).status).toBe(0);
  expect(Object.keys(filesIn(app))).toEqual(['.terraform/modules/modules.json', 'main.tf']);
  await run('git', ['init'], { cwd: directory });
  expect((await run('git', ['check-ignore', '.ack-adopt/state/app-prod.json'], { cwd: directory })).status).toBe(0);
}, 600_000);

test("the script pulls a Terragrunt unit's state", async () => {
  await resetMoto();
  await aws('s3api', 'create-bucket', '--bucket', 'states');
  const directory = project({ 'unit/terragrunt.hcl': UNIT, 'modules/jobs/main.tf': MODULE });
  const unit = path.join(directory, 'unit');
  const applied = await run('terragrunt', ['apply', '-auto-approve'], { cwd: unit });
  expect(applied.status, applied.stderr).toBe(0);
  for (const file of ['.terragrunt-cache', '.terraform.lock.hcl']) rmSync(path.join(unit, file), { recursive: true });

  await ackAdopt(['init', directory]);
  const pulled = await run(path.join(directory, '.ack-adopt/pull.sh'), []);
  expect(pulled.status, pulled.stderr).toBe(0);
  expect(existsSync(path.join(unit, '.terraform.lock.hcl'))).toBe(false);
  expect((await rowsOf(directory)).resources[0].adoptionFields.queueURL).toContain('/unit-');
}, 600_000);
