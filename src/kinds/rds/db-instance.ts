import {
  ackArn,
  bySpec,
  defineKind,
  erases,
  type FieldOptions,
  type Input,
  type RuleResult,
  withheld,
} from '../../mapping/index.js';
import { COMPARED_WITH_AWS, pluck } from '../common-rules.js';
import { setting } from '../common-writers.js';
import { CONTINUOUS_BACKUP, hasPendingChanges, MASTER_PASSWORD_FIELDS } from './common.js';
import { cloudformation, terraform } from './db-instance-sources.js';

/** AWS reports such a field for a cluster's member too, but it is the cluster's to change. */
const OF_THE_CLUSTER: FieldOptions = { ...COMPARED_WITH_AWS, normalise: unlessInCluster };

function unlessInCluster(field: Input, spec: Input): RuleResult {
  return spec.has('dbClusterIdentifier') ? undefined : field.take();
}

function mayGrow(spec: Input): boolean {
  return (spec.get('maxAllocatedStorage').number() ?? 0) > (spec.get('allocatedStorage').number() ?? 0);
}

/** From a certain size RDS stripes a gp3 disk, which raises its baseline. It never does for SQL Server. */
function mayBeStriped(spec: Input): boolean {
  if (!mayGrow(spec) || spec.get('storageType').string() !== 'gp3') return false;
  const engine = spec.get('engine').string() ?? '';
  const from = engine.startsWith('oracle') ? 200 : 400;
  const [size = 0, limit = 0] = ['allocatedStorage', 'maxAllocatedStorage'].map((field) => spec.get(field).number());
  return !engine.startsWith('sqlserver') && size < from && limit >= from;
}

const OF_THE_DISK: FieldOptions = { ...COMPARED_WITH_AWS, writtenBy: [setting('Storage autoscaling', mayBeStriped)] };

export default defineKind('DBInstance', {
  facts: {
    name: { spec: 'dbInstanceIdentifier', partOf: { arn: /[^:]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:rds:{region}:{account}:db:{name}', live: 'DBInstanceArn' }),
    resourceID: { status: 'dbiResourceID', live: 'DbiResourceId' },
    address: { status: 'endpoint.address', live: 'Endpoint.Address' },
    secretARN: { status: 'masterUserSecret.secretARN', live: 'MasterUserSecret.SecretArn', ofAnother: true },
  },
  identity: bySpec('name'),
  fields: {
    enableCloudwatchLogsExports: {
      ifOmitted: erases('turn off the log exports that are not listed'),
      normalise: unlessInCluster,
    },

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    allocatedStorage: { ...OF_THE_CLUSTER, writtenBy: [setting('Storage autoscaling', mayGrow)] },
    autoMinorVersionUpgrade: COMPARED_WITH_AWS,
    backupRetentionPeriod: { ...OF_THE_CLUSTER, writtenBy: [CONTINUOUS_BACKUP] },
    backupTarget: COMPARED_WITH_AWS,
    caCertificateIdentifier: COMPARED_WITH_AWS,
    characterSetName: { ...COMPARED_WITH_AWS, unwritten: true },
    copyTagsToSnapshot: COMPARED_WITH_AWS,
    customIAMInstanceProfile: COMPARED_WITH_AWS,
    databaseInsightsMode: OF_THE_CLUSTER,
    dbClusterIdentifier: COMPARED_WITH_AWS,
    dbInstanceClass: COMPARED_WITH_AWS,
    dbName: { ...OF_THE_CLUSTER, unwritten: true },
    deletionProtection: OF_THE_CLUSTER,
    engine: COMPARED_WITH_AWS,
    // The controller accepts the minor upgrades that RDS makes by itself.
    engineVersion: OF_THE_CLUSTER,
    iops: OF_THE_DISK,
    kmsKeyID: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'kms/Key' },
    licenseModel: COMPARED_WITH_AWS,
    masterUsername: { ...OF_THE_CLUSTER, unwritten: true },
    maxAllocatedStorage: COMPARED_WITH_AWS,
    monitoringInterval: COMPARED_WITH_AWS,
    monitoringRoleARN: { ...COMPARED_WITH_AWS, refersTo: 'iam/Role' },
    multiAZ: COMPARED_WITH_AWS,
    ncharCharacterSetName: COMPARED_WITH_AWS,
    networkType: COMPARED_WITH_AWS,
    performanceInsightsKMSKeyID: { ...COMPARED_WITH_AWS, refersTo: 'kms/Key' },
    performanceInsightsRetentionPeriod: COMPARED_WITH_AWS,
    preferredBackupWindow: COMPARED_WITH_AWS,
    preferredMaintenanceWindow: COMPARED_WITH_AWS,
    processorFeatures: COMPARED_WITH_AWS,
    promotionTier: COMPARED_WITH_AWS,
    publiclyAccessible: COMPARED_WITH_AWS,
    replicaMode: COMPARED_WITH_AWS,
    storageEncrypted: { ...COMPARED_WITH_AWS, unwritten: true },
    storageThroughput: OF_THE_DISK,
    storageType: OF_THE_CLUSTER,
    tdeCredentialARN: COMPARED_WITH_AWS,
    timezone: COMPARED_WITH_AWS,

    dbParameterGroupName: { ifOmitted: 'kept', refersTo: 'rds/DBParameterGroup' },
    dbSubnetGroupName: { ifOmitted: 'kept', refersTo: 'rds/DBSubnetGroup' },
    domain: 'kept',
    domainIAMRoleName: 'kept',
    enableCustomerOwnedIP: 'kept',
    enableIAMDatabaseAuthentication: { ifOmitted: 'kept', normalise: unlessInCluster },
    optionGroupName: { ifOmitted: 'kept', normalise: unlessInCluster },
    performanceInsightsEnabled: 'kept',
    port: { ifOmitted: 'kept', normalise: unlessInCluster },
    vpcSecurityGroupIDs: { ifOmitted: 'kept', refersTo: 'ec2/SecurityGroup', normalise: unlessInCluster },
    dbClusterSnapshotIdentifier: 'ignored',
    dbSnapshotIdentifier: 'ignored',
    destinationRegion: 'ignored',
    preSignedURL: 'ignored',
    sourceDBInstanceIdentifier: 'ignored',
    sourceRegion: 'ignored',
    useDefaultProcessorFeatures: 'ignored',
    ...MASTER_PASSWORD_FIELDS,
    tdeCredentialPassword: withheld('It is a password.'),
    availabilityZone: withheld('It changes with each failover, and the CRD does not let it be corrected.'),
  },
  needsAckTagsFirst: true,
  holds: [hasPendingChanges],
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
