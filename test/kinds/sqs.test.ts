import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, template, twinPlans } from './support.js';

const URL = 'https://sqs.eu-west-1.amazonaws.com/123456789012/orders';

describe('Queue', () => {
  it('is the same in both dialects, but for the size that Terraform sends', async () => {
    const { specs, terraform } = await twinPlans('sqs');
    const [spec, twin] = specs('aws_sqs_queue.orders', 'Orders');
    expect(twin).toEqual({ ...spec, maximumMessageSize: undefined });
    expect(spec).toMatchObject({
      maximumMessageSize: '262144',
      visibilityTimeout: '120',
      sqsManagedSSEEnabled: 'true',
      redrivePolicy: { deadLetterTargetArn: 'arn:aws:sqs:eu-west-1:123456789012:orders-dead', maxReceiveCount: 5 },
    });
    expect(terraform.object('aws_sqs_queue.orders').adoptionFields).toEqual({ queueURL: URL });
  });

  it('folds its policy, which may name the queue itself', async () => {
    for (const { policy } of (await twinPlans('sqs')).specs('aws_sqs_queue.intake', 'Intake')) {
      expect(policy.Statement[0].Resource).toBe('arn:aws:sqs:eu-west-1:123456789012:intake');
    }
  });

  it('spells out what SQS reports for FIFO and encrypted queues only', async () => {
    const { specs } = await twinPlans('sqs');
    for (const spec of specs('aws_sqs_queue.payments', 'Payments')) {
      expect(spec).toMatchObject({ fifoQueue: 'true', deduplicationScope: 'queue', fifoThroughputLimit: 'perQueue' });
    }
    for (const spec of specs('aws_sqs_queue.dead', 'Dead')) {
      expect(spec).toMatchObject({ kmsDataKeyReusePeriodSeconds: '300', sqsManagedSSEEnabled: 'false' });
    }
  });

  it('leaves out what state records for a queue that cannot have it', async () => {
    const { verdict, spec } = (await planOf(fixture('sqs', 'state'))).object('aws_sqs_queue.intake');
    expect(verdict).toBe('ready');
    expect(Object.keys(spec).filter((field) => /fifo|dedup|kms/i.test(field))).toEqual([]);
    expect(spec.policy).toContain('sqs:SendMessage');
  });

  it('writes the receive count as a number, as SQS reports it', async () => {
    const RedrivePolicy = { deadLetterTargetArn: 'arn', maxReceiveCount: '3' };
    const { object } = await planOf(template({ Q: ['AWS::SQS::Queue', { QueueName: 'q', RedrivePolicy }] }));
    expect(JSON.parse(object('Q').spec.redrivePolicy).maxReceiveCount).toBe(3);
  });

  it('takes its attributes from discovery', async () => {
    const Attributes = { QueueArn: 'arn:aws:sqs:eu-west-1:123456789012:orders', VisibilityTimeout: '45' };
    const replies = {
      [`sqs get-queue-attributes --queue-url ${URL} --attribute-names All`]: { Attributes },
      [`sqs list-queue-tags --queue-url ${URL}`]: { Tags: { Team: 'shop' } },
    };
    const { object } = await planOf(fixture('sqs', 'cloudformation'), { discovered: discovered(replies) });
    expect(object('Orders').verdict).toBe('ready');
    expect(object('Orders').spec).toEqual({ queueName: 'orders', visibilityTimeout: '45', tags: { Team: 'shop' } });
  });

  it("leaves out the tags of ACK, on Helm or on EKS Capabilities, and keeps EKS's others", async () => {
    const kept = { Team: 'shop', 'eks:cluster-name': 'prod' };
    const Tags = {
      ...kept,
      'services.k8s.aws/namespace': 'default',
      'eks:controller-version': 'sqs-1.0.0',
      'eks:eks-capability-arn': 'arn:aws:eks:eu-west-1:123456789012:capability/prod/ack/ack/1',
      'eks:kubernetes-api-group': 'sqs.services.k8s.aws',
      'eks:kubernetes-namespace': 'default',
      'eks:kubernetes-resource-name': 'orders',
    };
    const Attributes = { QueueArn: 'arn:aws:sqs:eu-west-1:123456789012:orders' };
    const replies = {
      [`sqs get-queue-attributes --queue-url ${URL} --attribute-names All`]: { Attributes },
      [`sqs list-queue-tags --queue-url ${URL}`]: { Tags },
    };
    const { object } = await planOf(fixture('sqs', 'cloudformation'), { discovered: discovered(replies) });
    expect(object('Orders').spec.tags).toEqual(kept);
  });
});
