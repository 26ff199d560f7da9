import { describe, expect, test } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, heldFor, planOf, plansOf, READY, stateOf, template } from './support.js';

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

describe('MetricStream', () => {
  const STREAM = 'aws_cloudwatch_metric_stream.vendor';
  const FirehoseArn = 'arn:aws:firehose:eu-west-1:123456789012:deliverystream/vendor';
  const RoleArn = 'arn:aws:iam::123456789012:role/vendor';
  const settings = {
    Name: 'vendor',
    FirehoseArn,
    RoleArn,
    OutputFormat: 'json',
    IncludeFilters: [{ Namespace: 'AWS/EC2', MetricNames: ['CPUUtilization'] }],
    StatisticsConfigurations: [
      { AdditionalStatistics: ['p99'], IncludeMetrics: [{ Namespace: 'AWS/EC2', MetricName: 'CPUUtilization' }] },
    ],
  };
  const stack = template({ Vendor: ['AWS::CloudWatch::MetricStream', settings] });
  const source = `resource "aws_cloudwatch_metric_stream" "vendor" {
    name          = "vendor"
    firehose_arn  = "${FirehoseArn}"
    role_arn      = "${RoleArn}"
    output_format = "json"
    include_filter {
      namespace    = "AWS/EC2"
      metric_names = ["CPUUtilization"]
    }
    statistics_configuration {
      additional_statistics = ["p99"]
      include_metric {
        namespace   = "AWS/EC2"
        metric_name = "CPUUtilization"
      }
    }
  }`;

  test('is the same in both dialects, and waits for discovery', async () => {
    const { entry, object } = await planOf({ 'main.tf': source }, { trustSource: true });
    expect(entry(STREAM)).toMatchObject(heldFor('what CloudWatch filled in'));
    expect(object(STREAM).spec).toEqual((await planOf(stack)).object('Vendor').spec);
    expect(object(STREAM).spec.statisticsConfigurations[0].includeMetrics[0].metricName).toBe('CPUUtilization');
  });

  test('takes its filters from discovery', async () => {
    const IncludeFilters = [{ Namespace: 'AWS/SQS', MetricNames: [] }, ...settings.IncludeFilters];
    const reply = { ...settings, IncludeFilters, IncludeLinkedAccountsMetrics: false, State: 'running' };
    const replies = { 'cloudwatch get-metric-stream --name vendor': reply };
    expect((await planOf(stack, { discovered: discovered(replies) })).object('Vendor')).toMatchObject({
      ...READY,
      spec: {
        includeLinkedAccountsMetrics: false,
        includeFilters: [{ namespace: 'AWS/SQS' }, { namespace: 'AWS/EC2' }],
      },
    });
  });
});
