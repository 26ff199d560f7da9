import { describe, expect, it } from 'vitest';
import { heldFor, planOf, READY, stateOf, template } from '../kinds/support.js';
import { discovered } from '../support/discovered.js';

const TRUSTED = { trustSource: true };
const ESTATE = `
  resource "aws_s3_bucket" "logs" { bucket = "logs" }
  resource "aws_s3_bucket" "other" { bucket = "logs-other" }
  resource "aws_ecr_repository" "api" { name = "api" }
  resource "aws_sqs_queue" "jobs" { name = "jobs" }
`;
const ADDRESSES = ['aws_s3_bucket.logs', 'aws_s3_bucket.other', 'aws_ecr_repository.api', 'aws_sqs_queue.jobs'];
const [LOGS, OTHER, API, JOBS] = ADDRESSES;

/** Those of the estate's objects that one more resource keeps from being ready. */
async function heldBy(type: string, body: string) {
  const source = `${ESTATE}\nvariable "open" {}\nresource "${type}" "x" {\n${body}\n}`;
  const { entry } = await planOf({ 'main.tf': source }, TRUSTED);
  const held = ADDRESSES.filter((address) => entry(address).verdict !== 'ready');
  for (const address of held) expect(entry(address)).toMatchObject(heldFor(`${type}.x`));
  return held;
}

describe("AWS's own side effects", () => {
  it.each([
    ['aws_flow_log', 'log_destination = aws_s3_bucket.logs.arn', [LOGS]],
    ['aws_flow_log', 'log_destination = "${aws_s3_bucket.logs.arn}/vpc/"', [LOGS]],
    ['aws_flow_log', 'log_destination = "arn:aws:s3:::logs/vpc"', [LOGS]],
    ['aws_flow_log', 'log_destination = var.open', [LOGS, OTHER]],
    ['aws_flow_log', 'log_destination = "arn:aws:logs:eu-west-1:123456789012:log-group:logs"', []],
    ['aws_wafv2_web_acl_logging_configuration', 'log_destination_configs = [aws_s3_bucket.logs.arn]', [LOGS]],
    ['aws_route53_resolver_query_log_config', 'destination_arn = "arn:aws:s3:::logs/dns"', [LOGS]],
    ['aws_msk_cluster', 'logging_info {\n broker_logs {\n s3 { bucket = "logs" }\n}\n}', [LOGS]],
    ['aws_lambda_function', 'image_uri = "${aws_ecr_repository.api.repository_url}:v1"', [API]],
    ['aws_lambda_function', 'image_uri = "123456789012.dkr.ecr.eu-west-1.amazonaws.com/api@sha256:00"', [API]],
    ['aws_lambda_function', 'image_uri = "123456789012.dkr.ecr.eu-west-1.amazonaws.com/api-v2:v1"', []],
    ['aws_lambda_function', 's3_bucket = aws_s3_bucket.logs.id', []],
  ])('of %s with %s', async (type, body, held) => {
    expect(await heldBy(type, body)).toEqual(held);
  });

  it('are known in CloudFormation', async () => {
    const { entry } = await planOf(
      template({
        Logs: ['AWS::S3::Bucket', { BucketName: 'logs' }],
        Flow: ['AWS::EC2::FlowLog', { LogDestination: { 'Fn::GetAtt': ['Logs', 'Arn'] } }],
        Api: ['AWS::ECR::Repository', { RepositoryName: 'api' }],
        Run: ['AWS::Lambda::Function', { Code: { ImageUri: { 'Fn::Sub': '${Api.RepositoryUri}:v1' } } }],
      }),
      TRUSTED,
    );
    expect(entry('Logs')).toMatchObject(heldFor('statements for log delivery'));
    expect(entry('Api')).toMatchObject(heldFor('statement for Lambda'));
  });

  it('are known from state alone, where the copy of the policy is stale', async () => {
    const state = stateOf({
      'aws_s3_bucket.logs': { id: 'logs', bucket: 'logs', policy: '' },
      'aws_flow_log.x': { id: 'fl-1', log_destination: 'arn:aws:s3:::logs' },
    });
    const { entry } = await planOf({ 'main.tf': ESTATE, ...state }, TRUSTED);
    expect(entry(LOGS).reasons).toContainEqual(expect.stringContaining('statements for log delivery'));
  });
});

describe('a skipped resource', () => {
  it.each([
    ['aws_s3_bucket_setting_of_the_future', 'bucket = aws_s3_bucket.logs.id', [LOGS]],
    ['aws_s3_bucket_setting_of_the_future', 'bucket = "logs"', [LOGS]],
    ['aws_ec2_log_of_the_future', 'destination_arn = "arn:aws:s3:::logs/dns"', [LOGS]],
    ['aws_sqs_queue_setting_of_the_future', 'queue_url = aws_sqs_queue.jobs.id', [JOBS]],
    ['awscc_sqs_queue_inline_policy', 'queue = aws_sqs_queue.jobs.id', [JOBS]],
    ['terraform_data', 'depends_on = [aws_ecr_repository.api]', [API]],
    ['aws_scheduler_schedule', 'target { arn = aws_sqs_queue.jobs.arn }', []],
    ['aws_glue_catalog_database', 'name = "logs"\n tags = { Bucket = aws_s3_bucket.logs.id }', []],
    ['aws_s3_object', 'bucket = aws_s3_bucket.logs.id', []],
    ['local_file', 'content = aws_s3_bucket.logs.arn', []],
  ])('of type %s with %s', async (type, body, held) => {
    expect(await heldBy(type, body)).toEqual(held);
  });

  it.each([
    ['Custom::Seed', heldFor('Custom is skipped')],
    ['Custom::S3AutoDeleteObjects', READY],
  ])('of type %s in CloudFormation', async (type, expected) => {
    const files = template({
      Logs: ['AWS::S3::Bucket', { BucketName: 'logs' }],
      Custom: [type, { ServiceToken: 'arn', BucketName: { Ref: 'Logs' } }],
    });
    expect((await planOf(files, TRUSTED)).entry('Logs')).toMatchObject(expected);
  });
});

it('discovery clears both, and the manifest has what AWS added', async () => {
  const source = `${ESTATE}
    resource "aws_lambda_function" "x" { image_uri = "\${aws_ecr_repository.api.repository_url}:v1" }
    resource "terraform_data" "x" { input = aws_ecr_repository.api.name }`;
  const policyText = '{"Version":"2008-10-17","Statement":[{"Sid":"LambdaECRImageRetrievalPolicy"}]}';
  const replies = {
    'ecr describe-repositories': { repositories: [{ repositoryName: 'api', imageTagMutability: 'MUTABLE' }] },
    'ecr list-tags-for-resource --resource-arn arn:aws:ecr:eu-west-1:123456789012:repository/api': { tags: [] },
    'ecr get-repository-policy --repository-name api': { policyText },
    'ecr get-lifecycle-policy --repository-name api': 'LifecyclePolicyNotFoundException',
  };
  const { object } = await planOf({ 'main.tf': source }, { discovered: discovered(replies) });
  expect(object(API)).toMatchObject({ ...READY, spec: { policy: policyText } });
});
