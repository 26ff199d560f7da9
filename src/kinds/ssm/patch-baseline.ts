import { all, byAdoptionFields, defineKind, into, noField, together } from '../../mapping/index.js';
import { COMPARED_WITH_AWS, FIXED } from '../common-rules.js';

const LIST = 'ssm describe-patch-baselines --filters Key=OWNER,Values=Self';
const UNMANAGED = 'ACK neither reads nor changes which nodes use a baseline. That stays as it is, unmanaged.';

export default defineKind('PatchBaseline', {
  facts: {
    name: { spec: 'name' },
    id: { status: 'baselineID', partOf: { arn: /[^/]+$/ } },
    arn: { built: 'arn:{partition}:ssm:{region}:{account}:patchbaseline/{id}' },
  },
  // It is found by its id alone, but without a name the controller passes over the whole annotation.
  identity: byAdoptionFields({ name: 'name', baselineID: 'id' }),
  awsOwned: { facts: { name: /^AWS-/ } },
  fields: {
    // AWS reports both even when they are empty, and fills in each rule.
    approvalRules: COMPARED_WITH_AWS,
    globalFilters: COMPARED_WITH_AWS,
    // A repository's configuration may hold its password.
    sources: { ifOmitted: 'rewritten', members: { configuration: { confidential: 'always' } } },
    name: 'rewritten',
    description: 'rewritten',
    approvedPatches: 'rewritten',
    approvedPatchesComplianceLevel: { ifOmitted: 'rewritten', default: 'UNSPECIFIED' },
    approvedPatchesEnableNonSecurity: { ifOmitted: 'rewritten', default: false },
    rejectedPatches: 'rewritten',
    rejectedPatchesAction: { ifOmitted: 'rewritten', default: 'ALLOW_AS_DEPENDENCY' },
    operatingSystem: { ...FIXED, default: 'WINDOWS' },
    clientToken: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_ssm_patch_baseline',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: {
          approval_rule: into('approvalRules.patchRules', {
            // State says 0 days for a rule that has a date instead.
            'approve_after_days + approve_until_date': together('approveAfterDays', (rule) => {
              const days = rule.get('approve_after_days').take();
              return rule.get('approve_until_date').isSet() ? undefined : days;
            }),
            approve_until_date: 'approveUntilDate',
            patch_filter: 'patchFilterGroup.patchFilters',
          }),
          global_filter: 'globalFilters.patchFilters',
          available_security_updates_compliance_status: noField(),
        },
      },
    ],
    leavesAlone: all(['aws_ssm_default_patch_baseline', 'aws_ssm_patch_group'], UNMANAGED),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SSM::PatchBaseline',
        attributes: { Ref: 'id', Id: 'id' },
        rules: {
          ...all(['DefaultBaseline', 'PatchGroups'], noField(UNMANAGED)),
          AvailableSecurityUpdatesComplianceStatus: noField(),
        },
      },
    ],
  },

  live: {
    find: [
      { call: LIST, each: 'BaselineIdentities[].BaselineName', as: 'name' },
      { call: LIST, each: 'BaselineIdentities[].BaselineId', as: 'id' },
    ],
    reads: [
      // Only the listing can say that a name and an id belong together.
      { call: LIST, pick: 'BaselineIdentities', where: { BaselineName: '{name}', BaselineId: '{id}' } },
      { call: 'ssm get-patch-baseline --baseline-id {id}', digest: 'Sources[].Configuration' },
      {
        as: 'Tags',
        call: 'ssm list-tags-for-resource --resource-type PatchBaseline --resource-id {id}',
        pick: 'TagList',
      },
    ],
    match: ['operatingSystem', 'description'],
  },
});
