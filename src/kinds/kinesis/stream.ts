import { ackArn, all, bySpec, defineKind, erases, noField, together, toolOnly, unless } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';

const LEFT_AS_IT_IS = 'The Stream has no field for it, and the controller leaves it as it is.';

export default defineKind('Stream', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:kinesis:{region}:{account}:stream/{name}', live: 'StreamARN' }),
  },
  identity: bySpec('name'),
  changedOnlyBy: /^(aws_kinesis_(?!firehose|analytics)|AWS::Kinesis::)/,
  fields: {
    streamModeDetails: { ifOmitted: erases('reshard the stream'), default: { streamMode: 'PROVISIONED' } },
    // It is not compared, but goes with any update.
    shardCount: 'kept',
  },

  terraform: {
    sources: [
      {
        type: 'aws_kinesis_stream',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        physicalId: ['{name}'],
        rules: {
          shard_count: unless(0, 'shardCount'),
          ...all(['encryption_type', 'kms_key_id', 'max_record_size_in_kib'], noField()),
          ...all(['retention_period', 'shard_level_metrics'], noField()),
          arn: toolOnly('AWS gives the ARN.'),
          enforce_consumer_deletion: ON_DELETE,
        },
      },
    ],
    leavesAlone: { aws_kinesis_resource_policy: LEFT_AS_IT_IS, aws_kinesis_stream_consumer: LEFT_AS_IT_IS },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Kinesis::Stream',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: {
          ...all(['DesiredShardLevelMetrics', 'MaxRecordSizeInKiB', 'RetentionPeriodHours'], noField()),
          ...all(['RecordDistributionStrategy', 'StreamEncryption', 'WarmThroughputMiBps'], noField()),
        },
      },
    ],
    leavesAlone: { 'AWS::Kinesis::ResourcePolicy': LEFT_AS_IT_IS, 'AWS::Kinesis::StreamConsumer': LEFT_AS_IT_IS },
  },

  live: {
    find: [{ call: 'kinesis list-streams', each: 'StreamNames', as: 'name' }],
    reads: [
      {
        call: 'kinesis describe-stream-summary --stream-name {name}',
        pick: 'StreamDescriptionSummary',
        absent: ['ResourceNotFoundException'],
      },
      { as: 'Tags', call: 'kinesis list-tags-for-stream --stream-name {name} --limit 50', pick: 'Tags' },
    ],
    rules: {
      StreamName: 'name',
      StreamModeDetails: 'streamModeDetails',
      'OpenShardCount + StreamModeDetails': together('shardCount', (stream) =>
        stream.get('StreamModeDetails.StreamMode').string() === 'ON_DEMAND' ? undefined : stream.get('OpenShardCount'),
      ),
    },
  },
});
