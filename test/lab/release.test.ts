import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { git } from '../decommission/git.js';
import { project } from '../support/project.js';
import { ackAdopt, aws, resetMoto, run, terraform, terraformApply, terraformPlan } from './support/index.js';

// Terraform judges the release patches. The source's word makes each user `ready`, and so promoted, with no cluster.
const PROVIDER = 'provider "aws" {}\n';
const SERVICE = `variable "name" {}

resource "aws_iam_user" "this" {
  name = var.name
  tags = { Name = var.name }
}

resource "aws_iam_user_policy_attachment" "read" {
  user       = aws_iam_user.this.name
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

output "arn" { value = aws_iam_user.this.arn }
output "user" { value = aws_iam_user.this }
`;
const STAYS = `
resource "terraform_data" "stays" {
  input = "\${path.module}/\${var.name}"
}

data "aws_iam_policy_document" "trust" {
  statement { resources = [aws_iam_user.this.arn] }
  depends_on = [aws_iam_user_policy_attachment.read]
}

output "trust" { value = data.aws_iam_policy_document.trust.json }
`;

beforeEach(resetMoto);

const call = (label: string, source: string, more: string) =>
  `module "${label}" {\n  source = "${source}"\n  ${more}\n}\n`;

/** Every change but forgetting, to a resource or an output. */
function changesIn(json: string): string[] {
  const { resource_changes = [], output_changes = {} } = JSON.parse(json);
  const all = [...resource_changes.map(({ address, change }) => [address, change]), ...Object.entries(output_changes)];
  return all.filter(([, { actions }]) => !['no-op', 'forget'].includes(actions.join())).map(([name]) => name);
}

async function generate(folder: string, ...options: string[]) {
  const where = ['--region', 'us-east-1', '--account', '123456789012'];
  const args = ['generate', '.', '--flat', '--trust-source', '--json', ...where, ...options];
  const { status, stdout, stderr } = await ackAdopt(args, { cwd: folder });
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout).resources;
}

