import { ackArn, bySpec, convert, defineKind, entryOf, keyed, together, toolOnly } from '../../mapping/index.js';

export default defineKind('iam', 'Role', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    path: { spec: 'path', built: '/' },
    arn: ackArn({ built: 'arn:{partition}:iam::{account}:role{path}{name}', live: 'Arn' }),
    roleID: { status: 'roleID', live: 'RoleId' },
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  ifOmitted: {
    erased: {
      policies: 'detach the managed policies that are not listed',
      inlinePolicies: 'delete the inline policies that are not listed',
      permissionsBoundary: 'remove the permissions boundary',
    },
    rewritten: ['assumeRolePolicyDocument', 'description', 'maxSessionDuration', 'path'],
  },
  shared: ['policies', 'inlinePolicies'],
  comparedAsText: ['inlinePolicies'],
  defaults: { path: '/', maxSessionDuration: 3600 },
  references: { policies: 'iam/Policy', permissionsBoundary: 'iam/Policy' },

  terraform: {
    sources: [
      {
        type: 'aws_iam_role',
        attributes: { id: 'name', name: 'name', arn: 'arn', path: 'path', unique_id: 'roleID' },
        rules: {
          assume_role_policy: 'assumeRolePolicyDocument',
          managed_policy_arns: 'policies',
          inline_policy: keyed('inlinePolicies', 'name', 'policy'),
          force_detach_policies: toolOnly('It affects destroy only.'),
        },
      },
    ],
    folds: {
      aws_iam_role_policy_attachment: { via: 'role', rules: { policy_arn: 'policies' } },
      aws_iam_role_policy: {
        via: 'role',
        rules: { 'name + policy': together('inlinePolicies', (child) => new Map(entryOf(child, 'name', 'policy'))) },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::Role',
        attributes: { Ref: 'name', Arn: 'arn', RoleId: 'roleID' },
        rules: {
          RoleName: 'name',
          ManagedPolicyArns: 'policies',
          Policies: keyed('inlinePolicies', 'PolicyName', 'PolicyDocument'),
        },
      },
    ],
    folds: {
      'AWS::IAM::ManagedPolicy': {
        via: 'Roles',
        rules: { PolicyDocument: convert('policies', (_, { own }) => own('Ref')) },
      },
    },
  },

  live: {
    find: [{ call: 'iam list-roles', each: 'Roles[].RoleName', as: 'name' }],
    reads: [
      { call: 'iam get-role --role-name {name}', pick: 'Role', absent: ['NoSuchEntity'] },
      {
        as: 'AttachedPolicies',
        call: 'iam list-attached-role-policies --role-name {name}',
        pick: 'AttachedPolicies[].PolicyArn',
      },
      {
        as: 'InlinePolicies',
        forEach: { call: 'iam list-role-policies --role-name {name}', each: 'PolicyNames', as: 'policy' },
        call: 'iam get-role-policy --role-name {name} --policy-name {policy}',
      },
    ],
    rules: {
      RoleName: 'name',
      'PermissionsBoundary.PermissionsBoundaryArn': 'permissionsBoundary',
      AttachedPolicies: 'policies',
      InlinePolicies: keyed('inlinePolicies', 'PolicyName', 'PolicyDocument'),
    },
  },
});
