import { all, byAdoptionFields, defineKind, into, type Rules, untilDiscovered } from '../../mapping/index.js';
import { FIXED } from '../common-rules.js';
import { eachPlan, NOT_FOUND, RESERVED } from './common.js';

const CONDITION: Rules = { key: 'conditionKey', value: 'conditionValue' };

const API_RULES: Rules = {
  'BackupSelection.SelectionName': 'name',
  'BackupSelection.IamRoleArn': 'iamRoleARN',
  'BackupSelection.Resources': 'resources',
  'BackupSelection.NotResources': 'notResources',
  'BackupSelection.ListOfTags': 'listOfTags',
  'BackupSelection.Conditions': 'conditions',
};

export default defineKind('BackupSelection', {
  facts: { backupPlanID: { spec: 'backupPlanID', ofAnother: true }, id: { status: 'id' }, name: { spec: 'name' } },
  identity: byAdoptionFields({ backupPlanID: 'backupPlanID', id: 'id' }),
  awsOwned: { facts: { backupPlanID: RESERVED } },
  fields: {
    backupPlanID: { refersTo: 'backup/BackupPlan' },
    iamRoleARN: { ...FIXED, refersTo: 'iam/Role' },
    ...all(['name', 'resources', 'notResources', 'listOfTags', 'conditions'], FIXED),
  },
  holds: [
    untilDiscovered('AWS Backup fills in and orders the conditions, and any difference is a terminal error in ACK.'),
  ],

  terraform: {
    sources: [
      {
        type: 'aws_backup_selection',
        attributes: { id: 'id', plan_id: 'backupPlanID', name: 'name' },
        physicalId: ['{backupPlanID}|{id}', '{id}'],
        rules: {
          plan_id: 'backupPlanID',
          selection_tag: into('listOfTags', { ...CONDITION, type: 'conditionType' }),
          condition: into('conditions', {
            string_equals: into('stringEquals', CONDITION),
            string_like: into('stringLike', CONDITION),
            string_not_equals: into('stringNotEquals', CONDITION),
            string_not_like: into('stringNotLike', CONDITION),
          }),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Backup::BackupSelection',
        attributes: { SelectionId: 'id', BackupPlanId: 'backupPlanID' },
        physicalId: ['{id}_{backupPlanID}', '{id}'],
        rules: API_RULES,
      },
    ],
  },

  live: {
    find: [
      eachPlan('backupPlanID'),
      {
        call: 'backup list-backup-selections --backup-plan-id {backupPlanID}',
        each: 'BackupSelectionsList[].SelectionId',
        as: 'id',
      },
    ],
    reads: [
      { call: 'backup get-backup-selection --backup-plan-id {backupPlanID} --selection-id {id}', absent: NOT_FOUND },
    ],
    rules: API_RULES,
    match: ['backupPlanID'],
  },
});
