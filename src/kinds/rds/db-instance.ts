import { ackArn, bySpec, type Draft, defineKind, type Input } from '../../mapping/index.js';
import { hasPendingChanges, MASTER_PASSWORD_FIELDS, pluck } from './common.js';
import { cloudformation, terraform } from './db-instance-sources.js';

/** Unless each is exactly what AWS reports, the controller sends a Modify that applies at once. */
const COMPARED_WITH_AWS = [
  'allocatedStorage',
  'autoMinorVersionUpgrade',
  'backupRetentionPeriod',
  'backupTarget',
  'caCertificateIdentifier',
  'characterSetName',
  'copyTagsToSnapshot',
  'customIAMInstanceProfile',
  'databaseInsightsMode',
  'dbClusterIdentifier',
  'dbInstanceClass',
  'dbName',
  'deletionProtection',
  'engine',
  'engineVersion',
  'iops',
  'kmsKeyID',
  'licenseModel',
  'masterUsername',
  'maxAllocatedStorage',
  'monitoringInterval',
  'monitoringRoleARN',
  'multiAZ',
  'ncharCharacterSetName',
  'networkType',
  'performanceInsightsKMSKeyID',
  'performanceInsightsRetentionPeriod',
  'preferredBackupWindow',
  'preferredMaintenanceWindow',
  'processorFeatures',
  'promotionTier',
  'publiclyAccessible',
  'replicaMode',
  'storageEncrypted',
  'storageThroughput',
  'storageType',
  'tdeCredentialARN',
  'timezone',
];

/** AWS reports these for a cluster's member too, but they are the cluster's to change. */
const OF_THE_CLUSTER = [
  'allocatedStorage',
  'backupRetentionPeriod',
  'databaseInsightsMode',
  'dbName',
  'deletionProtection',
  'enableCloudwatchLogsExports',
  'enableIAMDatabaseAuthentication',
  'engineVersion',
  'masterUsername',
  'optionGroupName',
  'port',
  'storageType',
  'vpcSecurityGroupIDs',
];

function unlessInCluster(field: Input, spec: Input): Draft {
  return spec.has('dbClusterIdentifier') ? undefined : field.take();
}

export default defineKind('rds', 'DBInstance', {
  facts: {
    name: { spec: 'dbInstanceIdentifier', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:db:{name}', live: 'DBInstanceArn' }),
    resourceID: { status: 'dbiResourceID', live: 'DbiResourceId' },
    address: { status: 'endpoint.address', live: 'Endpoint.Address' },
    secretARN: { status: 'masterUserSecret.secretARN', live: 'MasterUserSecret.SecretArn', ofAnother: true },
  },
  identity: bySpec('name'),
  ifOmitted: {
    erased: { enableCloudwatchLogsExports: 'turn off the log exports that are not listed' },
    rewritten: COMPARED_WITH_AWS,
    kept: [
      'dbParameterGroupName',
      'dbSubnetGroupName',
      'domain',
      'domainIAMRoleName',
      'enableCustomerOwnedIP',
      'enableIAMDatabaseAuthentication',
      'optionGroupName',
      'performanceInsightsEnabled',
      'port',
      'vpcSecurityGroupIDs',
    ],
    ignored: [
      'dbClusterSnapshotIdentifier',
      'dbSnapshotIdentifier',
      'destinationRegion',
      'preSignedURL',
      'sourceDBInstanceIdentifier',
      'sourceRegion',
      'useDefaultProcessorFeatures',
    ],
    withheld: {
      ...MASTER_PASSWORD_FIELDS,
      tdeCredentialPassword: 'It is a password.',
      availabilityZone: 'It changes with each failover, and the CRD does not let it be corrected.',
    },
  },
  onlyDiscovered: COMPARED_WITH_AWS,
  needsAckTagsFirst: true,
  holds: [hasPendingChanges],
  normalise: Object.fromEntries(OF_THE_CLUSTER.map((field) => [field, unlessInCluster])),
  references: {
    dbParameterGroupName: 'rds/DBParameterGroup',
    dbSubnetGroupName: 'rds/DBSubnetGroup',
    kmsKeyID: 'kms/Key',
    monitoringRoleARN: 'iam/Role',
    performanceInsightsKMSKeyID: 'kms/Key',
    vpcSecurityGroupIDs: 'ec2/SecurityGroup',
  },
  terraform,
  cloudformation,

  live: {
    find: [{ call: 'rds describe-db-instances', each: 'DBInstances[].DBInstanceIdentifier', as: 'name' }],
    reads: [
      {
        call: 'rds describe-db-instances --db-instance-identifier {name}',
        pick: 'DBInstances[0]',
        absent: ['DBInstanceNotFound'],
      },
    ],
    rules: {
      'DBSubnetGroup.DBSubnetGroupName': 'dbSubnetGroupName',
      'Endpoint.Port': 'port',
      CustomerOwnedIpEnabled: 'enableCustomerOwnedIP',
      DBParameterGroups: pluck('dbParameterGroupName', 'DBParameterGroupName'),
      DomainMemberships: [pluck('domain', 'Domain'), pluck('domainIAMRoleName', 'IAMRoleName')],
      EnabledCloudwatchLogsExports: 'enableCloudwatchLogsExports',
      IAMDatabaseAuthenticationEnabled: 'enableIAMDatabaseAuthentication',
      OptionGroupMemberships: pluck('optionGroupName', 'OptionGroupName'),
      VpcSecurityGroups: pluck('vpcSecurityGroupIDs', 'VpcSecurityGroupId'),
    },
    tags: 'TagList',
    match: ['engine', 'dbClusterIdentifier', 'dbName'],
  },
});
