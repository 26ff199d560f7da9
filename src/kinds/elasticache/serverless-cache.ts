import { all, bySpec, defineKind, toolOnly } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { asReported, nameAndArn, tagsOf } from './common.js';

const LIST = 'elasticache describe-serverless-caches';
const DESCRIBE = `${LIST} --serverless-cache-name {name}`;

const COMPARED_WITH_AWS = [
  'cacheUsageLimits',
  'dailySnapshotTime',
  'description',
  'engine',
  'kmsKeyID',
  'majorEngineVersion',
  'securityGroupIDs',
  'snapshotRetentionLimit',
  'subnetIDs',
];

export default defineKind('elasticache', 'ServerlessCache', {
  facts: {
    ...nameAndArn('serverlessCacheName', 'serverlesscache'),
    address: { status: 'endpoint.address', live: 'Endpoint.Address' },
  },
  identity: bySpec('name'),
  ifOmitted: {
    erased: { userGroupID: 'remove the user group' },
    rewritten: COMPARED_WITH_AWS,
    ignored: ['snapshotARNsToRestore'],
  },
  onlyDiscovered: COMPARED_WITH_AWS,
  normalise: { engine: asReported, serverlessCacheName: asReported },
  references: {
    kmsKeyID: 'kms/Key',
    securityGroupIDs: 'ec2/SecurityGroup',
    subnetIDs: 'ec2/Subnet',
    userGroupID: 'elasticache/UserGroup',
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_serverless_cache',
        attributes: { id: 'name', name: 'name', arn: 'arn', 'endpoint.0.address': 'address' },
        rules: { name: 'serverlessCacheName' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::ServerlessCache',
        attributes: { Ref: 'name', ARN: 'arn', 'Endpoint.Address': 'address' },
        rules: {
          FinalSnapshotName: ON_DELETE,
          ...all(['Endpoint', 'ReaderEndpoint'], toolOnly('AWS chooses the endpoint.')),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'ServerlessCaches[].ServerlessCacheName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'ServerlessCaches[0]', absent: ['ServerlessCacheNotFoundFault'] },
      tagsOf(DESCRIBE, 'ServerlessCaches'),
    ],
  },
});
