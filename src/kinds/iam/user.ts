import { defineKind, noField } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import {
  BOUNDARY,
  cloudformationFolds,
  cloudformationRules,
  live,
  POLICY_FIELDS,
  PRINCIPAL,
  pathFacts,
  terraformFolds,
} from './principal.js';

const CREDENTIAL = 'It is a credential of a user, which the controller neither reads nor changes.';

export default defineKind('User', {
  ...PRINCIPAL,
  facts: { ...pathFacts('user'), userID: { status: 'userID', live: 'UserId' } },
  fields: {
    ...POLICY_FIELDS,
    permissionsBoundary: BOUNDARY,
    path: { ifOmitted: 'rewritten', default: '/' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_user',
        attributes: { id: 'name', name: 'name', arn: 'arn', path: 'path', unique_id: 'userID' },
        rules: { force_destroy: ON_DELETE },
      },
    ],
    folds: terraformFolds('User'),
    leavesAlone: {
      aws_iam_access_key: CREDENTIAL,
      aws_iam_user_login_profile: CREDENTIAL,
      aws_iam_user_ssh_key: CREDENTIAL,
      aws_iam_service_specific_credential: CREDENTIAL,
      aws_iam_signing_certificate: CREDENTIAL,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::User',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: { ...cloudformationRules('User'), Groups: noField(), LoginProfile: noField() },
      },
    ],
    folds: cloudformationFolds('User'),
    leavesAlone: { 'AWS::IAM::AccessKey': CREDENTIAL },
  },

  live: live('User'),
});
