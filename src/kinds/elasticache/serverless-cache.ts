import { all, bySpec, defineKind, erases, toolOnly } from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS, ON_DELETE } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'elasticache describe-serverless-caches';
const DESCRIBE = `${LIST} --serverless-cache-name {name}`;

export default defineKind('ServerlessCache', {
  facts: {
    ...nameAndArn('serverlessCacheName', 'serverlesscache'),
    address: { status: 'endpoint.address', live: 'Endpoint.Address' },
  },
  identity: bySpec('name'),
  fields: {
    serverlessCacheName: { normalise: asReported },
    userGroupID: { ifOmitted: erases('remove the user group'), refersTo: 'elasticache/UserGroup' },
    cacheUsageLimits: COMPARED_WITH_AWS,
    dailySnapshotTime: COMPARED_WITH_AWS,
    description: COMPARED_WITH_AWS,
    engine: { ...COMPARED_WITH_AWS, normalise: asReported },
    kmsKeyID: { ...COMPARED_WITH_AWS, refersTo: 'kms/Key' },
    majorEngineVersion: COMPARED_WITH_AWS,
    securityGroupIDs: { ...COMPARED_WITH_AWS, refersTo: 'ec2/SecurityGroup' },
    snapshotRetentionLimit: COMPARED_WITH_AWS,
    subnetIDs: { ...COMPARED_WITH_AWS, refersTo: 'ec2/Subnet' },
    snapshotARNsToRestore: 'ignored',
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
