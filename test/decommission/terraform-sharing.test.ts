import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { git, hasGit } from './git.js';
import { call, estate, stays, user } from './terraform-support.js';

const MODULE = `variable "name" {}\n${stays('aws_iam_user.this.arn')}${user('this', 'var.name')}`;
const SHARED = {
  'modules/svc/main.tf': MODULE,
  'staging/main.tf': call('svc', '../modules/svc', 'name = "staging"'),
  'prod/main.tf': call('svc', '../modules/svc', 'name = "prod"'),
};
const changedBy = (patch: string) => Array.from(patch.matchAll(/^diff --git \S+ b\/(.*)/gm), ([, file]) => file);

describe.skipIf(!hasGit)('no patch changes another deployment', () => {
  test('a module of several roots is copied, even when all of them release it', async () => {
    const { generate, read } = estate(SHARED);
    const first = await generate();
    expect(first.patches).toEqual(['decommission/prod.patch', 'decommission/staging.patch']);
    const staging = await generate({ only: ['staging'] });
    expect(changedBy(staging.patch)).toEqual(['staging/main.tf', 'staging/modules/svc/main.tf', 'staging/released.tf']);
    staging.apply();

    const prod = await generate();
    expect(prod).toMatchObject({ released: ['staging module.svc.aws_iam_user.this'], roots: ['prod', 'staging'] });
    expect(prod.changes).toMatchObject({ added: [], changed: [], madeReadOnly: [], removed: [] });
    prod.apply();
    expect(await generate()).toMatchObject({ promoted: [], roots: ['prod', 'staging'] });
    expect(read('modules/svc/main.tf')).toBe(MODULE);
  });

  test('so is one of several calls, whose copy still finds its modules and files', async () => {
    const module = `${MODULE}${call('tool', './tool')}output "file" { value = "\${path.module}/f.zip" }\n`;
    const { release, read, has } = estate({
      'main.tf': call('a', './svc', 'name = "a"') + call('b', './svc', 'name = "b"\n  count = 0'),
      'svc/main.tf': module,
      'svc/tool/main.tf': stays('1'),
    });
    await release();
    expect(read('svc/main.tf')).toBe(module);
    expect(read('main.tf')).toContain(`# Its source was "./svc".\n${call('a', './modules/a', 'name = "a"')}`);
    expect(read('modules/a/main.tf')).toContain('source = "../../svc/tool"');
    expect(read('modules/a/main.tf')).toContain('"${local.original_path}/f.zip"');
    expect(read('modules/a/main.tf')).toContain('original_path = "svc"');
    expect(has('modules/a/tool')).toBe(false);
  });

  test('and a download, with its licence and the modules inside it', async () => {
    const { release, read, has } = estate({
      'main.tf': call('a', 'acme/svc/aws', 'version = "1.0.0"\n  name = "a"'),
      '.terraform/modules/modules.json': {
        Modules: [{ Key: 'a', Source: 'acme/svc/aws', Version: '1.0.0', Dir: '.terraform/modules/a' }],
      },
      '.terraform/modules/a/main.tf': MODULE + call('tool', './tool'),
      '.terraform/modules/a/LICENSE': 'Terms',
      '.terraform/modules/a/tool/main.tf': stays('1'),
    });
    await release();
    expect(read('main.tf')).toBe(call('a', './modules/a', 'name = "a"'));
    expect(read('modules/a/main.tf')).toContain('source = "../a-tool"');
    expect([has('modules/a/LICENSE'), has('modules/a-tool/main.tf')]).toEqual([true, true]);
  });

  test.each([true, false])('and one beside the scanned folder (in a repository: %s)', async (isRepository) => {
    const { folder, generate, read } = estate(SHARED);
    if (isRepository) git(folder, ['init', '-q']);
    const directory = path.join(folder, 'staging');
    const { patch } = await generate({ directory });
    git(directory, ['apply'], patch);
    expect(read('modules/svc/main.tf')).toBe(MODULE);
    expect(read('staging/modules/svc/main.tf')).toContain('local.released_aws_iam_user_this.arn');
    expect((await generate({ directory })).released).toHaveLength(1);
  });

  test('a file that roots share through a link is not edited', async () => {
    const { folder, generate } = estate({
      'shared/main.tf': `variable "name" {}\n${user('a', 'var.name')}`,
      'staging/terraform.tfvars': 'name = "staging"',
      'prod/terraform.tfvars': 'name = "prod"',
    });
    for (const root of ['staging', 'prod']) symlinkSync('../shared/main.tf', path.join(folder, root, 'main.tf'));
    const { patches, steps } = await generate({ only: ['staging'] });
    expect(patches).toEqual([]);
    expect(steps).toContain('is shared through a link');
  });

  const WORKSPACES = {
    'app/main.tf': user('a', 'terraform.workspace') + stays('aws_iam_user.a.arn'),
    'ack-adopt.yaml':
      'deployments:\n  prod: { root: app, workspace: prod }\n  staging: { root: app, workspace: staging }\n',
  };

  test('the workspaces of a root let go together, or not at all', async () => {
    const { generate, release, read } = estate(WORKSPACES);
    const alone = await generate({ only: ['staging'] });
    expect(alone).toMatchObject({ patches: [], leftOut: ['aws_iam_user.a'] });
    expect(alone.steps).toContain('first give it a copy of the root');

    const { patches, steps, after } = await release();
    expect(patches).toHaveLength(1);
    expect(steps).toContain('TF_WORKSPACE=staging terraform -chdir=app plan');
    expect(read('app/main.tf')).toMatch(
      /prod = \{\n.*user\/prod"[\s\S]*user\/staging"\n.*\n {2}\}\[terraform.workspace\]/,
    );
    expect(after.released).toHaveLength(2);
  });

  test("one deployment's steps do not grow with the number of the others", async () => {
    const deployments = [...'abcdef'].map((name) => `  ${name}: { root: app, workspace: ${name} }\n`);
    const { steps } = await estate({
      ...WORKSPACES,
      'ack-adopt.yaml': `deployments:\n${deployments.join('')}`,
    }).generate();
    expect(steps).toContain("the root's other deployments: `b`, `c`, `d`, and 2 more.");
  });

  test.each([
    [{}, { workspace: 'staging' }, 'may have workspaces besides staging'],
    [{ 'terraform.tfstate.d/prod/x': '' }, {}, 'also has the workspace prod'],
    [{ 'b.tf': stays('terraform.workspace') }, {}, 'is written for several workspaces'],
    [{ 'b.tf': 'terraform {\n cloud {\n workspaces { tags = ["app"] }\n }\n}' }, {}, 'for several workspaces'],
    [{ 'b.tf': 'terraform {\n backend "s3" { workspace_key_prefix = "e" }\n}' }, {}, 'for several workspaces'],
    [{ 'prod.tfvars': '' }, {}, 'prod.tfvars suggests'],
    [
      {
        'env/staging/terraform.tfvars': '',
        'env/prod/terraform.tfvars': '',
        'ack-adopt.yaml': 'deployments:\n  staging: { root: ., varFiles: env/staging/terraform.tfvars }\n',
      },
      {},
      'env/prod/terraform.tfvars suggests',
    ],
  ])('nor is a root edited that shows signs of other deployments: %o %o', async (files, options, sign) => {
    const { patches, steps } = await estate({ 'main.tf': user('a'), ...files }).generate(options);
    expect(patches).toEqual([]);
    expect(steps).toContain(sign);
  });

  test.each([
    { 'terraform.tfvars': '', 'a.auto.tfvars': '' },
    { 'other/main.tf': stays('1'), 'other/env/prod.tfvars': '' },
    { 'b.tf': 'terraform {\n cloud {\n workspaces { name = "app" }\n }\n}' },
  ])('but these are none: %o', async (files) => {
    expect((await estate({ 'main.tf': user('a'), ...files }).generate()).patches).toHaveLength(1);
  });

  test.each(['only', 'app'])('and listing the one deployment, as %s, answers a sign', async (name) => {
    const { generate } = estate({
      'app/main.tf': user('a') + stays('terraform.workspace'),
      'app/example.tfvars': '',
      'ack-adopt.yaml': `deployments:\n  ${name}: { root: app }\n`,
    });
    expect((await generate()).patches).toHaveLength(1);
  });

  test('a variable file that no deployment is given is such a sign', async () => {
    const { patches, steps } = await estate({
      'main.tf': `variable "name" {}\n${user('a', 'var.name')}`,
      'env/staging.tfvars': 'name = "staging"',
      'env/prod.tfvars': 'name = "prod"',
      'ack-adopt.yaml': 'deployments:\n  staging: { root: ., varFiles: env/staging.tfvars }\n',
    }).generate();
    expect(patches).toEqual([]);
    expect(steps).toContain('env/prod.tfvars suggests');
  });

  test("a Terragrunt unit gets files of its own, which replace its module's", async () => {
    const unit = (name: string) => `terraform { source = "../../modules/svc" }\ninputs = { name = "${name}" }\n`;
    const { release, generate, read } = estate({
      'modules/svc/main.tf': MODULE,
      'live/staging/terragrunt.hcl': unit('staging'),
      'live/prod/terragrunt.hcl': unit('prod'),
    });
    const { patch, steps } = await release({ only: ['live/staging'] });
    expect(changedBy(patch)).toEqual(['live/staging/main.tf', 'live/staging/released.tf']);
    expect(steps).toContain('terragrunt run --working-dir live/staging -- plan');
    expect(read('modules/svc/main.tf')).toBe(MODULE);
    expect(await generate()).toMatchObject({
      released: ['live/staging aws_iam_user.this'],
      promoted: ['live/prod aws_iam_user.this'],
    });
  });

  test('OpenTofu gets its own commands', async () => {
    expect((await estate({ 'main.tofu': user('a') }).release()).steps).toContain('tofu plan -out=');
  });
});
