import { expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, plansOf, stateOf } from './support.js';

const BACKLOG = 'aws_cloudwatch_metric_alarm.backlog';
const ERRORS = 'aws_cloudwatch_metric_alarm.errors';
const FILES = fixture('cloudwatch', 'terraform');

test('the fixture gives the same specs in both dialects', async () => {
  const { terraform, cloudFormation } = await plansOf('cloudwatch', { trustSource: true });
  expect(['Backlog', 'Errors', 'Orders'].map((id) => cloudFormation.object(id).spec)).toEqual(
    [BACKLOG, ERRORS, 'aws_cloudwatch_dashboard.orders'].map((address) => terraform.object(address).spec),
  );
  expect(terraform.object(BACKLOG)).toMatchObject({
    verdict: 'ready',
    spec: { threshold: 0, dimensions: [{ name: 'QueueName', value: 'jobs' }], oKActions: [expect.any(String)] },
  });
  expect(terraform.object(ERRORS).spec.metrics[1].metricStat).toMatchObject({ metric: { metricName: 'Errors' } });
  expect(terraform.entry(ERRORS).reasons).toEqual([expect.stringMatching(/order in which AWS lists/)]);
});

test("state's zeros are left out", async () => {
  const zeros = { period: 0, datapoints_to_alarm: 0, threshold: 0, threshold_metric_id: 'band', statistic: '' };
  const { spec } = (await planOf({ ...FILES, ...stateOf({ [ERRORS]: { alarm_name: 'errors', ...zeros } }) })).object(
    ERRORS,
  );
  expect(['period', 'datapointsToAlarm', 'threshold', 'statistic'].filter((field) => field in spec)).toEqual([]);
  expect(spec.thresholdMetricID).toBe('band');
});

test("discovery gives the dimensions in AWS's order, and keeps actions muted", async () => {
  const AlarmArn = 'arn:aws:cloudwatch:eu-west-1:123456789012:alarm:backlog';
  const Dimensions = ['Zone', 'QueueName'].map((Name) => ({ Name, Value: 'x' }));
  const replies = {
    'cloudwatch describe-alarms': {
      MetricAlarms: [{ AlarmName: 'backlog', AlarmArn, ActionsEnabled: false, Dimensions }],
    },
  };
  expect((await planOf(FILES, { discovered: discovered(replies) })).object(BACKLOG)).toMatchObject({
    verdict: 'ready',
    spec: { actionsEnabled: false, dimensions: [{ name: 'Zone' }, { name: 'QueueName' }] },
  });
});
