import {
  type CheckContext,
  type FieldDeclarations,
  type Input,
  type Read,
  type Rules,
  together,
  toolOnly,
  unless,
  type Writer,
  withheld,
} from '../../mapping/index.js';
import { ON_CREATE, ON_DELETE } from '../common-rules.js';

const UNTOUCHED = withheld('Adoption leaves the master password, and who manages it, as they are.');

export const MASTER_PASSWORD_FIELDS: FieldDeclarations = {
  masterUserPassword: withheld('Naming a password makes ACK reset it.'),
  manageMasterUserPassword: UNTOUCHED,
  masterUserSecretKMSKeyID: UNTOUCHED,
};

/** While AWS Backup keeps continuous backups, it sets the retention, and RDS refuses a Modify with any other. */
export const CONTINUOUS_BACKUP: Writer = (_, { live }) =>
  live?.get('AwsBackupRecoveryPointArn').isSet() ? 'AWS Backup' : undefined;

export const ON_CHANGE = toolOnly('It steers how the IaC tool makes changes.');

/** State keeps the version as it was asked for, such as `16`, beside the one that runs. */
export const ENGINE_VERSION: Rules = {
  'engine_version + engine_version_actual': together('engineVersion', (resource) => {
    const actual = resource.get('engine_version_actual');
    return actual.isSet() ? actual : resource.get('engine_version');
  }),
};

/** Terraform arguments that instances and clusters spell alike. */
export const TERRAFORM_DATABASE: Rules = {
  ...ENGINE_VERSION,
  iam_database_authentication_enabled: 'enableIAMDatabaseAuthentication',
  enabled_cloudwatch_logs_exports: 'enableCloudwatchLogsExports',
  iops: unless(0, 'iops'),
  performance_insights_retention_period: unless(0, 'performanceInsightsRetentionPeriod'),
  allow_major_version_upgrade: ON_CHANGE,
  apply_immediately: ON_CHANGE,
  s3_import: ON_CREATE,
  delete_automated_backups: ON_DELETE,
  final_snapshot_identifier: ON_DELETE,
  skip_final_snapshot: ON_DELETE,
};

/** `aws_rds_cluster` and `aws_docdb_cluster` export the same. */
export const TERRAFORM_CLUSTER_ATTRIBUTES = {
  id: 'name',
  cluster_identifier: 'name',
  arn: 'arn',
  cluster_resource_id: 'resourceID',
  engine: 'engine',
  endpoint: 'endpoint',
  reader_endpoint: 'readerEndpoint',
  'master_user_secret.0.secret_arn': 'secretARN',
};

/** The tags of a resource whose description lacks them. `arnPath` finds its ARN in the reply to `describe`. */
export function tagsOf(describe: string, arnPath: string): Read {
  return {
    as: 'Tags',
    using: { call: describe, each: arnPath, as: 'arn' },
    call: 'rds list-tags-for-resource --resource-name {arn}',
    pick: 'TagList',
  };
}

/** The settings whose new values wait for the maintenance window. */
export function pendingIn(live: Input | undefined): string[] {
  const pending = live?.get('PendingModifiedValues').entries() ?? [];
  return pending.filter(([, value]) => value.isSet()).map(([name]) => name);
}

/** The controller takes pending values for current ones, and every Modify that it sends applies them at once. */
export function hasPendingChanges(_: Input, { live }: CheckContext): string | undefined {
  const names = pendingIn(live);
  if (names.length === 0) return undefined;
  return `Changes to ${names.join(', ')} wait for the maintenance window, and ACK would apply them at once.`;
}
