import { ackArn, all, bySpec, defineKind, noField, untilDiscovered } from '../../mapping/index.js';

const GET = 'cloudtrail get-trail --name {name}';
const OWN_CALL = noField('It is set through a call of its own, which the controller never makes.');

export default defineKind('Trail', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:cloudtrail:{region}:{account}:trail/{name}', live: 'TrailARN' }),
  },
  identity: bySpec('name'),
  fields: {
    cloudWatchLogsLogGroupARN: 'rewritten',
    cloudWatchLogsRoleARN: 'rewritten',
    includeGlobalServiceEvents: 'rewritten',
    isMultiRegionTrail: 'rewritten',
    isOrganizationTrail: 'rewritten',
    kmsKeyID: 'rewritten',
    s3BucketName: 'rewritten',
    s3KeyPrefix: 'rewritten',
    snsTopicName: 'rewritten',
    enableLogFileValidation: 'kept',
  },
  holds: [untilDiscovered('The controller compares it with what CloudTrail filled in.')],

  terraform: {
    sources: [
      {
        type: 'aws_cloudtrail',
        attributes: { arn: 'arn', name: 'name' },
        physicalId: ['arn:{partition}:cloudtrail:{region}:{account}:trail/{name}', '{name}'],
        rules: {
          cloud_watch_logs_group_arn: 'cloudWatchLogsLogGroupARN',
          ...all(['advanced_event_selector', 'enable_logging', 'event_selector', 'insight_selector'], OWN_CALL),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CloudTrail::Trail',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: {
          TrailName: 'name',
          ...all(
            ['AdvancedEventSelectors', 'AggregationConfigurations', 'EventSelectors', 'InsightSelectors', 'IsLogging'],
            OWN_CALL,
          ),
          RecursiveLogging: noField(),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'cloudtrail list-trails', each: 'Trails[].Name', as: 'name' }],
    reads: [
      { call: GET, pick: 'Trail', absent: ['TrailNotFoundException'] },
      {
        as: 'Tags',
        call: 'cloudtrail list-tags --resource-id-list {arn}',
        pick: 'ResourceTagList[0].TagsList',
        using: { call: GET, each: 'Trail.TrailARN', as: 'arn' },
      },
    ],
    rules: { LogFileValidationEnabled: 'enableLogFileValidation' },
    match: ['s3BucketName'],
  },
});
