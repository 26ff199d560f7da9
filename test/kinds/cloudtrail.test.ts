import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';

it('maps both dialects alike', async () => {
  const { terraform } = await expectDialectsToAgree('cloudtrail', { 'aws_cloudtrail.audit': 'Audit' });
  expect(terraform.object('aws_cloudtrail.audit').spec).toMatchObject({
    s3BucketName: 'logs',
    isMultiRegionTrail: true,
  });
});

it('is ready after discovery', async () => {
  const TrailARN = 'arn:aws:cloudtrail:eu-west-1:123456789012:trail/audit';
  const found = await afterDiscovery('cloudtrail', 'aws_cloudtrail.audit', {
    'cloudtrail get-trail --name audit': {
      Trail: { Name: 'audit', TrailARN, S3BucketName: 'logs', LogFileValidationEnabled: false },
    },
    [`cloudtrail list-tags --resource-id-list ${TrailARN}`]: { ResourceTagList: [{ TagsList: [] }] },
  });
  expect(found).toMatchObject({ verdict: 'ready', spec: { enableLogFileValidation: false } });
});
