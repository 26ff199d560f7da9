import { expect, it } from 'vitest';
import { afterDiscovery } from './deployed.js';
import { planOf, READY, template, twinPlans } from './support.js';

const ADDRESS = 'aws_s3_access_point.reports';
const ARN = 'arn:aws:s3:eu-west-1:123456789012:accesspoint/reports';
const NAMED = '--account-id 123456789012 --name reports';

const reports = (policy: object | string) =>
  afterDiscovery('s3control', ADDRESS, {
    [`s3control get-access-point ${NAMED}`]: { Name: 'reports', Bucket: 'acme-lake', AccessPointArn: ARN },
    [`s3control get-access-point-policy ${NAMED}`]: policy,
  });

it('is the same in both dialects, with its account and its policy', async () => {
  const { specs, terraform } = await twinPlans('s3control');
  const [spec, twin] = specs(ADDRESS, 'Reports');
  expect(spec).toMatchObject({
    accountID: '123456789012',
    bucket: 'acme-lake',
    vpcConfiguration: { vpcID: 'vpc-0a' },
    policy: { Statement: [{ Resource: `${ARN}/object/*` }] },
  });
  expect(twin).toEqual(spec);
  expect(terraform.entry(ADDRESS)).toMatchObject(READY);
});

it('takes its policy from discovery, and is held if that could not be read', async () => {
  const Policy = '{"Version":"2012-10-17","Statement":[]}';
  expect(await reports({ Policy })).toMatchObject({ ...READY, spec: { accountID: '123456789012', policy: Policy } });
  expect((await reports('NoSuchAccessPointPolicy')).spec).not.toHaveProperty('policy');
  expect((await reports('AccessDenied')).verdict).toBe('observe');
});

it('is skipped on a directory bucket', async () => {
  const { entry } = await planOf(
    template({ Fast: ['AWS::S3::AccessPoint', { Name: 'fast', Bucket: 'hot--euw1-az1--x-s3' }] }),
  );
  expect(entry('Fast')).toMatchObject({ verdict: 'skipped', reasons: [expect.stringContaining('directory bucket')] });
});

it('has no policy where Terraform removes it with an empty document', async () => {
  const code = 'resource "aws_s3_access_point" "reports" {\nname = "reports"\nbucket = "acme-lake"\npolicy = "{}"\n}';
  const { object } = await planOf({ 'main.tf': code }, { trustSource: true });
  expect(object(ADDRESS)).toMatchObject(READY);
  expect(object(ADDRESS).spec).toEqual({ accountID: '123456789012', name: 'reports', bucket: 'acme-lake' });
});
