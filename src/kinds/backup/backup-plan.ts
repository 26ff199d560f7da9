import {
  byAdoptionFields,
  type CheckContext,
  defineKind,
  erases,
  type Input,
  into,
  unless,
  untilDiscovered,
} from '../../mapping/index.js';
import { eachPlan, NOT_FOUND, RESERVED } from './common.js';

const ARN = 'arn:{partition}:backup:{region}:{account}:backup-plan:{id}';
const VAULT = { refersTo: 'backup/BackupVault' };

const LIFECYCLE = into('lifecycle', {
  cold_storage_after: unless(0, 'moveToColdStorageAfterDays'),
  delete_after: unless(0, 'deleteAfterDays'),
});

/** The reply has two places for them, and the controller reads the inner one only. */
function hiddenAdvancedSettings(_: Input, { live }: CheckContext): string | undefined {
  if (!live?.get('AdvancedBackupSettings').isSet() || live.get('BackupPlan.AdvancedBackupSettings').isSet()) {
    return undefined;
  }
  return (
    'AWS reports its advanced backup settings where the controller does not look. ' +
    'With them ACK would update the plan at every pass, and without them any update would remove them.'
  );
}

export default defineKind('BackupPlan', {
  // The controller learns the ARN only from an update. Until then it neither reads nor writes the tags.
  facts: {
    id: { status: 'id', partOf: { arn: /[^:]+$/ } },
    name: { spec: 'name' },
    arn: { built: ARN, live: 'BackupPlanArn' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  awsOwned: { facts: { id: RESERVED } },
  fields: {
    rules: {
      ifOmitted: erases('stop the backups and copies that are not listed'),
      members: {
        targetBackupVaultName: VAULT,
        targetLogicallyAirGappedBackupVaultARN: VAULT,
        'copyActions.destinationBackupVaultARN': VAULT,
      },
    },
    advancedBackupSettings: erases('remove the advanced backup settings'),
    scanSettings: {
      ifOmitted: erases('stop scanning backups for malware'),
      members: { scannerRoleARN: { refersTo: 'iam/Role' } },
    },
    name: 'rewritten',
  },
  holds: [
    untilDiscovered('AWS Backup fills in and orders the rules, and on any difference ACK replaces the whole plan.'),
    hiddenAdvancedSettings,
    (_, { live }) => (live?.get('DeletionDate').isSet() ? 'It has been deleted. AWS only remembers it.' : undefined),
  ],

  terraform: {
    sources: [
      {
        type: 'aws_backup_plan',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: {
          rule: into('rules', {
            target_vault_name: 'targetBackupVaultName',
            schedule: 'scheduleExpression',
            start_window: 'startWindowMinutes',
            completion_window: 'completionWindowMinutes',
            lifecycle: LIFECYCLE,
            copy_action: into('copyActions', {
              destination_vault_arn: 'destinationBackupVaultARN',
              lifecycle: LIFECYCLE,
            }),
          }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Backup::BackupPlan',
        attributes: { Ref: 'id', BackupPlanId: 'id', BackupPlanArn: 'arn' },
        tags: 'BackupPlanTags',
        rules: {
          'BackupPlan.BackupPlanName': 'name',
          'BackupPlan.BackupPlanRule': into('rules', { TargetBackupVault: 'targetBackupVaultName' }),
          'BackupPlan.AdvancedBackupSettings': 'advancedBackupSettings',
          'BackupPlan.ScanSettings': 'scanSettings',
        },
      },
    ],
  },

  live: {
    find: [eachPlan('id')],
    reads: [
      { call: 'backup get-backup-plan --backup-plan-id {id}', absent: NOT_FOUND },
      { as: 'Tags', call: `backup list-tags --resource-arn ${ARN}`, pick: 'Tags' },
    ],
    rules: { BackupPlan: into('', { BackupPlanName: 'name' }) },
    match: ['rules.ruleName'],
  },
});
