import { ackArn, all, bySpec, defineKind, into, noField, unless } from '../../mapping/index.js';
import { ON_CREATE, ON_DELETE } from '../common-rules.js';
import { hasPendingChanges, MASTER_PASSWORD_FIELDS, ON_CHANGE, pluck, TERRAFORM_DATABASE } from './common.js';

/** Unless each is exactly what AWS reports, the controller sends a Modify that applies at once. */
const COMPARED_WITH_AWS = [
  'allocatedStorage',
  'autoMinorVersionUpgrade',
  'availabilityZones',
  'backtrackWindow',
  'backupRetentionPeriod',
  'characterSetName',
  'copyTagsToSnapshot',
  'databaseInsightsMode',
  'databaseName',
  'dbClusterInstanceClass',
  'dbSystemID',
  'deletionProtection',
  'engine',
  'engineMode',
  'engineVersion',
  'iops',
  'kmsKeyID',
  'masterUsername',
  'monitoringInterval',
  'monitoringRoleARN',
  'networkType',
  'performanceInsightsKMSKeyID',
  'performanceInsightsRetentionPeriod',
  'port',
  'preferredBackupWindow',
  'preferredMaintenanceWindow',
  'publiclyAccessible',
  'replicationSourceIdentifier',
  'serverlessV2ScalingConfiguration',
  'storageEncrypted',
  'storageType',
];

export default defineKind('rds', 'DBCluster', {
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
  ifOmitted: {
    erased: { enableCloudwatchLogsExports: 'turn off every log export' },
    rewritten: COMPARED_WITH_AWS,
    kept: ['dbClusterParameterGroupName', 'enableIAMDatabaseAuthentication', 'vpcSecurityGroupIDs'],
    ignored: [
      'dbSubnetGroupName',
      'destinationRegion',
      'domain',
      'domainIAMRoleName',
      'enableGlobalWriteForwarding',
      'enableHTTPEndpoint',
      'enablePerformanceInsights',
      'globalClusterIdentifier',
      'optionGroupName',
      'preSignedURL',
      'restoreToTime',
      'restoreType',
      'scalingConfiguration',
      'snapshotIdentifier',
      'sourceDBClusterIdentifier',
      'sourceRegion',
      'useLatestRestorableTime',
    ],
    withheld: MASTER_PASSWORD_FIELDS,
  },
  onlyDiscovered: COMPARED_WITH_AWS,
  needsAckTagsFirst: true,
  holds: [hasPendingChanges],
  normalise: {
    // Aurora's storage grows by itself, and AWS reports it as 1.
    allocatedStorage: (size, spec) => (spec.get('engine').string()?.startsWith('aurora') ? undefined : size),
  },
  references: {
    dbClusterParameterGroupName: 'rds/DBClusterParameterGroup',
    dbSubnetGroupName: 'rds/DBSubnetGroup',
    kmsKeyID: 'kms/Key',
    monitoringRoleARN: 'iam/Role',
    performanceInsightsKMSKeyID: 'kms/Key',
    vpcSecurityGroupIDs: 'ec2/SecurityGroup',
  },

  terraform: {
    sources: [
      {
        type: 'aws_rds_cluster',
        attributes: {
          id: 'name',
          cluster_identifier: 'name',
          arn: 'arn',
          cluster_resource_id: 'resourceID',
          engine: 'engine',
          endpoint: 'endpoint',
          reader_endpoint: 'readerEndpoint',
          'master_user_secret.0.secret_arn': 'secretARN',
        },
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
