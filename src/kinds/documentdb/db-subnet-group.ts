import { defineKind } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import rdsSubnetGroup from '../rds/db-subnet-group.js';

const ALWAYS_DIFFERS =
  "The controller adds the live subnets to the manifest's before it compares the two, so it would modify the group " +
  'at every resync. Keep it read-only.';

// To AWS it is the same resource as RDS's.
const { facts, identity, awsOwned, fields, live } = rdsSubnetGroup;

export default defineKind('DBSubnetGroup', {
  facts,
  identity,
  awsOwned,
  fields: { ...fields, name: { normalise: asReported } },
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

  live,
});
