import { describe, expect, it } from 'vitest';
import { heldFor, planOf, READY, template } from './support.js';

const TRUSTED = { trustSource: true };
const BUCKET = 'resource "aws_s3_bucket" "b" { bucket = "site" }\n';
const child = (type: string, body: string) =>
  `resource "aws_s3_${type}" "c" {\n bucket = aws_s3_bucket.b.id\n ${body}\n}\n`;
const policy = (statement: string) =>
  `policy = jsonencode({ Version = "2012-10-17", Statement = [{ Action = "*", Resource = "*", ${statement} }] })`;
const PUBLIC = policy('Effect = "Allow", Principal = "*"');

async function bucket(rest: string) {
  return (await planOf({ 'main.tf': BUCKET + rest }, TRUSTED)).object('aws_s3_bucket.b');
}

describe("a new bucket's defaults", () => {
  it.each([
    ['grants access to anyone', child('bucket_policy', PUBLIC)],
    ['grants access to anyone', child('bucket_policy', policy('Effect = "Allow", Principal = { AWS = ["*"] }'))],
    ['it is a website', child('bucket_website_configuration', 'index_document { suffix = "index.html" }')],
    ['its ACL is public', child('bucket_acl', 'acl = "public-read"')],
    ['it has an ACL', child('bucket_acl', 'acl = "log-delivery-write"')],
    ['may need its ACLs', child('bucket_acl', 'acl = "private"')],
    ['may need its ACLs', child('object', 'key = "a"\n acl = "public-read"')],
    [
      'may need its ACLs',
      'resource "aws_cloudfront_distribution" "d" {\n logging_config { bucket = "site.s3.amazonaws.com" }\n}',
    ],
  ])('are not assumed where %s (%#)', async (sign, rest) => {
    const { verdict, findings, spec } = await bucket(rest);
    expect(verdict).toBe('observe');
    expect(findings.filter(({ message }) => message.includes(sign)).flatMap(({ fields }) => fields)).toEqual([
      'publicAccessBlock',
      'ownershipControls',
    ]);
    expect(spec).not.toHaveProperty('publicAccessBlock');
    expect(spec).not.toHaveProperty('ownershipControls');
  });

  it('are not assumed beside AccessControl in CloudFormation', async () => {
    const { object } = await planOf(
      template({ B: ['AWS::S3::Bucket', { BucketName: 'b', AccessControl: 'PublicRead' }] }),
      TRUSTED,
    );
    expect(object('B').verdict).toBe('observe');
    expect(object('B').spec).not.toHaveProperty('publicAccessBlock');
  });

  it.each([
    child('bucket_policy', policy('Effect = "Deny", Principal = "*"')),
    child('object', 'key = "a"'),
    child('bucket_policy', PUBLIC) +
      child('bucket_public_access_block', '') +
      child('bucket_ownership_controls', 'rule { object_ownership = "ObjectWriter" }'),
  ])('hold nothing where the source fits them, or says it all (%#)', async (rest) => {
    expect(await bucket(rest)).toMatchObject(READY);
  });

  it('are listed with their date', async () => {
    const { plan } = await planOf({ 'main.tf': BUCKET }, TRUSTED);
    expect(plan.assumptions.filter(({ message }) => message.endsWith('made since April 2023.'))).toHaveLength(2);
  });
});

describe('the defaults of queues and topics', () => {
  it.each([
    [PUBLIC, heldFor('anonymous requests')],
    [`${PUBLIC}\n sqs_managed_sse_enabled = false`, READY],
    [policy('Effect = "Allow", Principal = "*", Condition = { ArnEquals = { "aws:SourceArn" = "arn" } }'), READY],
  ])('do not encrypt a queue that takes anonymous requests (%#)', async (body, expected) => {
    const { entry } = await planOf({ 'main.tf': `resource "aws_sqs_queue" "q" {\n name = "q"\n ${body}\n}` }, TRUSTED);
    expect(entry('aws_sqs_queue.q')).toMatchObject(expected);
  });

  it('leave to evidence what depends on their age', async () => {
    const { entry } = await planOf(
      template({
        Silent: ['AWS::SQS::Queue', { QueueName: 'a' }],
        Sized: ['AWS::SQS::Queue', { QueueName: 'b', MaximumMessageSize: 262144 }],
        Topic: ['AWS::SNS::Topic', { TopicName: 't' }],
      }),
      TRUSTED,
    );
    expect(entry('Silent')).toMatchObject(heldFor('maximumMessageSize is not settled'));
    expect(entry('Sized')).toMatchObject(READY);
    expect(entry('Topic')).toMatchObject(heldFor('policy is not settled'));
  });
});
