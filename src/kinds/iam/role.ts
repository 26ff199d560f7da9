import { convert, defineKind } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { storedOtherwise } from '../resource-policy.js';
import { terraformPolicies } from './inline-policies.js';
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

export default defineKind('Role', {
  ...PRINCIPAL,
  facts: { ...pathFacts('role'), roleID: { status: 'roleID', live: 'RoleId' } },
  awsOwned: { facts: { name: /^AWS(ServiceRoleFor|ReservedSSO_)/, arn: /:role\/aws-(service-role|reserved)\// } },
  changedOnlyBy: /^(aws_iam_|AWS::IAM::)/,
  fields: {
    ...POLICY_FIELDS,
    permissionsBoundary: BOUNDARY,
    assumeRolePolicyDocument: { ifOmitted: 'rewritten', doubt: storedOtherwise },
    description: 'rewritten',
    maxSessionDuration: { ifOmitted: 'rewritten', default: 3600 },
    path: { ifOmitted: 'rewritten', default: '/' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_role',
        attributes: { id: 'name', name: 'name', arn: 'arn', path: 'path', unique_id: 'roleID' },
        rules: {
          assume_role_policy: 'assumeRolePolicyDocument',
          managed_policy_arns: 'policies',
          inline_policy: convert('inlinePolicies', (blocks) => terraformPolicies(blocks.items())),
          force_detach_policies: ON_DELETE,
        },
      },
    ],
    folds: terraformFolds('Role'),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::Role',
        attributes: { Ref: 'name', Arn: 'arn', RoleId: 'roleID' },
        rules: cloudformationRules('Role'),
        // CloudFormation sends an empty description, which the controller tells from none.
        defaults: { description: '' },
      },
    ],
    folds: cloudformationFolds('Role'),
  },

  live: live('Role'),
});
