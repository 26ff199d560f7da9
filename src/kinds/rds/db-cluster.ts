import { ackArn, all, bySpec, defineKind, erases, into, noField, unless } from '../../mapping/index.js';
import { COMPARED_WITH_AWS, ON_CREATE, ON_DELETE, pluck } from '../common-rules.js';
import { setting } from '../common-writers.js';
import {
  CONTINUOUS_BACKUP,
  hasPendingChanges,
  MASTER_PASSWORD_FIELDS,
  ON_CHANGE,
  TERRAFORM_CLUSTER_ATTRIBUTES,
  TERRAFORM_DATABASE,
} from './common.js';

const GLOBAL_FAILOVER = setting('A failover of its global cluster', (spec) =>
  spec.get('globalClusterIdentifier').isSet(),
);

export default defineKind('DBCluster', {
  facts: {
    name: { spec: 'dbClusterIdentifier', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:cluster:{name}', live: 'DBClusterArn' }),
    resourceID: { status: 'dbClusterResourceID', live: 'DbClusterResourceId' },
    engine: { spec: 'engine' },
    endpoint: { status: 'endpoint', live: 'Endpoint' },
    readerEndpoint: { status: 'readerEndpoint', live: 'ReaderEndpoint' },
    secretARN: { status: 'masterUserSecret.secretARN', live: 'MasterUserSecret.SecretArn', ofAnother: true },
  },
  identity: bySpec('name'),
  fields: {
    enableCloudwatchLogsExports: erases('turn off every log export'),

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    allocatedStorage: {
      ...COMPARED_WITH_AWS,
      // Aurora's storage grows by itself, and AWS reports it as 1.
      normalise: (size, spec) => (spec.get('engine').string()?.startsWith('aurora') ? undefined : size),
    },
    autoMinorVersionUpgrade: COMPARED_WITH_AWS,
    availabilityZones: COMPARED_WITH_AWS,
    backtrackWindow: COMPARED_WITH_AWS,
    backupRetentionPeriod: { ...COMPARED_WITH_AWS, writtenBy: [CONTINUOUS_BACKUP] },
    characterSetName: { ...COMPARED_WITH_AWS, unwritten: true },
    copyTagsToSnapshot: COMPARED_WITH_AWS,
    databaseInsightsMode: COMPARED_WITH_AWS,
    databaseName: { ...COMPARED_WITH_AWS, unwritten: true },
    dbClusterInstanceClass: COMPARED_WITH_AWS,
    dbSystemID: COMPARED_WITH_AWS,
    deletionProtection: COMPARED_WITH_AWS,
    engine: COMPARED_WITH_AWS,
    engineMode: COMPARED_WITH_AWS,
    engineVersion: COMPARED_WITH_AWS,
    iops: COMPARED_WITH_AWS,
    kmsKeyID: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'kms/Key' },
    masterUsername: { ...COMPARED_WITH_AWS, unwritten: true },
    monitoringInterval: COMPARED_WITH_AWS,
    monitoringRoleARN: { ...COMPARED_WITH_AWS, refersTo: 'iam/Role' },
    networkType: COMPARED_WITH_AWS,
    performanceInsightsKMSKeyID: { ...COMPARED_WITH_AWS, refersTo: 'kms/Key' },
    performanceInsightsRetentionPeriod: COMPARED_WITH_AWS,
    port: COMPARED_WITH_AWS,
    preferredBackupWindow: COMPARED_WITH_AWS,
    preferredMaintenanceWindow: COMPARED_WITH_AWS,
    publiclyAccessible: COMPARED_WITH_AWS,
    replicationSourceIdentifier: { ...COMPARED_WITH_AWS, writtenBy: [GLOBAL_FAILOVER] },
    serverlessV2ScalingConfiguration: COMPARED_WITH_AWS,
    storageEncrypted: { ...COMPARED_WITH_AWS, unwritten: true },
    storageType: COMPARED_WITH_AWS,

    dbClusterParameterGroupName: { ifOmitted: 'kept', refersTo: 'rds/DBClusterParameterGroup' },
    enableIAMDatabaseAuthentication: 'kept',
    vpcSecurityGroupIDs: { ifOmitted: 'kept', refersTo: 'ec2/SecurityGroup' },
    dbSubnetGroupName: { ifOmitted: 'ignored', refersTo: 'rds/DBSubnetGroup' },
    destinationRegion: 'ignored',
    domain: 'ignored',
    domainIAMRoleName: 'ignored',
    enableGlobalWriteForwarding: 'ignored',
    enableHTTPEndpoint: 'ignored',
    enablePerformanceInsights: 'ignored',
    globalClusterIdentifier: 'ignored',
    optionGroupName: 'ignored',
    preSignedURL: 'ignored',
    restoreToTime: 'ignored',
    restoreType: 'ignored',
    scalingConfiguration: 'ignored',
    snapshotIdentifier: 'ignored',
    sourceDBClusterIdentifier: 'ignored',
    sourceRegion: 'ignored',
    useLatestRestorableTime: 'ignored',
    ...MASTER_PASSWORD_FIELDS,
  },
  needsAckTagsFirst: true,
  holds: [hasPendingChanges],

  terraform: {
    sources: [
      {
        type: 'aws_rds_cluster',
        attributes: TERRAFORM_CLUSTER_ATTRIBUTES,
        namePrefix: 'cluster_identifier_prefix',
        defaults: { engineMode: 'provisioned', copyTagsToSnapshot: false },
        rules: {
          ...TERRAFORM_DATABASE,
          cluster_identifier: 'dbClusterIdentifier',
          ...all(['master_password', 'master_password_wo'], 'masterUserPassword'),
          backtrack_window: unless(0, 'backtrackWindow'),
          performance_insights_enabled: 'enablePerformanceInsights',
          restore_to_point_in_time: into('', {
            restore_to_time: 'restoreToTime',
            restore_type: 'restoreType',
            source_cluster_identifier: 'sourceDBClusterIdentifier',
            use_latest_restorable_time: 'useLatestRestorableTime',
            source_cluster_resource_id: ON_CREATE,
          }),
          ...all(['db_instance_parameter_group_name', 'master_password_wo_version'], ON_CHANGE),
          ...all(
            [
              'ca_certificate_identifier',
              'cluster_members',
              'cluster_scalability_type',
              'enable_local_write_forwarding',
              'engine_lifecycle_support',
              'iam_roles',
            ],
            noField(),
          ),
        },
      },
    ],
    leavesAlone: {
      aws_rds_cluster_role_association: 'The controller does not change the roles of a cluster.',
      aws_rds_cluster_activity_stream: 'The controller does not start or stop activity streams.',
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::RDS::DBCluster',
        attributes: {
          Ref: 'name',
          DBClusterArn: 'arn',
          DBClusterResourceId: 'resourceID',
          'Endpoint.Address': 'endpoint',
          'ReadEndpoint.Address': 'readerEndpoint',
          'MasterUserSecret.SecretArn': 'secretARN',
        },
        rules: {
          MasterUserPassword: 'masterUserPassword',
          'MasterUserSecret.KmsKeyId': 'masterUserSecretKMSKeyID',
          PerformanceInsightsEnabled: 'enablePerformanceInsights',
          DBInstanceParameterGroupName: ON_CHANGE,
          SourceDbClusterResourceId: ON_CREATE,
          DeleteAutomatedBackups: ON_DELETE,
          ...all(
            [
              'AssociatedRoles',
              'ClusterScalabilityType',
              'EnableLocalWriteForwarding',
              'EngineLifecycleSupport',
              'MasterUserAuthenticationType',
            ],
            noField(),
          ),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'rds describe-db-clusters', each: 'DBClusters[].DBClusterIdentifier', as: 'name' }],
    reads: [
      {
        call: 'rds describe-db-clusters --db-cluster-identifier {name}',
        pick: 'DBClusters[0]',
        absent: ['DBClusterNotFoundFault'],
      },
    ],
    rules: {
      DBClusterParameterGroup: 'dbClusterParameterGroupName',
      DBSubnetGroup: 'dbSubnetGroupName',
      EnabledCloudwatchLogsExports: 'enableCloudwatchLogsExports',
      HttpEndpointEnabled: 'enableHTTPEndpoint',
      IAMDatabaseAuthenticationEnabled: 'enableIAMDatabaseAuthentication',
      PerformanceInsightsEnabled: 'enablePerformanceInsights',
      ScalingConfigurationInfo: 'scalingConfiguration',
      VpcSecurityGroups: pluck('vpcSecurityGroupIDs', 'VpcSecurityGroupId'),
    },
    tags: 'TagList',
    match: ['engine', 'databaseName'],
  },
});
