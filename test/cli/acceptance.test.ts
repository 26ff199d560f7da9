import { describe, expect, it } from 'vitest';
import { generate } from '../support/cli.js';
import { project } from '../support/project.js';

const WHERE = ['--region', 'eu-west-1', '--account', '123456789012'];
const POLICIES = {
  'services.k8s.aws/adoption-policy': 'adopt-or-create',
  'services.k8s.aws/deletion-policy': 'retain',
};

describe('a bucket with a name and a tag', () => {
  const files = {
    'main.tf': 'resource "aws_s3_bucket" "invoices" {\n  bucket = "acme-invoices"\n  tags = { Team = "billing" }\n}',
  };

  it('is observed from the source alone, with nothing made up', () => {
    const run = generate(project(files));
    expect(run.status).toBe(0);
    expect(run.resources).toMatchObject([
      { address: 'aws_s3_bucket.invoices', verdict: 'observe', kind: 'Bucket', source: { file: 'main.tf', line: 1 } },
    ]);
    expect(run.yaml('s3-bucket-invoices.yaml')).toEqual({
      apiVersion: 's3.services.k8s.aws/v1alpha1',
      kind: 'Bucket',
      metadata: { name: 'invoices', annotations: { ...POLICIES, 'services.k8s.aws/read-only': 'true' } },
      spec: { name: 'acme-invoices', tagging: { tagSet: [{ key: 'Team', value: 'billing' }] } },
    });
    expect(run.text('s3-bucket-invoices.yaml')).toMatch(/^# Source: main.tf:1/);
    expect(run.yaml('kustomization.yaml').resources).toEqual(['s3-bucket-invoices.yaml']);
  });

  it("is ready on the user's word, with AWS's settings spelt out and listed as assumptions", () => {
    const run = generate(project(files), '--trust-source');
    const { metadata, spec } = run.yaml('s3-bucket-invoices.yaml');
    expect(metadata.annotations).toEqual(POLICIES);
    expect(spec.publicAccessBlock.blockPublicACLs).toBe(true);
    expect(spec.encryption.rules[0].applyServerSideEncryptionByDefault.sseAlgorithm).toBe('AES256');
    expect(run.text('ADOPTION_REPORT.md')).toMatch(/has AWS's default publicAccessBlock/);
  });

  it('stays read-only with --observe', () => {
    expect(generate(project(files), '--trust-source', '--observe').verdicts).toEqual({
      'aws_s3_bucket.invoices': 'observe',
    });
  });
});

describe('a module with a topic and a parameter that holds its ARN', () => {
  const files = {
    'main.tf': 'module "billing_alerts" {\n  source = "./modules/sns-with-arn"\n  topic_name = "billing"\n}',
    'modules/sns-with-arn/main.tf': `
      variable "topic_name" { type = string }
      variable "signature_version" {
        type    = number
        default = 2
      }
      resource "aws_sns_topic" "topic" {
        name              = "\${var.topic_name}-alerts"
        signature_version = var.signature_version
      }
      resource "aws_ssm_parameter" "address" {
        name  = "/alerts/\${var.topic_name}"
        type  = "String"
        value = aws_sns_topic.topic.arn
      }`,
  };

  it('becomes a graph and an instance', () => {
    const run = generate(project(files), ...WHERE);
    expect(run.status).toBe(0);
    const { metadata, spec } = run.yaml('rgd-sns-with-arn.yaml');
    const templates = Object.fromEntries(spec.resources.map(({ id, template }) => [id, template]));
    expect([metadata.name, spec.schema.kind]).toEqual(['sns-with-arn', 'SNSWithARN']);
    expect(spec.schema.spec.topicName).toMatch(/^string/);
    expect(spec.schema.spec.signatureVersion).toMatch(/^integer \| default=2/);
    expect(templates.topic.spec.name).toBe('${schema.spec.topicName}-alerts');
    expect(templates.address.spec.value).toBe('${topic.status.ackResourceMetadata.arn}');
    expect(templates.topic.metadata.annotations['services.k8s.aws/adoption-fields']).toContain('"arn:aws:sns:" + ');
    expect(run.yaml('instance-billing-alerts.yaml').spec).toMatchObject({
      topicName: 'billing',
      signatureVersion: 2,
      context: { region: 'eu-west-1', account: '123456789012' },
    });
  });

  it('holds its instance back until the account and region are known', () => {
    const run = generate(project(files));
    expect(run.status).toBe(0);
    expect(run.text('needs-discovery/instance-billing-alerts.yaml')).toMatch(/# TODO\(discovery\): aws sns /);
    expect(run.yaml('kustomization.yaml').resources).toEqual([]);
  });

  it('is plain manifests with --flat', () => {
    const run = generate(project(files), '--flat', ...WHERE);
    expect(run.yaml('kustomization.yaml').resources).toEqual(['sns-topic-topic.yaml', 'ssm-parameter-address.yaml']);
  });
});
