import {
  ackArn,
  all,
  byAdoptionFields,
  convert,
  type Draft,
  defineKind,
  type Input,
  into,
  isoTime,
  noField,
  type RuleContext,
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

function forStreams(value: Draft): (spec: Input) => Draft {
  return (spec) => (isStream(spec.get('eventSourceARN')) ? value : undefined);
}

/** State gives every mapping a stream's settings, as 0 and false where AWS has none. */
function streamSetting(field: Input, spec: Input, { layer }: RuleContext): Draft {
  const isPlaceholder = layer === 'state' && ['0', 'false'].includes(field.string() ?? '');
  return isPlaceholder && !isStream(spec.get('eventSourceARN')) ? undefined : field;
}

const timestamp = isoTime('startingPositionTimestamp');

/** AWS reports a stream with no destination as having an empty one, and the controller compares that. */
const NO_DESTINATION = { onFailure: mapValue() };

function terraformDestination(own: Input, { layer }: RuleContext): Draft {
  const destination = own.get('destination_config.on_failure.destination_arn');
  if (destination.isSet()) return { onFailure: { destination } };
  return layer === 'state' && isStream(own.get('event_source_arn')) ? NO_DESTINATION : undefined;
}

export default defineKind('lambda', 'EventSourceMapping', {
  facts: { uuid: { status: 'uuid' }, arn: ackArn({ built: ARN }) },
  identity: byAdoptionFields({ uuid: 'uuid' }),
  ifOmitted: {
    erased: { filterCriteria: 'remove the filters, so that every event reaches the function' },
    rewritten: [
      'amazonManagedKafkaEventSourceConfig',
      'batchSize',
      'bisectBatchOnFunctionError',
      'destinationConfig',
      'eventSourceARN',
      'functionName',
      'functionResponseTypes',
      'loggingConfig',
      'maximumBatchingWindowInSeconds',
      'maximumRecordAgeInSeconds',
      'maximumRetryAttempts',
      'parallelizationFactor',
      'queues',
      'scalingConfig',
      'selfManagedEventSource',
      'selfManagedKafkaEventSourceConfig',
      'sourceAccessConfigurations',
      'startingPosition',
      'startingPositionTimestamp',
      'topics',
      'tumblingWindowInSeconds',
    ],
    kept: ['enabled'],
  },
  comparedAsText: ['filterCriteria'],
  defaults: {
    batchSize: (spec) => (serviceOf(spec.get('eventSourceARN')) === 'sqs' ? 10 : 100),
    bisectBatchOnFunctionError: forStreams(false),
    destinationConfig: forStreams(NO_DESTINATION),
    maximumBatchingWindowInSeconds: 0,
    maximumRecordAgeInSeconds: forStreams(-1),
    maximumRetryAttempts: forStreams(-1),
    parallelizationFactor: forStreams(1),
    tumblingWindowInSeconds: forStreams(0),
  },
  references: { functionName: 'lambda/Function', eventSourceARN: 'kafka/Cluster' },
  normalise: {
    bisectBatchOnFunctionError: streamSetting,
    maximumRecordAgeInSeconds: streamSetting,
    maximumRetryAttempts: streamSetting,
    parallelizationFactor: streamSetting,
    tumblingWindowInSeconds: streamSetting,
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
