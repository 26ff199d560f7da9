import { ackArn, bySpec, defineKind } from '../../mapping/index.js';
import { asReported, pluck } from '../common-rules.js';
import { tagsOf } from './common.js';

const LIST = 'docdb describe-db-subnet-groups';
const DESCRIBE = `${LIST} --db-subnet-group-name {name}`;

const ALWAYS_DIFFERS =
  "The controller adds the live subnets to the manifest's before it compares the two, so it would modify the group " +
  'at every resync. Keep it read-only.';

export default defineKind('DBSubnetGroup', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:subgrp:{name}', live: 'DBSubnetGroupArn' }),
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^default$/ } },
  fields: {
    name: { normalise: asReported },
    description: 'rewritten',
    subnetIDs: { ifOmitted: 'rewritten', refersTo: 'ec2/Subnet' },
  },
  holds: [() => ALWAYS_DIFFERS],

  terraform: {
    sources: [
      {
        type: 'aws_docdb_subnet_group',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        defaults: { description: 'Managed by Terraform' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::DocDB::DBSubnetGroup',
        attributes: { Ref: 'name' },
        rules: { DBSubnetGroupName: 'name', DBSubnetGroupDescription: 'description' },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'DBSubnetGroups[].DBSubnetGroupName', as: 'name' }],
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
