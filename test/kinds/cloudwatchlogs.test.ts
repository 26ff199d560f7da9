import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, plansOf } from './support.js';

const API = 'aws_cloudwatch_log_group.api';
const ARN = 'arn:aws:logs:eu-west-1:123456789012:log-group:/app/api';

async function discoveredApi(logGroups, subscriptionFilters = []) {
  const replies = {
    'logs describe-log-groups --log-group-name-prefix /app/api': { logGroups },
    'logs describe-subscription-filters --log-group-name /app/api': { subscriptionFilters },
    [`logs list-tags-for-resource --resource-arn ${ARN}`]: { tags: { team: 'orders' } },
  };
  return (await planOf(fixture('cloudwatchlogs', 'terraform'), { discovered: discovered(replies) })).object(API);
}

test('the fixture gives the same spec in both dialects', async () => {
  const { terraform, cloudFormation } = await plansOf('cloudwatchlogs');
  expect(cloudFormation.object('Api').spec).toEqual(terraform.object(API).spec);
  expect(terraform.object(API).spec).toMatchObject({
    name: '/app/api',
    retentionDays: 30,
    subscriptionFilters: [{ filterName: 'errors', destinationARN: expect.stringMatching(/:stream\/logs$/) }],
  });
});

test("discovery keeps the retention and other people's filters", async () => {
  const filter = { filterName: 'shipper', filterPattern: '', distribution: 'Random' };
  const group = await discoveredApi(
    [{ logGroupName: '/app/api', retentionInDays: 365, arn: `${ARN}:*` }],
    [{ ...filter, logGroupName: '/app/api', destinationArn: 'there', applyOnTransformedLogs: false }],
  );
  expect(group.verdict).toBe('ready');
  expect(group.spec).toMatchObject({
    retentionDays: 365,
    subscriptionFilters: [{ ...filter, destinationARN: 'there' }],
  });
});

test('a group whose name only starts the same is not taken for it', async () => {
  expect((await discoveredApi([{ logGroupName: '/app/api-audit' }])).verdict).toBe('needs-discovery');
});

test("CloudFormation's ARN of a group covers its streams", async () => {
  const { object } = await planOf({
    'template.yaml': `Resources:
      Api: { Type: 'AWS::Logs::LogGroup', Properties: { LogGroupName: /app/api } }
      Rule: { Type: 'AWS::Events::Rule', Properties: { Name: all, Targets: [{ Id: logs, Arn: !GetAtt Api.Arn }] } }`,
  });
  expect(object('Rule').spec.targets).toEqual([{ id: 'logs', arn: `${ARN}:*` }]);
});
