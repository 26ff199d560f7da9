import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { aws, resetMoto, terraformApply, terraformPlan } from './support/index.js';

test('Terraform deploys to moto with no provider settings in the code', async () => {
  await resetMoto();
  const folder = project({
    'main.tf': `
      resource "aws_s3_bucket" "logs" { bucket = "logs" }
      resource "aws_s3_account_public_access_block" "account" { block_public_acls = true }
    `,
  });

  await terraformApply(folder);

  expect(await aws('s3api', 'list-buckets', '--query', 'Buckets[].Name')).toEqual(['logs']);
  const { resource_changes } = JSON.parse(await terraformPlan(folder));
  expect(resource_changes.map(({ change }) => change.actions)).toEqual([['no-op'], ['no-op']]);
  await resetMoto();
  expect(await aws('s3api', 'list-buckets', '--query', 'Buckets[].Name')).toEqual([]);
});