/** Pastes a deployment's steps from the report, and gives the plan that they saved. */
async function release(folder: string, root: string): Promise<string> {
  const out = path.join(folder, 'ack-adoption');
  const pages = readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md'));
  const text = pages.map((file) => readFileSync(path.join(out, file), 'utf8')).join('');
  const commands = Array.from(text.matchAll(/^```sh\n([^`]*)```/gm), ([, block]) => block);
  const first = commands.findIndex((block) => block.startsWith('git apply') && block.includes(`--root ${root} `));
  expect(first, text).toBeGreaterThanOrEqual(0);
  const cli = `ack-adopt() { node ${path.resolve('dist/cli.js')} "$@"; }`;
  const script = `${cli}\n${commands[first].trim()} &&\n${commands[first + 1]}`;
  const { status, stdout, stderr } = await run('bash', ['-c', script], { cwd: folder });
  expect(status, script + stdout + stderr).toBe(0);
  return readFileSync(path.join(folder, /--plan (\S+)/.exec(script)?.[1] ?? ''), 'utf8');
}

function stagesOf(folder: string): Set<string> {
  const { resources } = JSON.parse(readFileSync(path.join(folder, 'ack-adoption/adoption.json'), 'utf8'));
  return new Set(resources.flatMap(({ deployment, stage }) => (stage ? `${deployment} ${stage}` : [])));
}

test("staging's patch leaves prod alone, which shares its module and reads its state", async () => {
  const root = (name: string) =>
    `${PROVIDER}${call('svc', '../modules/svc', `name = "${name}"`)}output "arn" { value = module.svc.arn }
output "trust" { value = module.svc.trust }\n`;
  const folder = project({
    'modules/svc/main.tf': SERVICE + STAYS,
    'staging/main.tf': root('staging'),
    'prod/main.tf': root('prod'),
    'prod/reader.tf': `data "terraform_remote_state" "staging" {
      backend = "local"
      config  = { path = "../staging/terraform.tfstate" }
    }
    output "read" { value = data.terraform_remote_state.staging.outputs.arn }`,
  });
  git(folder, ['init', '-q']);
  for (const name of ['staging', 'prod']) await terraformApply(path.join(folder, name));

  await generate(folder);
  expect(changesIn(await release(folder, 'staging'))).toEqual([]);
  const prod = await terraformPlan(path.join(folder, 'prod'));
  expect([changesIn(prod), prod.includes('"forget"')]).toEqual([[], false]);
  await generate(folder);
  expect(stagesOf(folder)).toEqual(new Set(['staging released', 'prod promoted']));

  expect(changesIn(await release(folder, 'prod'))).toEqual([]);
  await generate(folder);
  expect(stagesOf(folder)).toEqual(new Set(['staging released', 'prod released']));
  expect((await aws('iam', 'list-attached-user-policies', '--user-name', 'prod')).AttachedPolicies).toHaveLength(1);
}, 3_600_000);

test('every shape of call and reference plans no change, wave after wave', async () => {
  const folder = project({
    'main.tf': `${PROVIDER}
${call('whole', './plain', 'count = 2\n  name = "whole${count.index}"')}
${call('keyed', './plain', 'for_each = toset(["a", "b"])\n  name = "keyed-${each.key}"')}
${call('repeated', './partly', 'for_each = toset(["a", "b"])\n  name = "repeated-${each.key}"')}
${call('legacy', './legacy', 'name = "legacy"')}
resource "aws_iam_user" "team" {
  for_each = { x = "ex", y = "why" } # names
  name     = each.value
}

resource "aws_route53_zone" "main" {
  name = "example.com"
  tags = { Template = "$\${name}" }
}

import {
  to = aws_iam_user.old
  id = "old"
}

resource "aws_iam_user" "old" { name = "old" }

data "aws_iam_user" "again" {
  for_each   = aws_iam_user.team
  user_name  = each.value.name
  depends_on = [module.whole, aws_iam_user.old]
}

output "whole" { value = module.whole[*].arn }
output "tags" { value = module.whole[1].user.tags }
output "keyed" { value = { for key, one in module.keyed : key => one.arn } }
output "repeated" { value = values(module.repeated)[*].trust }
output "legacy" { value = module.legacy.arn }
output "again" { value = values(data.aws_iam_user.again)[*].arn }
output "servers" { value = aws_route53_zone.main.name_servers }
output "zone" { value = [aws_route53_zone.main.tags, length(aws_route53_zone.main.vpc)] }
`,
    'plain/main.tf': SERVICE,
    'partly/main.tf': SERVICE + STAYS,
    'legacy/main.tf': `provider "aws" { region = "us-east-1" }\n${SERVICE}`,
  });
  await aws('iam', 'create-user', '--user-name', 'old');
  await terraformApply(folder);

  await generate(folder, '--only', 'module.keyed["a"]', '--only', 'aws_iam_user.team["y"]');
  expect(changesIn(await release(folder, '.'))).toEqual([]);
  await generate(folder);
  expect(changesIn(await release(folder, '.'))).toEqual([]);
  await terraform(folder, 'validate');
  const managed = (await terraform(folder, 'state', 'list'))
    .split('\n')
    .filter((line) => !/(^|\.)data\.|^$/.test(line));
  expect(managed).toEqual(['a', 'b'].map((key) => `module.repeated["${key}"].terraform_data.stays`));
  await generate(folder);
  expect(stagesOf(folder)).toEqual(new Set(['. released']));
}, 3_600_000);

test('the workspaces of a root share one patch', async () => {
  const folder = project({
    'main.tf': `${PROVIDER}resource "aws_iam_user" "a" { name = terraform.workspace }
output "arn" { value = aws_iam_user.a.arn }\n`,
    'ack-adopt.yaml': 'deployments:\n  one: { root: ., workspace: one }\n  two: { root: ., workspace: two }\n',
  });
  await terraform(folder, 'init');
  for (const name of ['one', 'two']) {
    await terraform(folder, 'workspace', 'new', name);
    await terraform(folder, 'apply', '-auto-approve');
  }
  await generate(folder);
  git(folder, ['apply', 'ack-adoption/one/decommission/one.patch']);
  for (const name of ['one', 'two']) {
    await terraform(folder, 'workspace', 'select', name);
    const plan = await terraformPlan(folder);
    writeFileSync(path.join(folder, 'plan.json'), plan);
    expect(changesIn(plan)).toEqual([]);
    expect((await ackAdopt(['check-plan', '.', '--root', name, '--plan', 'plan.json'], { cwd: folder })).status).toBe(
      0,
    );
  }
}, 3_600_000);

test('a Terragrunt unit lets go of what its shared module declares', async () => {
  const unit = (name: string) => `terraform { source = "../../modules/svc" }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${get_terragrunt_dir()}/terraform.tfstate" }
}
inputs = { name = "${name}" }\n`;
  const folder = project({
    'modules/svc/main.tf': PROVIDER + SERVICE.replace(/output "user".*/, '') + STAYS,
    'live/staging/terragrunt.hcl': unit('staging'),
    'live/prod/terragrunt.hcl': unit('prod'),
  });
  const terragrunt = (name: string, ...args: string[]) =>
    run('terragrunt', args, { cwd: path.join(folder, 'live', name) });
  for (const name of ['staging', 'prod']) expect((await terragrunt(name, 'apply', '-auto-approve')).status).toBe(0);

  await generate(folder);
  await aws('iam', 'tag-user', '--user-name', 'prod', '--tags', 'Key=services.k8s.aws/namespace,Value=a');
  expect((await terragrunt('prod', 'plan', '-detailed-exitcode')).status, "it would strip ACK's tag").toBe(2);
  git(folder, ['apply', 'ack-adoption/decommission/ignore-tags.diff']);
  expect(changesIn(await release(folder, 'live/staging'))).toEqual([]);
  for (const name of ['staging', 'prod']) expect((await terragrunt(name, 'plan', '-detailed-exitcode')).status).toBe(0);
  await generate(folder);
  expect(stagesOf(folder)).toEqual(new Set(['live/staging released', 'live/prod promoted']));
}, 3_600_000);
