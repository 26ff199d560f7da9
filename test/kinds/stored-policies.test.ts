import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { heldFor, planOf, READY, stateOf, template } from './support.js';

const TRUSTED = { trustSource: true };
const ROOT = 'arn:aws:iam::210987654321:root';
const URL = 'https://sqs.eu-west-1.amazonaws.com/123456789012/q';

function policy(statement: object, Version: string | null = '2012-10-17') {
  const Statement = [
    { Effect: 'Deny', Action: 'sqs:SendMessage', Resource: '*', Principal: { AWS: ROOT }, ...statement },
  ];
  return Version ? { Version, Statement } : { Statement };
}

const quoted = (document: object) => JSON.stringify(JSON.stringify(document));
const queue = (document: object) => ({
  'main.tf': `resource "aws_sqs_queue" "q" {\n name = "q"\n policy = ${quoted(document)}\n}`,
});
const BARE = policy({ Principal: { AWS: '210987654321' } });

describe('a policy that AWS stores in another form', () => {
  it.each([
    ['root ARN', BARE],
    ['root ARN', policy({ Principal: undefined, NotPrincipal: { AWS: [ROOT, '111111111111'] } })],
    ['another name', policy({ Principal: { CanonicalUser: 'abc' } })],
    ['as a string', policy({ Condition: { Bool: { 'aws:SecureTransport': false } } })],
    ['as a string', policy({ Condition: { NumericLessThan: { 's3:TlsVersion': [1.2] } } })],
    ['repeated item', policy({ Action: ['sqs:SendMessage', 'sqs:SendMessage'] })],
    ['Version', policy({}, null)],
  ])('waits for discovery: %s (%#)', async (reason, document) => {
    expect((await planOf(queue(document), TRUSTED)).entry('aws_sqs_queue.q')).toMatchObject(heldFor(reason));
  });

  it.each([
    policy({}),
    policy({ Principal: { Service: ['sns.amazonaws.com', 'events.amazonaws.com'] }, Action: ['sqs:SendMessage'] }),
    policy({
      Principal: '*',
      Condition: { Bool: { 'aws:SecureTransport': 'false' }, StringEquals: { 'aws:SourceAccount': '210987654321' } },
    }),
  ])('is ready in a form that the controller takes for the same (%#)', async (document) => {
    expect((await planOf(queue(document), TRUSTED)).entry('aws_sqs_queue.q')).toMatchObject(READY);
  });

  it("is not settled by state, which keeps the author's form", async () => {
    const state = stateOf({ 'aws_sqs_queue.q': { id: URL, name: 'q', policy: JSON.stringify(BARE) } });
    const { entry } = await planOf({ ...queue(BARE), ...state }, TRUSTED);
    expect(entry('aws_sqs_queue.q')).toMatchObject(heldFor('root ARN'));
  });

  it("takes AWS's form from discovery, and calls that no drift", async () => {
    const Attributes = { QueueArn: 'arn:aws:sqs:eu-west-1:123456789012:q', Policy: JSON.stringify(policy({})) };
    const replies = {
      [`sqs get-queue-attributes --queue-url ${URL} --attribute-names All`]: { Attributes },
      [`sqs list-queue-tags --queue-url ${URL}`]: {},
    };
    const found = (await planOf(queue(BARE), { discovered: discovered(replies) })).object('aws_sqs_queue.q');
    expect(found).toMatchObject({ ...READY, spec: { policy: Attributes.Policy } });
    expect(found.drift.filter(({ path }) => path === 'policy')).toEqual([]);
  });

  it('is looked for in every Kind with such a policy, but not where IAM keeps the text', async () => {
    const { plan } = await planOf(
      template({
        Role: ['AWS::IAM::Role', { RoleName: 'r', AssumeRolePolicyDocument: BARE }],
        Bucket: ['AWS::S3::Bucket', { BucketName: 'b' }],
        BucketPolicy: ['AWS::S3::BucketPolicy', { Bucket: { Ref: 'Bucket' }, PolicyDocument: BARE }],
        Topic: ['AWS::SNS::Topic', { TopicName: 't' }],
        TopicPolicy: ['AWS::SNS::TopicPolicy', { Topics: [{ Ref: 'Topic' }], PolicyDocument: BARE }],
        Key: ['AWS::KMS::Key', { KeyPolicy: BARE }],
        Repository: ['AWS::ECR::Repository', { RepositoryName: 'r', RepositoryPolicyText: BARE }],
        Table: ['AWS::DynamoDB::Table', { TableName: 't', ResourcePolicy: { PolicyDocument: BARE } }],
        Endpoint: ['AWS::EC2::VPCEndpoint', { PolicyDocument: BARE }],
        Managed: [
          'AWS::IAM::ManagedPolicy',
          { ManagedPolicyName: 'm', PolicyDocument: policy({ Condition: { Bool: { a: true } } }) },
        ],
      }),
      TRUSTED,
    );
    const held = plan.entries.filter(({ reasons }) => reasons.some((reason) => reason.includes('AWS stores')));
    expect(held.map(({ resource }) => resource.address).sort()).toEqual([
      'Bucket',
      'Endpoint',
      'Key',
      'Repository',
      'Role',
      'Table',
      'Topic',
    ]);
  });
});
