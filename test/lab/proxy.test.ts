import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { aws, type RecordingProxy, resetMoto, startProxy } from './support/index.js';

let proxy: RecordingProxy;

beforeAll(async () => {
  await resetMoto();
  proxy = await startProxy();
});
beforeEach(() => proxy.forget());
afterAll(() => proxy.stop());

function proxied<Reply>(command: string, ...more: string[]) {
  return aws<Reply>(...command.split(' '), ...more, '--endpoint-url', proxy.url);
}

function recorded() {
  const names = (calls) => calls.map(({ service, operation }) => `${service}:${operation}`);
  return { reads: names(proxy.reads()), writes: names(proxy.writes()) };
}

test('the query protocol', async () => {
  await proxied('sns create-topic --name news');
  await proxied('sns list-topics');
  expect(recorded()).toEqual({ reads: ['sns:ListTopics'], writes: ['sns:CreateTopic'] });
  expect(proxy.writes()[0]?.body).toMatchObject({ Name: 'news' });
});

test("the JSON protocol, and a table's contributor insights", async () => {
  const reply = await proxied('dynamodb describe-contributor-insights --table-name orders');
  expect(reply).toEqual({ ContributorInsightsStatus: 'DISABLED' });
  expect(proxy.reads()).toMatchObject([{ operation: 'DescribeContributorInsights', body: { TableName: 'orders' } }]);
});

test("REST with XML, and a bucket's default encryption", async () => {
  await proxied('s3api create-bucket --bucket logs');
  await proxied('s3api delete-bucket-tagging --bucket logs');
  await proxied('s3api list-buckets');
  expect(JSON.stringify(await proxied('s3api get-bucket-encryption --bucket logs'))).toContain('AES256');
  expect(recorded()).toEqual({
    reads: ['s3:ListBuckets', 's3:GetBucketEncryption'],
    writes: ['s3:CreateBucket', 's3:DeleteBucketTagging'],
  });
});

test("REST with JSON, a cluster's access settings and a node group's tags", async () => {
  const role = 'arn:aws:iam::123456789012:role/eks';
  await proxied(`eks create-cluster --name main --role-arn ${role} --resources-vpc-config {}`);
  expect(await proxied('eks describe-cluster --name main')).toMatchObject({
    cluster: { accessConfig: { authenticationMode: 'CONFIG_MAP' }, deletionProtection: false },
  });

  const group = '--cluster-name main --nodegroup-name workers';
  const create = `eks create-nodegroup ${group} --subnets subnet-1 --node-role ${role} --tags a=1`;
  const arn = await proxied<string>(`${create} --query nodegroup.nodegroupArn`);
  await proxied(`eks tag-resource --resource-arn ${arn} --tags b=2`);
  expect(await proxied(`eks describe-nodegroup ${group} --query nodegroup.tags`)).toEqual({ a: '1', b: '2' });
  expect(recorded().writes).toEqual(['eks:CreateCluster', 'eks:CreateNodegroup', 'eks:TagResource']);
});

test('routes that differ only in the value of a query parameter', async () => {
  const resource = '--resource arn:aws:cloudfront::123456789012:distribution/E1';
  await proxied(`cloudfront tag-resource ${resource} --tags Items=[{Key=a,Value=1}]`);
  await proxied(`cloudfront untag-resource ${resource} --tag-keys Items=a`);
  expect(recorded().writes).toEqual(['cloudfront:TagResource', 'cloudfront:UntagResource']);
});

test("a function's logging settings", async () => {
  const role = await proxied<string>(
    'iam create-role --role-name job --assume-role-policy-document {} --query Role.Arn',
  );
  await proxied(`lambda create-function --function-name job --role ${role} --package-type Image --code ImageUri=job:1`);
  expect(await proxied('lambda get-function --function-name job --query Configuration.LoggingConfig')).toEqual({
    LogFormat: 'Text',
    LogGroup: '/aws/lambda/job',
  });
});

test('a DB subnet group outlives a modification', async () => {
  const subnets = await proxied<string[]>('ec2 describe-subnets --query Subnets[:2].SubnetId');
  const group = `--db-subnet-group-name db --db-subnet-group-description db --subnet-ids ${subnets.join(' ')}`;
  await proxied(`rds create-db-subnet-group ${group}`);
  expect(await proxied(`rds modify-db-subnet-group ${group} --query DBSubnetGroup.DBSubnetGroupName`)).toBe('db');
  expect(await proxied('rds describe-db-subnet-groups --query DBSubnetGroups[].DBSubnetGroupName')).toEqual(['db']);
  expect(recorded().writes).toContain('rds:ModifyDBSubnetGroup');
});

test('a call that is not recognised is a write', async () => {
  await fetch(`${proxy.url}/something`);
  expect(recorded()).toEqual({ reads: [], writes: ['unknown:GET /something'] });
});
