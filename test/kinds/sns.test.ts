import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, heldFor, planOf, READY, stateOf, template, twinPlans, withDocumentsParsed } from './support.js';

const TOPIC = 'arn:aws:sns:eu-west-1:123456789012:alerts';

describe('Topic', () => {
  it('is the same in both dialects', async () => {
    const [spec, twin] = (await twinPlans('sns')).specs('aws_sns_topic.orders', 'Orders');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({ displayName: 'Orders', policy: { Statement: [{ Action: 'sns:Publish' }] } });
  });

  it('takes the policy that SNS gave it from state, and leaves out the zeros there', async () => {
    const [declared] = (await twinPlans('sns')).specs('aws_sns_topic.alerts', 'Alerts');
    const { verdict, spec } = (await planOf(fixture('sns', 'state'))).object('aws_sns_topic.alerts');
    expect(verdict).toBe('ready');
    expect(declared.policy).toBeUndefined();
    expect(withDocumentsParsed(spec)).toEqual({
      ...declared,
      policy: expect.objectContaining({ Id: '__default_policy_ID' }),
    });
  });

  it('spreads delivery status logging over its fields', async () => {
    const DeliveryStatusLogging = [{ Protocol: 'http/s', FailureFeedbackRoleArn: 'arn', SuccessFeedbackSampleRate: 5 }];
    const { object, unrecognised } = await planOf(template({ T: ['AWS::SNS::Topic', { DeliveryStatusLogging }] }));
    expect(unrecognised).toEqual([]);
    expect(object('T').spec).toEqual({ httpFailureFeedbackRoleARN: 'arn', httpSuccessFeedbackSampleRate: '5' });
  });
});

describe('Subscription', () => {
  it('is the same in both dialects, inline or not', async () => {
    const { specs } = await twinPlans('sns');
    const [billing, twin] = specs('aws_sns_topic_subscription.billing', 'Billing');
    expect(twin).toEqual(billing);
    expect(billing).toMatchObject({ filterPolicy: { status: ['paid'] }, filterPolicyScope: 'MessageAttributes' });

    const [pager, inline] = specs('aws_sns_topic_subscription.pager', 'Alerts.Subscription[0]');
    expect(inline).toEqual(pager);
    expect(inline.topicARN).toBe(TOPIC);
  });

  it('is found by its topic, protocol and endpoint', async () => {
    const read = (id, queue) => ({
      [`sns get-subscription-attributes --subscription-arn ${TOPIC}:${id}`]: {
        Attributes: { TopicArn: TOPIC, Protocol: 'sqs', Endpoint: `arn:aws:sqs:eu-west-1:123456789012:${queue}` },
      },
    });
    const listed = [`${TOPIC}:1`, `${TOPIC}:2`, 'PendingConfirmation'].map((SubscriptionArn) => ({ SubscriptionArn }));
    const replies = { 'sns list-subscriptions': { Subscriptions: listed }, ...read(1, 'other'), ...read(2, 'pager') };
    const { object } = await planOf(fixture('sns', 'cloudformation'), { discovered: discovered(replies) });
    expect(object('Alerts.Subscription[0]')).toMatchObject({ verdict: 'ready', adoptionFields: { arn: `${TOPIC}:2` } });
  });

  it('is held until it is confirmed', async () => {
    const [address, arn] = ['aws_sns_topic_subscription.oncall', `${TOPIC}:1`];
    const settings = { topic_arn: TOPIC, protocol: 'email', endpoint: 'oncall@example.com' };
    const files = {
      'main.tf.json': { resource: { aws_sns_topic_subscription: { oncall: settings } } },
      ...stateOf({ [address]: { id: arn, arn, ...settings } }),
    };
    async function entryWith(PendingConfirmation) {
      const Attributes = { TopicArn: TOPIC, Protocol: 'email', Endpoint: settings.endpoint, PendingConfirmation };
      const replies = { [`sns get-subscription-attributes --subscription-arn ${arn}`]: { Attributes } };
      return (await planOf(files, { discovered: discovered(replies) })).entry(address);
    }
    // SNS gives every attribute as a string.
    expect(await entryWith('true')).toMatchObject(heldFor('not confirmed yet'));
    expect(await entryWith('false')).toMatchObject(READY);
  });

  it('never writes an endpoint that holds a password', async () => {
    const properties = { TopicArn: TOPIC, Protocol: 'https', Endpoint: 'https://hook:hunter2@example.com/' };
    const { object } = await planOf(template({ S: ['AWS::SNS::Subscription', properties] }));
    expect(object('S').spec).toEqual({ topicARN: TOPIC, protocol: 'https' });
  });
});
