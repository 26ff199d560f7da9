import { byAdoptionFields, defineKind, noField } from '../../mapping/index.js';
import { factsOf, READ_TAGS } from './common.js';

export default defineKind('Activity', {
  facts: factsOf('activity'),
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    name: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_sfn_activity',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: { encryption_configuration: noField() },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::StepFunctions::Activity',
        attributes: { Ref: 'arn', Arn: 'arn', Name: 'name' },
        rules: { EncryptionConfiguration: noField() },
      },
    ],
  },

  live: {
    find: [{ call: 'stepfunctions list-activities', each: 'activities[].activityArn', as: 'arn' }],
    reads: [
      { call: 'stepfunctions describe-activity --activity-arn {arn}', absent: ['ActivityDoesNotExist'] },
      READ_TAGS,
    ],
  },
});
