import {
  ackArn,
  bySpec,
  cannotExpress,
  convert,
  defineKind,
  erases,
  evenIfEmpty,
  type Input,
  into,
  type Rule,
  together,
  unless,
} from '../../mapping/index.js';

const ARN = 'arn:{partition}:cloudwatch:{region}:{account}:alarm:{name}';

function dimensions(to: string): Rule {
  return convert(to, (byName) => byName.entries().map(([name, value]) => ({ name, value })));
}

/** The controller compares these lists in AWS's order, with the members that AWS fills in. */
function dependsOnAwsOrder(spec: Input): boolean {
  const { value } = spec.get('dimensions');
  return spec.get('metrics').value !== undefined || (value?.is === 'list' && value.items.length > 1);
}

export default defineKind('MetricAlarm', {
  facts: { name: { spec: 'name', partOf: { arn: /(?<=:alarm:).+/ } }, arn: ackArn({ built: ARN, live: 'AlarmArn' }) },
  identity: bySpec('name'),
  // Any difference puts the whole alarm again.
  awsOwned: { facts: { name: /^TargetTracking-.+-Alarm(High|Low)-/ } },
  fields: {
    alarmActions: erases('stop the actions for ALARM that are not listed'),
    oKActions: erases('stop the actions for OK that are not listed'),
    insufficientDataActions: erases('stop the actions for INSUFFICIENT_DATA that are not listed'),
    actionsEnabled: { ifOmitted: 'rewritten', default: true },
    alarmDescription: 'rewritten',
    comparisonOperator: 'rewritten',
    datapointsToAlarm: 'rewritten',
    dimensions: 'rewritten',
    evaluateLowSampleCountPercentile: 'rewritten',
    evaluationCriteria: 'rewritten',
    evaluationInterval: 'rewritten',
    evaluationPeriods: 'rewritten',
    evaluationWindow: 'rewritten',
    extendedStatistic: 'rewritten',
    metricName: 'rewritten',
    metrics: 'rewritten',
    namespace: 'rewritten',
    period: 'rewritten',
    statistic: 'rewritten',
    threshold: 'rewritten',
    thresholdMetricID: 'rewritten',
    treatMissingData: 'rewritten',
    unit: 'rewritten',
    // The controller does not read them, and AWS ignores them in an update.
    tags: 'ignored',
  },
  holds: [
    (spec, { live }) =>
      !live && dependsOnAwsOrder(spec)
        ? 'Only discovery shows the order in which AWS lists its dimensions and metrics, and any other is an update.'
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_cloudwatch_metric_alarm',
        attributes: { id: 'name', alarm_name: 'name', arn: 'arn' },
        rules: {
          alarm_name: 'name',
          datapoints_to_alarm: unless(0, 'datapointsToAlarm'),
          dimensions: dimensions('dimensions'),
          evaluate_low_sample_count_percentiles: 'evaluateLowSampleCountPercentile',
          evaluation_interval: unless(0, 'evaluationInterval'),
          evaluation_periods: unless(0, 'evaluationPeriods'),
          period: unless(0, 'period'),
          // State says 0 for the threshold of an alarm that has a band or a query instead.
          'threshold + threshold_metric_id + evaluation_criteria': together('threshold', (alarm) =>
            alarm.get('threshold_metric_id').isSet() || alarm.get('evaluation_criteria').isSet()
              ? undefined
              : alarm.get('threshold'),
          ),
          threshold_metric_id: 'thresholdMetricID',
          evaluation_criteria: 'evaluationCriteria',
          metric_query: into('metrics', {
            period: unless(0, 'period'),
            metric: into('metricStat', {
              dimensions: dimensions('metric.dimensions'),
              metric_name: 'metric.metricName',
              namespace: 'metric.namespace',
            }),
          }),
        },
        defaults: { actionsEnabled: true, treatMissingData: 'missing' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudWatch::Alarm',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: {
          AlarmName: 'name',
          ActionConfiguration: cannotExpress('its action configuration'),
          WarmUpConfiguration: cannotExpress('a warm-up period'),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'cloudwatch describe-alarms', each: 'MetricAlarms[].AlarmName', as: 'name' }],
    reads: [
      { call: 'cloudwatch describe-alarms', pick: 'MetricAlarms', where: { AlarmName: '{name}' } },
      {
        as: 'Tags',
        call: `cloudwatch list-tags-for-resource --resource-arn ${ARN}`,
        pick: 'Tags',
        absent: ['ResourceNotFoundException'],
      },
    ],
    rules: {
      AlarmName: 'name',
      EvaluationWindow: into('evaluationWindow', { SlidingWindow: evenIfEmpty('slidingWindow') }),
    },
    match: ['namespace', 'metricName', 'dimensions', 'comparisonOperator', 'threshold', 'alarmDescription'],
  },
});
