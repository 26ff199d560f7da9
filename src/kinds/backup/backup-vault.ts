import { ackArn, all, bySpec, defineKind, noField } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { RESERVED } from './common.js';

const ARN = 'arn:{partition}:backup:{region}:{account}:backup-vault:{name}';
const LIST = 'backup list-backup-vaults';
const UNMANAGED = "ACK never changes a vault's lock, policy or notifications. They stay on the vault, unmanaged.";

export default defineKind('BackupVault', {
  facts: { name: { spec: 'name', partOf: { arn: /[^:]+$/ } }, arn: ackArn({ built: ARN, live: 'BackupVaultArn' }) },
  identity: bySpec('name'),
  awsOwned: { facts: { name: RESERVED } },
  // An update changes the tags, and nothing else.
  fields: { encryptionKeyARN: { ifOmitted: 'ignored', refersTo: 'kms/Key' } },

  terraform: {
    sources: [
      {
        type: 'aws_backup_vault',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: { kms_key_arn: 'encryptionKeyARN', force_destroy: ON_DELETE },
      },
    ],
    leavesAlone: all(
      ['aws_backup_vault_lock_configuration', 'aws_backup_vault_notifications', 'aws_backup_vault_policy'],
      UNMANAGED,
    ),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Backup::BackupVault',
        attributes: { Ref: 'name', BackupVaultName: 'name', BackupVaultArn: 'arn' },
        tags: 'BackupVaultTags',
        rules: {
          BackupVaultName: 'name',
          ...all(['AccessPolicy', 'LockConfiguration', 'Notifications'], noField(UNMANAGED)),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'BackupVaultList[].BackupVaultName', as: 'name' }],
    reads: [
      // DescribeBackupVault denies access to a vault that does not exist, which would hide a missing permission.
      { call: LIST, pick: 'BackupVaultList', where: { BackupVaultName: '{name}' } },
      { as: 'Tags', call: `backup list-tags --resource-arn ${ARN}`, pick: 'Tags' },
    ],
    rules: { BackupVaultName: 'name' },
  },
});
