import { ackArn, bySpec, defineKind, erases, untilDiscovered } from '../../mapping/index.js';

const ARN = 'arn:{partition}:cloudwatch:{region}:{account}:metric-stream/{name}';
const NOT_FOUND = ['ResourceNotFoundException'];

export default defineKind('MetricStream', {
  facts: { name: { spec: 'name', partOf: { arn: /[^/]+$/ } }, arn: ackArn({ built: ARN, live: 'Arn' }) },
  identity: bySpec('name'),
  // Any difference puts the whole stream again.
  fields: {
    includeFilters: erases("stream, and pay for, every namespace's metrics"),
    excludeFilters: erases('stream the metrics that are now left out'),
    statisticsConfigurations: erases('stop streaming the additional statistics'),
    includeLinkedAccountsMetrics: erases("stop streaming the linked accounts' metrics"),
    firehoseARN: 'rewritten',
    outputFormat: 'rewritten',
    roleARN: { ifOmitted: 'rewritten', refersTo: 'iam/Role' },
    // The controller does not read them, and AWS ignores them in an update.
    tags: 'ignored',
  },
  holds: [untilDiscovered('The controller compares it with what CloudWatch filled in, in the order that it chose.')],

  terraform: {
    sources: [{ type: 'aws_cloudwatch_metric_stream', attributes: { id: 'name', name: 'name', arn: 'arn' } }],
  },
  cloudformation: { sources: [{ type: 'AWS::CloudWatch::MetricStream', attributes: { Ref: 'name', Arn: 'arn' } }] },

  live: {
    find: [{ call: 'cloudwatch list-metric-streams', each: 'Entries[].Name', as: 'name' }],
    reads: [
      { call: 'cloudwatch get-metric-stream --name {name}', absent: NOT_FOUND },
      { as: 'Tags', call: `cloudwatch list-tags-for-resource --resource-arn ${ARN}`, pick: 'Tags', absent: NOT_FOUND },
    ],
    match: ['firehoseARN', 'outputFormat'],
  },
});
