import { ackArn, all, byAdoptionFields, convert, defineKind, erases, noField, toolOnly } from '../../mapping/index.js';
import { asSecret } from '../../model/value.js';
import { ON_CREATE } from '../common-rules.js';

const URL_WITH_PASSWORD = /^https?:\/\/[^/@]*:[^/@]*@/;

const ENDPOINT = convert('endpoint', (endpoint) => {
  const value = endpoint.take();
  return value?.is === 'string' && URL_WITH_PASSWORD.test(value.value) ? asSecret(value) : endpoint;
});

export default defineKind('Subscription', {
  facts: {
    arn: ackArn({}),
    topicARN: { spec: 'topicARN', partOf: { arn: /^arn:.+(?=:[^:]+$)/ } },
  },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    filterPolicy: erases('remove the filter, so that every message is delivered'),
    redrivePolicy: erases('remove the dead-letter queue'),
    deliveryPolicy: erases('clear the delivery policy'),
    subscriptionRoleARN: { ifOmitted: erases('clear the subscription role'), refersTo: 'iam/Role' },
    filterPolicyScope: {
      ifOmitted: 'rewritten',
      default: (spec) => (spec.has('filterPolicy') ? 'MessageAttributes' : undefined),
    },
    rawMessageDelivery: { ifOmitted: 'kept', spells: 'boolean' },
    endpoint: 'ignored',
    protocol: 'ignored',
    topicARN: { ifOmitted: 'ignored', refersTo: 'sns/Topic' },
  },
  holds: [
    (_, { live }) =>
      live?.get('PendingConfirmation').boolean()
        ? 'It is not confirmed yet, and SNS deletes a subscription that stays so. Confirm it, and discover again.'
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_sns_topic_subscription',
        attributes: { id: 'arn', arn: 'arn' },
        rules: {
          endpoint: ENDPOINT,
          replay_policy: noField(),
          ...all(['confirmation_timeout_in_minutes', 'endpoint_auto_confirms'], ON_CREATE),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SNS::Subscription',
        attributes: { Ref: 'arn', Arn: 'arn' },
        rules: { Endpoint: ENDPOINT, ReplayPolicy: noField(), Region: toolOnly('The region is taken from the ARN.') },
        embeddedIn: [{ type: 'AWS::SNS::Topic', attribute: 'Subscription', inherits: { TopicArn: 'Ref' } }],
      },
    ],
  },

  live: {
    // One that awaits confirmation is listed without an ARN.
    find: [
      {
        call: 'sns list-subscriptions',
        each: "Subscriptions[?starts_with(SubscriptionArn, 'arn:')].SubscriptionArn",
        as: 'arn',
      },
    ],
    reads: [
      { call: 'sns get-subscription-attributes --subscription-arn {arn}', pick: 'Attributes', absent: ['NotFound'] },
    ],
    rules: {
      Endpoint: ENDPOINT,
      DeliveryPolicy: 'deliveryPolicy',
      FilterPolicy: 'filterPolicy',
      FilterPolicyScope: 'filterPolicyScope',
      RawMessageDelivery: 'rawMessageDelivery',
      RedrivePolicy: 'redrivePolicy',
      SubscriptionRoleArn: 'subscriptionRoleARN',
    },
    match: ['topicARN', 'protocol', 'endpoint'],
    lookups: ['sns list-subscriptions-by-topic --topic-arn {topicARN}'],
  },
});
