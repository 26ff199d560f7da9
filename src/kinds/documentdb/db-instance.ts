import {
  ackArn,
  all,
  bySpec,
  type CheckContext,
  defineKind,
  type Input,
  untilDiscovered,
} from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS } from '../common-rules.js';
import { ON_CHANGE, pendingIn, tagsOf } from '../rds/common.js';
import { OF_DOCUMENTDB } from './common.js';

const LIST = 'rds describe-db-instances';
const DESCRIBE = `${LIST} --db-instance-identifier {name}`;

/** Unlike RDS's, the controller compares only current values, so it would change them back once the window has passed. */
function hasPendingChanges(_: Input, { live }: CheckContext): string | undefined {
  const names = pendingIn(live);
  if (names.length === 0) return undefined;
  return `Changes to ${names.join(', ')} wait for the maintenance window, and ACK would undo them. Discover again afterwards.`;
}

export default defineKind('DBInstance', {
  facts: {
    name: { spec: 'dbInstanceIdentifier', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:db:{name}', live: 'DBInstanceArn' }),
    resourceID: { status: 'dbiResourceID', live: 'DbiResourceId' },
    address: { status: 'endpoint.address', live: 'Endpoint.Address' },
  },
  identity: bySpec('name'),
  fields: {
    dbInstanceIdentifier: { normalise: asReported },

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    dbInstanceClass: COMPARED_WITH_AWS,
    autoMinorVersionUpgrade: COMPARED_WITH_AWS,
    caCertificateIdentifier: COMPARED_WITH_AWS,
    copyTagsToSnapshot: COMPARED_WITH_AWS,
    dbClusterIdentifier: { ...COMPARED_WITH_AWS, unwritten: true, normalise: asReported },
    engine: { ...COMPARED_WITH_AWS, unwritten: true },
    performanceInsightsEnabled: COMPARED_WITH_AWS,
    performanceInsightsKMSKeyID: { ...COMPARED_WITH_AWS, refersTo: 'kms/Key' },
    preferredMaintenanceWindow: COMPARED_WITH_AWS,
    promotionTier: COMPARED_WITH_AWS,

    availabilityZone: { ifOmitted: 'kept', unwritten: true },
  },
  needsAckTagsFirst: true,
  holds: [
    untilDiscovered('ACK would undo any change that waits for the maintenance window, and no log shows those.'),
    hasPendingChanges,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_docdb_cluster_instance',
        attributes: { id: 'name', identifier: 'name', arn: 'arn', dbi_resource_id: 'resourceID', endpoint: 'address' },
        namePrefix: 'identifier_prefix',
        defaults: { engine: 'docdb' },
        rules: {
          identifier: 'dbInstanceIdentifier',
          cluster_identifier: 'dbClusterIdentifier',
          instance_class: 'dbInstanceClass',
          ca_cert_identifier: 'caCertificateIdentifier',
          enable_performance_insights: 'performanceInsightsEnabled',
          ...all(['apply_immediately', 'certificate_rotation_restart'], ON_CHANGE),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::DocDB::DBInstance',
        attributes: { Ref: 'name', Endpoint: 'address' },
        defaults: { engine: 'docdb' },
        rules: { EnablePerformanceInsights: 'performanceInsightsEnabled', CertificateRotationRestart: ON_CHANGE },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: `DBInstances${OF_DOCUMENTDB}.DBInstanceIdentifier`, as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: `DBInstances${OF_DOCUMENTDB} | [0]`, absent: ['DBInstanceNotFound'] },
      tagsOf(DESCRIBE, `DBInstances${OF_DOCUMENTDB}.DBInstanceArn`),
    ],
    match: ['dbClusterIdentifier'],
  },
});
