import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { ackAdopt, aws, resetMoto, terraform, terraformApply, terraformPlan } from './support/index.js';

const PROVIDER = 'provider "aws" {}';
const MODULE = `
  variable "name" {}
  resource "aws_iam_role" "this" {
    name               = var.name
    assume_role_policy = jsonencode({
      Version   = "2012-10-17"
      Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
    })
  }
  resource "aws_iam_role_policy_attachment" "read" {
    role       = aws_iam_role.this.name
    policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
  }`;

beforeEach(resetMoto);

function call(name: string, repetition: string, role: string) {
  return `module "${name}" {\n source = "./role"\n ${repetition}\n name = ${role}\n}\n`;
}

async function deployed(main: string, ...options: string[]) {
  const folder = project({ 'provider.tf': PROVIDER, 'main.tf': main, 'role/main.tf': MODULE });
  await terraformApply(folder);
  const generate = ['generate', '.', '--flat', '--state', 'terraform.tfstate', ...options];
  const { status, stdout, stderr } = await ackAdopt(generate, { cwd: folder });
  expect(status, stdout + stderr).toBe(0);

  return {
    folder,
    steps: readFileSync(path.join(folder, 'ack-adoption/decommission/root.tf.txt'), 'utf8'),
    async check(editedMain: string, steps: string) {
      writeFileSync(path.join(folder, 'main.tf'), editedMain);
      writeFileSync(path.join(folder, 'released.tf'), steps);
      writeFileSync(path.join(folder, 'plan.json'), await terraformPlan(folder));
      const checked = await ackAdopt(['check-plan', '.', '--plan', 'plan.json', '--json'], { cwd: folder });
      return { status: checked.status, ...JSON.parse(checked.stdout) };
    },
  };
}

test('a whole root is released, and a mistyped address fails the check', async () => {
  const main = `${call('web', '', '"web"')}resource "aws_iam_user" "ci" { name = "ci" }`;
  const { folder, steps, check } = await deployed(main);

  const mistyped = await check('', steps.replace('from = aws_iam_user.ci', 'from = aws_iam_user.cd'));
  expect(mistyped).toMatchObject({ status: 1, problems: [{ code: 'destroyed', address: 'aws_iam_user.ci' }] });

  expect(await check('', steps)).toMatchObject({ status: 0, forgotten: 3, problems: [] });
  await terraform(folder, 'apply', 'lab.tfplan');
  expect(await terraform(folder, 'state', 'list')).toBe('');
  expect((await aws('iam', 'list-attached-role-policies', '--role-name', 'web')).AttachedPolicies).toHaveLength(1);
});

test('one instance of a module is released, by key or from the middle of a count', async () => {
  const main =
    call('keyed', 'for_each = toset(["a", "b"])', 'each.key') + call('counted', 'count = 2', '"n${count.index}"');
  const { steps, check } = await deployed(main, '--only', 'module.keyed["a"]', '--only', 'module.counted[0]');

  expect(steps).toContain('leave the keys below out of the for_each of module.keyed');
  expect(steps).toContain('replace count with for_each = toset(["1"]), and count.index with tonumber(each.key)');
  const edited =
    call('keyed', 'for_each = toset(["b"])', 'each.key') +
    call('counted', 'for_each = toset(["1"])', '"n${tonumber(each.key)}"');
  expect(await check(edited, steps)).toMatchObject({ status: 0, forgotten: 4, problems: [] });
});
