import {
  ackArn,
  byAdoptionFields,
  chosenByAws,
  convert,
  type Doubt,
  defineKind,
  type Input,
  unless,
} from '../../mapping/index.js';
import { reportedIf } from '../common-rules.js';
import { grantsToAnyone, storedOtherwise } from '../resource-policy.js';

const QUOTED_COUNT = /("maxReceiveCount"\s*:\s*)"(\d+)"/;

function isFifo(spec: Input): boolean {
  return spec.get('fifoQueue').boolean() ?? false;
}

function hasKey(spec: Input): boolean {
  return spec.has('kmsMasterKeyID');
}

const takesAnonymousRequests: Doubt = (field, { spec }) => {
  if (field.value || hasKey(spec)) return undefined;
  const isOpen = grantsToAnyone(spec.get('policy')).some(
    ({ Condition }) => !/SourceA|Principal/i.test(JSON.stringify(Condition ?? {})),
  );
  return isOpen
    ? 'Its policy allows anonymous requests, which an encrypted queue refuses, so it may be older than that default.'
    : undefined;
};

export default defineKind('Queue', {
  facts: {
    name: { spec: 'queueName', partOf: { url: /[^/]+$/, arn: /[^:]+$/ } },
    url: { status: 'queueURL', built: 'https://sqs.{region}.{dnsSuffix}/{account}/{name}' },
    arn: ackArn({ built: 'arn:{partition}:sqs:{region}:{account}:{name}', live: 'QueueArn' }),
  },
  identity: byAdoptionFields({ queueURL: 'url' }),
  // Leaving out an attribute that AWS reports makes the controller send all the others again.
  changedOnlyBy: /^(aws_sqs_|AWS::SQS::)/,
  fields: {
    queueName: 'rewritten',
    delaySeconds: { ifOmitted: 'rewritten', spells: 'number', default: 0 },
    // A queue made before August 2025 has 256 KiB, and a later one 1 MiB.
    maximumMessageSize: { ifOmitted: 'rewritten', spells: 'number', default: chosenByAws },
    messageRetentionPeriod: { ifOmitted: 'rewritten', spells: 'number', default: 345600 },
    receiveMessageWaitTimeSeconds: { ifOmitted: 'rewritten', spells: 'number', default: 0 },
    visibilityTimeout: { ifOmitted: 'rewritten', spells: 'number', default: 30 },
    sqsManagedSSEEnabled: {
      ifOmitted: 'rewritten',
      spells: 'boolean',
      default: (spec) => !hasKey(spec),
      defaultSince: 'October 2022',
      doubt: takesAnonymousRequests,
    },
    contentBasedDeduplication: {
      ifOmitted: 'rewritten',
      spells: 'boolean',
      default: (spec) => (isFifo(spec) ? false : undefined),
      normalise: reportedIf(isFifo),
    },
    deduplicationScope: { ifOmitted: 'rewritten', default: (spec) => (isFifo(spec) ? 'queue' : undefined) },
    fifoQueue: { ifOmitted: 'rewritten', spells: 'boolean' },
    fifoThroughputLimit: { ifOmitted: 'rewritten', default: (spec) => (isFifo(spec) ? 'perQueue' : undefined) },
    kmsDataKeyReusePeriodSeconds: {
      ifOmitted: 'rewritten',
      spells: 'number',
      default: (spec) => (hasKey(spec) ? 300 : undefined),
      normalise: reportedIf(hasKey),
    },
    kmsMasterKeyID: { ifOmitted: 'rewritten', refersTo: 'kms/Key' },
    policy: { ifOmitted: 'rewritten', doubt: storedOtherwise },
    redriveAllowPolicy: 'rewritten',
    redrivePolicy: {
      ifOmitted: 'rewritten',
      // SQS reports the count as a number, however it was sent.
      normalise: (policy, _, { layer }) => {
        const isQuoted = layer !== 'live' && policy.value?.is === 'string' && QUOTED_COUNT.test(policy.value.value);
        return isQuoted ? policy.string()?.replace(QUOTED_COUNT, '$1$2') : policy;
      },
    },
  },

  terraform: {
    sources: [
      {
        type: 'aws_sqs_queue',
        attributes: { id: 'url', url: 'url', arn: 'arn', name: 'name' },
        rules: {
          name: 'queueName',
          fifo_queue: unless(false, 'fifoQueue'),
          max_message_size: 'maximumMessageSize',
          message_retention_seconds: 'messageRetentionPeriod',
          receive_wait_time_seconds: 'receiveMessageWaitTimeSeconds',
          visibility_timeout_seconds: 'visibilityTimeout',
        },
        defaults: { maximumMessageSize: 262144 },
      },
    ],
    folds: {
      aws_sqs_queue_policy: { parent: 'queue_url', rules: { policy: 'policy' } },
      aws_sqs_queue_redrive_policy: { parent: 'queue_url', rules: { redrive_policy: 'redrivePolicy' } },
      aws_sqs_queue_redrive_allow_policy: {
        parent: 'queue_url',
        rules: { redrive_allow_policy: 'redriveAllowPolicy' },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SQS::Queue',
        attributes: { Ref: 'url', QueueUrl: 'url', Arn: 'arn', QueueName: 'name' },
        rules: { FifoQueue: unless(false, 'fifoQueue') },
      },
    ],
    folds: {
      'AWS::SQS::QueuePolicy': { parent: 'Queues', rules: { PolicyDocument: 'policy' } },
      'AWS::SQS::QueueInlinePolicy': { parent: 'Queue', rules: { PolicyDocument: 'policy' } },
    },
  },

  live: {
    find: [{ call: 'sqs list-queues', each: 'QueueUrls', as: 'url' }],
    reads: [
      {
        call: 'sqs get-queue-attributes --queue-url {url} --attribute-names All',
        pick: 'Attributes',
        absent: ['AWS.SimpleQueueService.NonExistentQueue', 'QueueDoesNotExist'],
      },
      { as: 'Tags', call: 'sqs list-queue-tags --queue-url {url}', pick: 'Tags' },
    ],
    rules: { QueueArn: convert('queueName', (arn) => arn.string()?.split(':').at(-1)) },
    lookups: ['sqs get-queue-url --queue-name {name}'],
  },
});
