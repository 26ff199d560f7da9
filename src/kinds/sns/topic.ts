import {
  ackArn,
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  erases,
  type Input,
  noField,
  type RuleResult,
  type Rules,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { reportedIf } from '../common-rules.js';
import { storedOtherwise } from '../resource-policy.js';

/** The start of each protocol's delivery-status fields, by CloudFormation's name for the protocol. */
const PROTOCOLS = new Map([
  ['application', 'application'],
  ['firehose', 'firehose'],
  ['http/s', 'http'],
  ['lambda', 'lambda'],
  ['sqs', 'sqs'],
]);
const FEEDBACK_ROLES = [...PROTOCOLS.values()].flatMap((protocol) => [
  `${protocol}FailureFeedbackRoleARN`,
  `${protocol}SuccessFeedbackRoleARN`,
]);
const SAMPLE_RATES = [...PROTOCOLS.values()].map((protocol) => `${protocol}SuccessFeedbackSampleRate`);

const TERRAFORM_SAMPLE_RATES: Rules = Object.fromEntries(
  [...PROTOCOLS.values()].map((protocol) => [
    `${protocol}_success_feedback_sample_rate`,
    unless(0, `${protocol}SuccessFeedbackSampleRate`),
  ]),
);

function isFifo(spec: Input): boolean {
  return spec.get('fifoTopic').boolean() ?? false;
}

/** One rule for each field, so that an unknown entry leaves the rest of the spec known. */
const DELIVERY_STATUS = [...PROTOCOLS].flatMap(([protocol, start]) =>
  ['FailureFeedbackRoleArn', 'SuccessFeedbackRoleArn', 'SuccessFeedbackSampleRate'].map((property) =>
    convert(start + property.replace(/Arn$/, 'ARN'), (entries): RuleResult => {
      const entry = entries.items().find((one) => one.get('Protocol').string() === protocol);
      return entry?.get(property);
    }),
  ),
);

export default defineKind('Topic', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:sns:{region}:{account}:{name}' }),
  },
  identity: byAdoptionFields({ arn: 'arn' }),
  changedOnlyBy: /^(aws_sns_|AWS::SNS::)/,
  fields: {
    // Every topic has a policy. The one that an older topic was given also allows SNS:Receive.
    policy: { ifOmitted: erases('clear the access policy'), default: chosenByAws, doubt: storedOtherwise },
    kmsMasterKeyID: { ifOmitted: erases('turn encryption off'), refersTo: 'kms/Key' },
    deliveryPolicy: erases('clear the delivery policy'),
    displayName: erases('clear the display name'),
    contentBasedDeduplication: {
      ifOmitted: 'rewritten',
      spells: 'boolean',
      default: (spec) => (isFifo(spec) ? false : undefined),
      normalise: reportedIf(isFifo),
    },
    // The setting is younger than FIFO topics.
    fifoThroughputScope: { ifOmitted: 'rewritten', default: (spec) => (isFifo(spec) ? chosenByAws() : undefined) },
    signatureVersion: { ifOmitted: 'rewritten', spells: 'number' },
    tracingConfig: 'rewritten',
    name: 'ignored',
    fifoTopic: { ifOmitted: 'ignored', spells: 'boolean' },
    dataProtectionPolicy: { ifOmitted: 'ignored', unread: true },
    ...all(FEEDBACK_ROLES, { ifOmitted: 'ignored', refersTo: 'iam/Role' }),
    ...all(SAMPLE_RATES, { ifOmitted: 'ignored', spells: 'number' }),
  },

  terraform: {
    sources: [
      {
        type: 'aws_sns_topic',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: {
          fifo_topic: unless(false, 'fifoTopic'),
          signature_version: unless(0, 'signatureVersion'),
          archive_policy: noField(),
          ...TERRAFORM_SAMPLE_RATES,
        },
      },
    ],
    folds: {
      aws_sns_topic_policy: { parent: 'arn', rules: { policy: 'policy' } },
      aws_sns_topic_data_protection_policy: { parent: 'arn', rules: { policy: 'dataProtectionPolicy' } },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SNS::Topic',
        attributes: { Ref: 'arn', TopicArn: 'arn', TopicName: 'name' },
        rules: {
          TopicName: 'name',
          FifoTopic: unless(false, 'fifoTopic'),
          DeliveryStatusLogging: DELIVERY_STATUS,
          ArchivePolicy: noField(),
          MaximumMessageSize: noField(),
          Subscription: toolOnly('Each becomes a Subscription of its own.'),
        },
      },
    ],
    folds: {
      'AWS::SNS::TopicPolicy': { parent: 'Topics', rules: { PolicyDocument: 'policy' } },
      'AWS::SNS::TopicInlinePolicy': { parent: 'TopicArn', rules: { PolicyDocument: 'policy' } },
    },
  },

  live: {
    find: [{ call: 'sns list-topics', each: 'Topics[].TopicArn', as: 'arn' }],
    reads: [
      { call: 'sns get-topic-attributes --topic-arn {arn}', pick: 'Attributes', absent: ['NotFound'] },
      { as: 'Tags', call: 'sns list-tags-for-resource --resource-arn {arn}', pick: 'Tags' },
    ],
    rules: {
      TopicArn: convert('name', (arn) => arn.string()?.split(':').at(-1)),
      ContentBasedDeduplication: 'contentBasedDeduplication',
      DeliveryPolicy: 'deliveryPolicy',
      FifoThroughputScope: 'fifoThroughputScope',
      KmsMasterKeyId: 'kmsMasterKeyID',
      Policy: 'policy',
      SignatureVersion: 'signatureVersion',
      TracingConfig: 'tracingConfig',
      // The controller takes an empty display name for none.
      DisplayName: convert('displayName', (name) => name.string()),
    },
    lookups: ["sns list-topics --query Topics[?ends_with(TopicArn,':{name}')].TopicArn"],
  },
});
