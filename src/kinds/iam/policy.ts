import { all, byAdoptionFields, defineKind, toolOnly } from '../../mapping/index.js';
import { ON_CREATE } from '../common-rules.js';
import { pathFacts } from './principal.js';

const GET_POLICY = 'iam get-policy --policy-arn {arn}';

export default defineKind('Policy', {
  facts: { ...pathFacts('policy'), policyID: { status: 'policyID', live: 'PolicyId' } },
  identity: byAdoptionFields({ arn: 'arn' }),
  foundInAnyRegion: true,
  awsOwned: { facts: { arn: /:iam::aws:/ } },
  changedOnlyBy: /^(aws_iam_|AWS::IAM::)/,
  fields: {
    // A document that differs becomes a new default version, and at the limit the oldest is deleted.
    policyDocument: 'rewritten',
    name: 'ignored',
    path: { ifOmitted: 'ignored', default: '/' },
    description: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_policy',
        attributes: { id: 'arn', arn: 'arn', name: 'name', path: 'path', policy_id: 'policyID' },
        rules: { policy: 'policyDocument', delay_after_policy_creation_in_ms: ON_CREATE },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::ManagedPolicy',
        attributes: { Ref: 'arn', PolicyArn: 'arn', PolicyId: 'policyID' },
        rules: {
          ManagedPolicyName: 'name',
          ...all(['Roles', 'Users', 'Groups'], toolOnly('Attachments are in the spec of each role, user or group.')),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'iam list-policies --scope Local', each: 'Policies[].Arn', as: 'arn' }],
    reads: [
      { call: GET_POLICY, pick: 'Policy', absent: ['NoSuchEntity'] },
      {
        as: 'Document',
        using: { call: GET_POLICY, each: 'Policy.DefaultVersionId', as: 'version' },
        call: 'iam get-policy-version --policy-arn {arn} --version-id {version}',
        pick: 'PolicyVersion.Document',
      },
    ],
    rules: { PolicyName: 'name', Document: 'policyDocument' },
    lookups: ["iam list-policies --scope Local --query Policies[?PolicyName=='{name}'].Arn"],
  },
});
