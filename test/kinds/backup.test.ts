import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { expectDialectsToAgree, terraformOf } from './deployed.js';
import { heldFor, planOf, READY, stateOf, template } from './support.js';

const [VAULT, PLAN, SELECTION] = ['aws_backup_vault.main', 'aws_backup_plan.daily', 'aws_backup_selection.tables'];
const ARN = 'arn:aws:backup:eu-west-1:123456789012';
const ROLE = 'arn:aws:iam::123456789012:role/backup';
const TAGS = { Tags: { Team: 'shop' } };
const VSS = [{ ResourceType: 'EC2', BackupOptions: { WindowsVSS: 'enabled' } }];

/** As in the AWS CLI's example. */
const RULE = {
  RuleName: 'nightly',
  TargetBackupVaultName: 'main',
  ScheduleExpression: 'cron(0 5 ? * * *)',
  StartWindowMinutes: 480,
  CompletionWindowMinutes: 10080,
  Lifecycle: { DeleteAfterDays: 35 },
  RuleId: '70e0',
};

function afterDiscovery(plan = {}, inPlan = {}) {
  const Conditions = { StringEquals: [], StringNotEquals: [], StringLike: [], StringNotLike: [] };
  const BackupSelection = { SelectionName: 'tables', IamRoleArn: ROLE, Resources: ['*'], ListOfTags: [], Conditions };
  const replies = {
    'backup list-backup-vaults': { BackupVaultList: [{ BackupVaultName: 'main', EncryptionKeyArn: 'arn:key' }] },
    [`backup list-tags --resource-arn ${ARN}:backup-vault:main`]: TAGS,
    'backup list-backup-plans': { BackupPlansList: [{ BackupPlanId: 'p1' }] },
    'backup get-backup-plan --backup-plan-id p1': {
      BackupPlan: { BackupPlanName: 'daily', Rules: [RULE], ...inPlan },
      ...plan,
    },
    [`backup list-tags --resource-arn ${ARN}:backup-plan:p1`]: TAGS,
    'backup list-backup-selections --backup-plan-id p1': { BackupSelectionsList: [{ SelectionId: 's1' }] },
    'backup get-backup-selection --backup-plan-id p1 --selection-id s1': { BackupPlanId: 'p1', BackupSelection },
  };
  return planOf(terraformOf('backup'), { discovered: discovered(replies) });
}

it('is the same in both dialects', async () => {
  const { terraform } = await expectDialectsToAgree('backup', {
    [VAULT]: 'Main',
    [PLAN]: 'Daily',
    [SELECTION]: 'Tables',
  });
  expect(terraform.object(PLAN).spec.rules).toMatchObject([
    {
      targetBackupVaultName: 'main',
      lifecycle: { moveToColdStorageAfterDays: 30, deleteAfterDays: 365 },
      copyActions: [{ lifecycle: { deleteAfterDays: 35 } }],
    },
  ]);
  expect(terraform.object(SELECTION).spec).toMatchObject({
    backupPlanRef: { from: { name: terraform.object(PLAN).name } },
    conditions: { stringNotLike: [{ conditionKey: 'aws:ResourceTag/Env', conditionValue: 'test*' }] },
  });
  expect(terraform.entry('aws_backup_vault_lock_configuration.main').reasons[0]).toContain('never changes');
});

describe('BackupVault', () => {
  it('takes its key from discovery', async () => {
    expect((await afterDiscovery()).object(VAULT)).toMatchObject({ ...READY, spec: { encryptionKeyARN: 'arn:key' } });
  });

  it("is skipped if it is EFS's own", async () => {
    const files = template({ V: ['AWS::Backup::BackupVault', { BackupVaultName: 'aws/efs/automatic-backup-vault' }] });
    expect((await planOf(files)).entry('V').verdict).toBe('skipped');
  });
});

describe('BackupPlan', () => {
  it('is found by its name, and has the rules as AWS filled them in', async () => {
    const { verdict, facts, spec } = (await afterDiscovery()).object(PLAN);
    expect([verdict, facts.get('id')]).toEqual(['ready', 'p1']);
    expect(spec.rules).toEqual([
      {
        ruleName: 'nightly',
        targetBackupVaultName: 'main',
        scheduleExpression: 'cron(0 5 ? * * *)',
        startWindowMinutes: 480,
        completionWindowMinutes: 10080,
        lifecycle: { deleteAfterDays: 35 },
      },
    ]);
  });

  it("leaves out state's zeros, and waits for discovery", async () => {
    const rule = [{ rule_name: 'nightly', lifecycle: [{ cold_storage_after: 0, delete_after: 35 }], copy_action: [] }];
    const state = stateOf({ [PLAN]: { id: 'p1', name: 'daily', rule } });
    const { entry, object } = await planOf({ ...terraformOf('backup'), ...state }, { trustSource: true });
    expect(object(PLAN).spec.rules).toEqual([{ ruleName: 'nightly', lifecycle: { deleteAfterDays: 35 } }]);
    expect(entry(PLAN)).toMatchObject(heldFor('replaces the whole plan'));
  });

  it.each([
    [{ AdvancedBackupSettings: VSS }, {}, heldFor('where the controller does not look')],
    [{ AdvancedBackupSettings: VSS }, { AdvancedBackupSettings: VSS }, READY],
    [{ DeletionDate: '2026-01-01T00:00:00Z' }, {}, heldFor('has been deleted')],
  ])('with %j, and %j inside', async (plan, inPlan, expected) => {
    expect((await afterDiscovery(plan, inPlan)).entry(PLAN)).toMatchObject(expected);
  });
});

describe('BackupSelection', () => {
  it('is found in its plan, and keeps the empty conditions that the controller compares', async () => {
    const { verdict, spec, facts } = (await afterDiscovery()).object(SELECTION);
    expect([verdict, facts.get('id')]).toEqual(['ready', 's1']);
    expect(spec).toEqual({ name: 'tables', backupPlanID: 'p1', iamRoleARN: ROLE, resources: ['*'], conditions: {} });
  });

  it.each([
    [SELECTION, 'p1|s1', terraformOf('backup')],
    ['S', 's1_p1', template({ S: ['AWS::Backup::BackupSelection', { BackupSelection: { SelectionName: 'a' } }] })],
  ])('%s is identified by %s, and waits for discovery', async (address, id, files) => {
    const { entry, object } = await planOf(files, { identifiers: { [address]: id }, trustSource: true });
    expect(Object.fromEntries(object(address).facts)).toMatchObject({ id: 's1', backupPlanID: 'p1' });
    expect(entry(address).reasons).toContainEqual(expect.stringContaining('terminal error'));
  });

  it.each([
    ['aws_s3_bucket.logs.arn', heldFor('events to EventBridge')],
    ['"arn:aws:s3:::other"', READY],
  ])('of %s puts the notifications of that bucket in doubt', async (selected, expected) => {
    const source = `
      resource "aws_s3_bucket" "logs" { bucket = "logs" }
      resource "aws_s3_bucket_notification" "logs" {
        bucket = "logs"
        queue {
          queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs"
          events    = ["s3:ObjectCreated:*"]
          id        = "created"
        }
      }
      resource "aws_backup_selection" "it" { resources = [${selected}] }`;
    const { entry } = await planOf({ 'main.tf': source }, { trustSource: true });
    expect(entry('aws_s3_bucket.logs')).toMatchObject(expected);
  });
});
