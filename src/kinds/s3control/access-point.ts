import { ackArn, bySpec, defineKind, erases, fromKey, type Input, noField, unless } from '../../mapping/index.js';
import type { Skip } from '../../model/estate.js';
import { storedOtherwise } from '../resource-policy.js';

const NAMED = '--account-id {accountID} --name {name}';

/** Those have other ARNs, endpoints and IAM actions. */
function ifOnOtherStorage(spec: Input): Skip | undefined {
  const bucket = spec.get('bucket');
  if (bucket.value?.is === 'unknown' || !/:s3-outposts:|--x-s3$/.test(bucket.string() ?? '')) return undefined;
  return {
    reason: 'Its bucket is on an Outpost or is a directory bucket, and ack-adopt maps neither.',
    alternative: 'Keep it in the IaC.',
  };
}

export default defineKind('AccessPoint', {
  facts: {
    accountID: { spec: 'accountID', built: '{account}', partOf: { arn: /\d{12}(?=:accesspoint\/)/ }, ofAnother: true },
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:s3:{region}:{accountID}:accesspoint/{name}', live: 'AccessPointArn' }),
    alias: { status: 'alias', live: 'Alias' },
  },
  identity: bySpec('accountID', 'name'),
  fields: {
    policy: { ifOmitted: erases("delete the access point's policy"), doubt: storedOtherwise },

    // An update changes nothing but the policy.
    bucket: 'ignored',
    bucketAccountID: 'ignored',
    publicAccessBlockConfiguration: 'ignored',
    vpcConfiguration: 'ignored',
  },
  skip: ifOnOtherStorage,

  terraform: {
    sources: [
      {
        type: 'aws_s3_access_point',
        attributes: { account_id: 'accountID', name: 'name', arn: 'arn', alias: 'alias' },
        physicalId: ['{accountID}:{name}'],
        // An empty document is how Terraform is told to remove the policy.
        rules: { policy: unless('{}', 'policy'), tags: noField() },
      },
    ],
    folds: { aws_s3control_access_point_policy: { parent: 'access_point_arn', rules: { policy: 'policy' } } },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::S3::AccessPoint',
        attributes: { Ref: 'name', Name: 'name', Arn: 'arn', Alias: 'alias' },
        rules: { Tags: noField() },
      },
    ],
  },

  live: {
    find: [
      { call: 's3control list-access-points --account-id {accountID}', each: 'AccessPointList[].Name', as: 'name' },
    ],
    reads: [
      { call: `s3control get-access-point ${NAMED}`, absent: ['NoSuchAccessPoint'] },
      {
        as: 'Policy',
        call: `s3control get-access-point-policy ${NAMED}`,
        pick: 'Policy',
        absent: ['NoSuchAccessPointPolicy'],
      },
    ],
    rules: { AccessPointArn: fromKey('accountID') },
    match: ['bucket'],
  },
});
