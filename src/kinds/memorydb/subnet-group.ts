import { bySpec, defineKind } from '../../mapping/index.js';
import { asReported, pluck } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-subnet-groups';
const DESCRIBE = `${LIST} --subnet-group-name {name}`;

export default defineKind('SubnetGroup', {
  facts: { ...nameAndArn('subnetgroup'), vpcId: { status: 'vpcID', live: 'VpcId' } },
  identity: bySpec('name'),
  fields: {
    name: { normalise: asReported },
    description: 'rewritten',
    subnetIDs: { ifOmitted: 'rewritten', refersTo: 'ec2/Subnet' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_memorydb_subnet_group',
        attributes: { id: 'name', name: 'name', arn: 'arn', vpc_id: 'vpcId' },
        defaults: { description: 'Managed by Terraform' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MemoryDB::SubnetGroup',
        attributes: { Ref: 'name', ARN: 'arn' },
        rules: { SubnetGroupName: 'name' },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'SubnetGroups[].Name', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'SubnetGroups[0]', absent: ['SubnetGroupNotFoundFault'] },
      tagsOf(DESCRIBE, 'SubnetGroups'),
    ],
    rules: { Subnets: pluck('subnetIDs', 'Identifier') },
    match: ['description', 'subnetIDs'],
  },
});
