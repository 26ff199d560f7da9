import { all, type Kind, noField, unless } from '../../mapping/index.js';
import { ON_CREATE, ON_DELETE } from '../common-rules.js';
import { ENGINE_VERSION, ON_CHANGE, TERRAFORM_DATABASE } from './common.js';

const TERRAFORM_DEFAULTS = { autoMinorVersionUpgrade: true, copyTagsToSnapshot: false, monitoringInterval: 0 };

export const terraform: Kind['terraform'] = {
  sources: [
    {
      type: 'aws_db_instance',
      // `id` is left out: it was the identifier up to version 4 of the provider, and is the resource id since.
      attributes: {
        identifier: 'name',
        arn: 'arn',
        resource_id: 'resourceID',
        address: 'address',
        'master_user_secret.0.secret_arn': 'secretARN',
      },
      physicalId: ['{name}'],
      namePrefix: 'identifier_prefix',
      defaults: { ...TERRAFORM_DEFAULTS, publiclyAccessible: false },
      rules: {
        ...TERRAFORM_DATABASE,
        identifier: 'dbInstanceIdentifier',
        instance_class: 'dbInstanceClass',
        username: 'masterUsername',
        ...all(['password', 'password_wo'], 'masterUserPassword'),
        backup_window: 'preferredBackupWindow',
        maintenance_window: 'preferredMaintenanceWindow',
        ca_cert_identifier: 'caCertificateIdentifier',
        customer_owned_ip_enabled: 'enableCustomerOwnedIP',
        max_allocated_storage: unless(0, 'maxAllocatedStorage'),
        parameter_group_name: 'dbParameterGroupName',
        replicate_source_db: 'sourceDBInstanceIdentifier',
        snapshot_identifier: 'dbSnapshotIdentifier',
        restore_to_point_in_time: ON_CREATE,
        ...all(['blue_green_update', 'password_wo_version', 'upgrade_storage_config'], ON_CHANGE),
        ...all(['dedicated_log_volume', 'engine_lifecycle_support'], noField()),
        ...all(['domain_auth_secret_arn', 'domain_dns_ips', 'domain_fqdn', 'domain_ou'], noField()),
      },
    },
    {
      type: 'aws_rds_cluster_instance',
      attributes: { id: 'name', identifier: 'name', arn: 'arn', dbi_resource_id: 'resourceID', endpoint: 'address' },
      namePrefix: 'identifier_prefix',
      defaults: { ...TERRAFORM_DEFAULTS, promotionTier: 0 },
      rules: {
        ...ENGINE_VERSION,
        identifier: 'dbInstanceIdentifier',
        cluster_identifier: 'dbClusterIdentifier',
        instance_class: 'dbInstanceClass',
        ca_cert_identifier: 'caCertificateIdentifier',
        performance_insights_retention_period: unless(0, 'performanceInsightsRetentionPeriod'),
        apply_immediately: ON_CHANGE,
        force_destroy: ON_DELETE,
      },
    },
  ],
  leavesAlone: {
    aws_db_instance_role_association: 'The controller does not change the roles of an instance.',
    aws_db_instance_automated_backups_replication: 'The controller does not change the replication of backups.',
  },
};

export const cloudformation: Kind['cloudformation'] = {
  sources: [
    {
      type: 'AWS::RDS::DBInstance',
      attributes: {
        Ref: 'name',
        DBInstanceArn: 'arn',
        DbiResourceId: 'resourceID',
        'Endpoint.Address': 'address',
        'MasterUserSecret.SecretArn': 'secretARN',
      },
      rules: {
        MasterUserPassword: 'masterUserPassword',
        'MasterUserSecret.KmsKeyId': 'masterUserSecretKMSKeyID',
        EnablePerformanceInsights: 'performanceInsightsEnabled',
        VPCSecurityGroups: 'vpcSecurityGroupIDs',
        DeleteAutomatedBackups: ON_DELETE,
        ...all(['AllowMajorVersionUpgrade', 'ApplyImmediately', 'CertificateRotationRestart'], ON_CHANGE),
        ...all(
          [
            'RestoreTime',
            'SourceDBClusterIdentifier',
            'SourceDBInstanceAutomatedBackupsArn',
            'SourceDbiResourceId',
            'UseLatestRestorableTime',
          ],
          ON_CREATE,
        ),
        ...all(
          [
            'AdditionalStorageVolumes',
            'AssociatedRoles',
            'AutomaticBackupReplicationKmsKeyId',
            'AutomaticBackupReplicationRegion',
            'AutomaticBackupReplicationRetentionPeriod',
            'DBSecurityGroups',
            'DBSystemId',
            'DedicatedLogVolume',
            'DomainAuthSecretArn',
            'DomainDnsIps',
            'DomainFqdn',
            'DomainOu',
            'EngineLifecycleSupport',
            'MasterUserAuthenticationType',
          ],
          noField(),
        ),
      },
    },
  ],
};
