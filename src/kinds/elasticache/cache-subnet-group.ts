import { bySpec, defineKind } from '../../mapping/index.js';
import { asReported, pluck } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'elasticache describe-cache-subnet-groups';
const DESCRIBE = `${LIST} --cache-subnet-group-name {name}`;

export default defineKind('CacheSubnetGroup', {
  facts: nameAndArn('cacheSubnetGroupName', 'subnetgroup'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default$/ } },
  fields: {
    cacheSubnetGroupName: { normalise: asReported },
    cacheSubnetGroupDescription: 'rewritten',
    subnetIDs: { ifOmitted: 'rewritten', refersTo: 'ec2/Subnet' },
    // The controller never reads them, so it sees no difference.
    tags: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_subnet_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        defaults: { cacheSubnetGroupDescription: 'Managed by Terraform' },
        rules: { name: 'cacheSubnetGroupName', description: 'cacheSubnetGroupDescription' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::SubnetGroup',
        attributes: { Ref: 'name' },
        rules: { Description: 'cacheSubnetGroupDescription' },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'CacheSubnetGroups[].CacheSubnetGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'CacheSubnetGroups[0]', absent: ['CacheSubnetGroupNotFoundFault'] },
      tagsOf(DESCRIBE, 'CacheSubnetGroups'),
    ],
    rules: { Subnets: pluck('subnetIDs', 'SubnetIdentifier') },
    match: ['cacheSubnetGroupDescription', 'subnetIDs'],
  },
});
