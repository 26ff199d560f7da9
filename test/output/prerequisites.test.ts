import { expect, test } from 'vitest';
import { actionsOfKind, allControllers } from '../../src/catalog/catalog.js';
import { KINDS } from '../../src/kinds/index.js';
import { generated } from '../verify/support.js';

async function prerequisitesOf(main: string, options = {}) {
  const report = (await generated({ 'main.tf': main }, options)).text('ADOPTION_REPORT.md');
  return report.slice(report.indexOf('## Prerequisites'), report.indexOf('## Apply order'));
}

test('every Kind has the actions of its calls: npm run refresh:actions', () => {
  expect(KINDS.filter(({ id }) => actionsOfKind(id).length === 0).map(({ id }) => id)).toEqual([]);
});

test.each([
  ['aws_ssm_parameter', 'ssm:GetParameter'],
  ['aws_kinesis_stream', 'kinesis:ListTagsForStream'],
  ['aws_iam_instance_profile', 'iam:GetInstanceProfile'],
  ['aws_kms_alias', 'kms:UpdateAlias'],
  ['aws_cloudwatch_log_group', 'logs:PutSubscriptionFilter'],
])("the policy for %s has %s, which ACK's own list lacks", async (type, action) => {
  const [, policy] = /```json\n(.*?)```/s.exec(await prerequisitesOf(`resource "${type}" "a" { name = "alias/a" }`));
  expect(JSON.parse(policy).Statement).toMatchObject([{ Action: expect.arrayContaining([action]) }]);
});

test('the minimum version is the one that was mapped', async () => {
  const text = await prerequisitesOf('resource "aws_secretsmanager_secret" "a" { name = "a" }');
  expect(text).toContain(`| \`secretsmanager-chart\` | ${allControllers().get('secretsmanager').version} |`);
});

test('only the controllers of objects that ignore drift get that gate', async () => {
  const main = `resource "aws_sqs_queue" "a" {\n name = "a"\n lifecycle { ignore_changes = [policy] }\n}
resource "aws_sns_topic" "b" { name = "b" }`;
  expect(await prerequisitesOf(main, { trustSource: true })).not.toContain('IgnoreFieldDrift');
  expect(await prerequisitesOf(main, { trustSource: true, ignoreDrift: true })).toContain(
    'case $service in sqs) more=,featureGates.IgnoreFieldDrift=true ;;',
  );
});
