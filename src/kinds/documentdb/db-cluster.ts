import { all, bySpec, defineKind, noField, together, withheld } from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS, ON_CREATE, ON_DELETE, pluck } from '../common-rules.js';
import { ON_CHANGE, TERRAFORM_CLUSTER_ATTRIBUTES, tagsOf } from '../rds/common.js';
import rdsCluster from '../rds/db-cluster.js';
import { OF_DOCUMENTDB } from './common.js';

const LIST = 'rds describe-db-clusters';
const DESCRIBE = `${LIST} --db-cluster-identifier {name}`;

export default defineKind('DBCluster', {
  facts: rdsCluster.facts,
  identity: bySpec('name'),
  fields: {
    dbClusterIdentifier: { normalise: asReported },

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    availabilityZones: { ...COMPARED_WITH_AWS, unwritten: true },
    backupRetentionPeriod: COMPARED_WITH_AWS,
    deletionProtection: COMPARED_WITH_AWS,
    engine: { ...COMPARED_WITH_AWS, unwritten: true },
    engineVersion: COMPARED_WITH_AWS,
    kmsKeyID: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'kms/Key' },
    manageMasterUserPassword: COMPARED_WITH_AWS,
    masterUsername: { ...COMPARED_WITH_AWS, unwritten: true },
    networkType: COMPARED_WITH_AWS,
    port: COMPARED_WITH_AWS,
    preferredBackupWindow: COMPARED_WITH_AWS,
    preferredMaintenanceWindow: COMPARED_WITH_AWS,
    serverlessV2ScalingConfiguration: COMPARED_WITH_AWS,
    storageEncrypted: { ...COMPARED_WITH_AWS, unwritten: true },
    storageType: COMPARED_WITH_AWS,

    dbClusterParameterGroupName: 'kept',
    vpcSecurityGroupIDs: { ifOmitted: 'kept', refersTo: 'ec2/SecurityGroup' },

    // The controller never reads these back, so it sees no difference.
    dbSubnetGroupName: { ifOmitted: 'ignored', refersTo: 'documentdb/DBSubnetGroup' },
    destinationRegion: 'ignored',
    enableCloudwatchLogsExports: 'ignored',
    globalClusterIdentifier: 'ignored',
    masterUserSecretKMSKeyID: { ifOmitted: 'ignored', refersTo: 'kms/Key' },
    preSignedURL: 'ignored',
    snapshotIdentifier: 'ignored',
    sourceRegion: 'ignored',
    masterUserPassword: withheld('Adoption leaves the master password as it is.'),
  },
  needsAckTagsFirst: true,

  terraform: {
    sources: [
      {
        type: 'aws_docdb_cluster',
        attributes: TERRAFORM_CLUSTER_ATTRIBUTES,
        namePrefix: 'cluster_identifier_prefix',
        defaults: { engine: 'docdb', manageMasterUserPassword: false },
        rules: {
          cluster_identifier: 'dbClusterIdentifier',
          enabled_cloudwatch_logs_exports: 'enableCloudwatchLogsExports',
          ...all(['master_password', 'master_password_wo'], 'masterUserPassword'),
          ...all(['allow_major_version_upgrade', 'apply_immediately', 'master_password_wo_version'], ON_CHANGE),
          ...all(['final_snapshot_identifier', 'skip_final_snapshot'], ON_DELETE),
          restore_to_point_in_time: ON_CREATE,
          cluster_members: noField(),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::DocDB::DBCluster',
        attributes: {
          Ref: 'name',
          ClusterResourceId: 'resourceID',
          Endpoint: 'endpoint',
          ReadEndpoint: 'readerEndpoint',
        },
        defaults: { engine: 'docdb', manageMasterUserPassword: false },
        rules: {
          MasterUserPassword: 'masterUserPassword',
          ...all(['RestoreToTime', 'RestoreType', 'SourceDBClusterIdentifier', 'UseLatestRestorableTime'], ON_CREATE),
          RotateMasterUserPassword: ON_CHANGE,
          CopyTagsToSnapshot: noField(),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: `DBClusters${OF_DOCUMENTDB}.DBClusterIdentifier`, as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: `DBClusters${OF_DOCUMENTDB} | [0]`, absent: ['DBClusterNotFoundFault'] },
      tagsOf(DESCRIBE, `DBClusters${OF_DOCUMENTDB}.DBClusterArn`),
    ],
    rules: {
      DBClusterParameterGroup: 'dbClusterParameterGroupName',
      DBSubnetGroup: 'dbSubnetGroupName',
      EnabledCloudwatchLogsExports: 'enableCloudwatchLogsExports',
      // The controller reads a cluster with no secret as `false`, which differs from no value.
      'MasterUserSecret + DBClusterArn': together('manageMasterUserPassword', (cluster) =>
        cluster.get('MasterUserSecret').isSet(),
      ),
      VpcSecurityGroups: pluck('vpcSecurityGroupIDs', 'VpcSecurityGroupId'),
    },
    match: ['masterUsername', 'dbSubnetGroupName'],
  },
});
