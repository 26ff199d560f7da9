import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readBack } from '../support/as-written.js';
import { project } from '../support/project.js';
import { resetMoto, terraform, terraformApply } from './support/index.js';

const SOURCE = readFileSync(new URL('awkward-arguments.tf', import.meta.url), 'utf8');

test('an argument stands in for its attribute only where Terraform stores it as written', async () => {
  await resetMoto();
  const folder = project({ 'main.tf': SOURCE });
  await terraformApply(folder);
  const state = JSON.parse(await terraform(folder, 'state', 'pull'));

  const { known, wrong } = await readBack(SOURCE, state, { region: 'us-east-1', account: '123456789012' });

  expect(wrong).toEqual([]);
  expect(known).toMatchObject({
    'aws_iam_openid_connect_provider.ci.url': 'id.ci.example.com',
    'aws_route53_zone.dotted.name': 'example.com',
    'aws_iam_role.app.name': 'App.Role.',
    'aws_subnet.a.cidr_block': '10.0.1.0/24',
  });
  console.log(`${Object.keys(known).length} values agree with the state.`);
});
