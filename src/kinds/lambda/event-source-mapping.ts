import {
  ackArn,
  all,
  byAdoptionFields,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  isoTime,
  noField,
  type RuleContext,
  type RuleResult,
  together,
  unless,
} from '../../mapping/index.js';
import { mapValue } from '../../model/value.js';
import { toQualifiedName } from './function-name.js';

const ARN = 'arn:{partition}:lambda:{region}:{account}:event-source-mapping:{uuid}';

function serviceOf(sourceArn: Input): string | undefined {
  return sourceArn.string()?.split(':')[2];
}

/** Kinesis and DynamoDB streams have settings that no other source has. */
function isStream(sourceArn: Input): boolean {
  return ['kinesis', 'dynamodb'].includes(serviceOf(sourceArn) ?? '');
}

function forStreams(value: RuleResult): (spec: Input) => RuleResult {
  return (spec) => (isStream(spec.get('eventSourceARN')) ? value : undefined);
}

/** State gives every mapping a stream's settings, as 0 and false where AWS has none. */
function streamSetting(field: Input, spec: Input, { layer }: RuleContext): RuleResult {
  const isPlaceholder = layer === 'state' && ['0', 'false'].includes(field.string() ?? '');
  return isPlaceholder && !isStream(spec.get('eventSourceARN')) ? undefined : field;
}

const timestamp = isoTime('startingPositionTimestamp');

/** AWS reports a stream with no destination as having an empty one, and the controller compares that. */
const NO_DESTINATION = { onFailure: mapValue() };

function terraformDestination(own: Input, { layer }: RuleContext): RuleResult {
  const destination = own.get('destination_config.on_failure.destination_arn');
  if (destination.isSet()) return { onFailure: { destination } };
  return layer === 'state' && isStream(own.get('event_source_arn')) ? NO_DESTINATION : undefined;
}

export default defineKind('EventSourceMapping', {
  facts: { uuid: { status: 'uuid' }, arn: ackArn({ built: ARN }) },
  identity: byAdoptionFields({ uuid: 'uuid' }),
  fields: {
    filterCriteria: {
      ifOmitted: erases('remove the filters, so that every event reaches the function'),
      compared: 'as-text',
    },
    amazonManagedKafkaEventSourceConfig: 'rewritten',
    batchSize: {
      ifOmitted: 'rewritten',
      default: (spec) => (serviceOf(spec.get('eventSourceARN')) === 'sqs' ? 10 : 100),
    },
    bisectBatchOnFunctionError: { ifOmitted: 'rewritten', default: forStreams(false), normalise: streamSetting },
    destinationConfig: { ifOmitted: 'rewritten', default: forStreams(NO_DESTINATION) },
    eventSourceARN: { ifOmitted: 'rewritten', refersTo: 'kafka/Cluster' },
    functionName: { ifOmitted: 'rewritten', refersTo: 'lambda/Function' },
    functionResponseTypes: 'rewritten',
    loggingConfig: 'rewritten',
    maximumBatchingWindowInSeconds: { ifOmitted: 'rewritten', default: 0 },
    maximumRecordAgeInSeconds: { ifOmitted: 'rewritten', default: forStreams(-1), normalise: streamSetting },
    maximumRetryAttempts: { ifOmitted: 'rewritten', default: forStreams(-1), normalise: streamSetting },
    parallelizationFactor: { ifOmitted: 'rewritten', default: forStreams(1), normalise: streamSetting },
    queues: 'rewritten',
    scalingConfig: 'rewritten',
    selfManagedEventSource: 'rewritten',
    selfManagedKafkaEventSourceConfig: 'rewritten',
    sourceAccessConfigurations: 'rewritten',
    startingPosition: 'rewritten',
    startingPositionTimestamp: 'rewritten',
    topics: 'rewritten',
    tumblingWindowInSeconds: { ifOmitted: 'rewritten', default: forStreams(0), normalise: streamSetting },
    enabled: 'kept',
  },

  terraform: {
    sources: [
      {
        type: 'aws_lambda_event_source_mapping',
        attributes: { id: 'uuid', uuid: 'uuid', arn: 'arn' },
        rules: {
          function_name: toQualifiedName,
          event_source_arn: 'eventSourceARN',
          'event_source_arn + destination_config': together('destinationConfig', terraformDestination),
          scaling_config: into('scalingConfig', { maximum_concurrency: unless(0, 'maximumConcurrency') }),
          'self_managed_event_source.endpoints': convert(
            'selfManagedEventSource.endpoints',
            (endpoints) => new Map(endpoints.entries().map(([type, hosts]) => [type, hosts.string()?.split(',')])),
          ),
          starting_position_timestamp: timestamp,
          ...all(
            ['document_db_event_source_config', 'kms_key_arn', 'metrics_config', 'provisioned_poller_config'],
            noField(),
          ),
        },
        defaults: { enabled: true },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Lambda::EventSourceMapping',
        attributes: { Ref: 'uuid', Id: 'uuid', EventSourceMappingArn: 'arn' },
        rules: {
          FunctionName: toQualifiedName,
          SelfManagedKafkaEventSourceConfig: into('selfManagedKafkaEventSourceConfig', { ConsumptionMode: noField() }),
          'SelfManagedEventSource.Endpoints.KafkaBootstrapServers': convert(
            'selfManagedEventSource.endpoints',
            (hosts) => new Map([['KAFKA_BOOTSTRAP_SERVERS', hosts]]),
          ),
          StartingPositionTimestamp: timestamp,
          ...all(['DocumentDBEventSourceConfig', 'KmsKeyArn', 'MetricsConfig', 'ProvisionedPollerConfig'], noField()),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'lambda list-event-source-mappings', each: 'EventSourceMappings[].UUID', as: 'uuid' }],
    reads: [
      { call: 'lambda get-event-source-mapping --uuid {uuid}', absent: ['ResourceNotFoundException'] },
      { as: 'Tags', call: `lambda list-tags --resource ${ARN}`, pick: 'Tags' },
    ],
    rules: {
      FunctionArn: toQualifiedName,
      'FilterCriteria + FilterCriteriaError': together('filterCriteria', (own) =>
        own.get('FilterCriteriaError').isSet()
          ? own.get('FilterCriteria').refuse('could not be decrypted')
          : own.get('FilterCriteria'),
      ),
      StartingPositionTimestamp: timestamp,
      // While it is being created or updated, its state does not say which it will be.
      State: convert('enabled', (state) => {
        const stem = /^(Enabl|Disabl)/.exec(state.string() ?? '')?.[0];
        return stem === undefined ? undefined : stem === 'Enabl';
      }),
    },
    match: ['functionName', 'eventSourceARN', 'topics', 'queues'],
    lookups: [
      'lambda list-event-source-mappings --function-name {functionName} --event-source-arn {eventSourceARN}',
      'lambda list-event-source-mappings --function-name {functionName}',
    ],
  },
});
