import { ackArn, bySpec, convert, defineKind } from '../../mapping/index.js';

const LIST = 'memorydb describe-subnet-groups';
const DESCRIBE = `${LIST} --subnet-group-name {name}`;

export default defineKind('SubnetGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:memorydb:{region}:{account}:subnetgroup/{name}', live: 'ARN' }),
    vpcId: { status: 'vpcID', live: 'VpcId' },
  },
  identity: bySpec('name'),
  fields: {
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
      {
        as: 'Tags',
        using: { call: DESCRIBE, each: 'SubnetGroups[].ARN', as: 'arn' },
        call: 'memorydb list-tags --resource-arn {arn}',
        pick: 'TagList',
      },
    ],
    rules: { Subnets: convert('subnetIDs', (subnets) => subnets.items().map((one) => one.get('Identifier'))) },
    match: ['description', 'subnetIDs'],
  },
});
