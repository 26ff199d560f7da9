import { ackArn, bySpec, defineKind } from '../../mapping/index.js';
import { pluck } from '../common-rules.js';
import { tagsOf } from './common.js';

const DESCRIBE = 'rds describe-db-subnet-groups --db-subnet-group-name {name}';

export default defineKind('DBSubnetGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:subgrp:{name}', live: 'DBSubnetGroupArn' }),
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default$/ } },
  fields: {
    description: 'rewritten',
    subnetIDs: { ifOmitted: 'rewritten', refersTo: 'ec2/Subnet' },
  },
  needsAckTagsFirst: true,

  terraform: {
    sources: [
      {
        type: 'aws_db_subnet_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        defaults: { description: 'Managed by Terraform' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::RDS::DBSubnetGroup',
        attributes: { Ref: 'name' },
        rules: { DBSubnetGroupName: 'name', DBSubnetGroupDescription: 'description' },
      },
    ],
  },

  live: {
    find: [{ call: 'rds describe-db-subnet-groups', each: 'DBSubnetGroups[].DBSubnetGroupName', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'DBSubnetGroups[0]', absent: ['DBSubnetGroupNotFoundFault'] },
      tagsOf(DESCRIBE, 'DBSubnetGroups[].DBSubnetGroupArn'),
    ],
    rules: {
      DBSubnetGroupName: 'name',
      DBSubnetGroupDescription: 'description',
      Subnets: pluck('subnetIDs', 'SubnetIdentifier'),
    },
    match: ['description', 'subnetIDs'],
  },
});
