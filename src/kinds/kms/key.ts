import { ackArn, all, byAdoptionFields, defineKind, erases, noField, withheld } from '../../mapping/index.js';
import { ON_DELETE, REQUEST_ONLY } from '../common-rules.js';
import { storedOtherwise } from '../resource-policy.js';

const GRANT = "The controller neither reads nor changes a key's grants.";

export default defineKind('Key', {
  facts: {
    keyID: { status: 'keyID', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:kms:{region}:{account}:key/{keyID}', live: 'Arn' }),
  },
  identity: byAdoptionFields({ keyID: 'keyID' }),
  changedOnlyBy: /^(aws_kms_|AWS::KMS::)/,
  fields: {
    enableKeyRotation: { ifOmitted: erases('turn key rotation off'), default: false },
    policy: { ifOmitted: 'kept', doubt: storedOtherwise },
    customKeyStoreID: 'ignored',
    description: 'ignored',
    keySpec: 'ignored',
    keyUsage: 'ignored',
    multiRegion: 'ignored',
    origin: 'ignored',
    bypassPolicyLockoutSafetyCheck: withheld('It would let a later edit of the policy lock everyone out.'),
  },

  terraform: {
    sources: [
      {
        type: 'aws_kms_key',
        attributes: { id: 'keyID', key_id: 'keyID', arn: 'arn' },
        rules: {
          customer_master_key_spec: 'keySpec',
          deletion_window_in_days: ON_DELETE,
          ...all(['is_enabled', 'rotation_period_in_days', 'xks_key_id'], noField()),
        },
      },
    ],
    folds: {
      aws_kms_key_policy: {
        parent: 'key_id',
        rules: { policy: 'policy', bypass_policy_lockout_safety_check: REQUEST_ONLY },
      },
    },
    leavesAlone: { aws_kms_grant: GRANT },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::KMS::Key',
        attributes: { Ref: 'keyID', KeyId: 'keyID', Arn: 'arn' },
        rules: {
          KeyPolicy: 'policy',
          PendingWindowInDays: ON_DELETE,
          ...all(['Enabled', 'RotationPeriodInDays'], noField()),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'kms list-keys', each: 'Keys[].KeyId', as: 'keyID' }],
    reads: [
      // AWS's own keys, and keys on their way out, count as not there.
      {
        call: 'kms describe-key --key-id {keyID}',
        pick: "[KeyMetadata][?KeyManager == 'CUSTOMER' && KeyState != 'PendingDeletion'] | [0]",
        absent: ['NotFoundException'],
      },
      { as: 'Tags', call: 'kms list-resource-tags --key-id {keyID}', pick: 'Tags' },
      { as: 'Policy', call: 'kms get-key-policy --key-id {keyID} --policy-name default', pick: 'Policy' },
      {
        as: 'EnableKeyRotation',
        call: 'kms get-key-rotation-status --key-id {keyID}',
        pick: 'KeyRotationEnabled',
        absent: ['UnsupportedOperationException'],
      },
    ],
    match: ['description'],
    lookups: ['kms list-aliases'],
  },
});
