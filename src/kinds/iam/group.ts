import { defineKind } from '../../mapping/index.js';
import {
  cloudformationFolds,
  cloudformationRules,
  live,
  POLICY_FIELDS,
  PRINCIPAL,
  pathFacts,
  terraformFolds,
} from './principal.js';

const MEMBERSHIP = "The controller neither reads nor changes a group's members.";

export default defineKind('Group', {
  ...PRINCIPAL,
  facts: { ...pathFacts('group'), groupID: { status: 'groupID', live: 'GroupId' } },
  fields: {
    ...POLICY_FIELDS,
    path: { ifOmitted: 'rewritten', default: '/' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_group',
        attributes: { id: 'name', name: 'name', arn: 'arn', path: 'path', unique_id: 'groupID' },
      },
    ],
    folds: terraformFolds('Group'),
    leavesAlone: { aws_iam_group_membership: MEMBERSHIP, aws_iam_user_group_membership: MEMBERSHIP },
  },

  cloudformation: {
    sources: [
      { type: 'AWS::IAM::Group', attributes: { Ref: 'name', Arn: 'arn' }, rules: cloudformationRules('Group') },
    ],
    folds: cloudformationFolds('Group'),
    leavesAlone: { 'AWS::IAM::UserToGroupAddition': MEMBERSHIP },
  },

  live: live('Group'),
});
