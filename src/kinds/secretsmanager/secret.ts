import { ackArn, all, bySpec, defineKind, into, noField, withheld } from '../../mapping/index.js';
import { ON_CREATE, ON_DELETE, SINGLE_TAG } from '../common-rules.js';

const VALUE = 'The value stays in Secrets Manager. Without secretString, the controller neither reads nor changes it.';
const UNTOUCHED = 'The Secret has no field for it, and leaves it as it is.';

export default defineKind('Secret', {
  facts: {
    // The ARN ends in six random characters.
    name: { spec: 'name', partOf: { arn: /(?<=:secret:).+(?=-\w{6}$)/ } },
    arn: ackArn({ live: 'ARN' }),
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^[\w-]+!/ } },
  fields: {
    description: 'rewritten',
    kmsKeyID: { ifOmitted: 'rewritten', refersTo: 'kms/Key' },
    replicaRegions: 'ignored',
    forceOverwriteReplicaSecret: 'ignored',
    secretString: withheld('Any update would overwrite the live value with it.'),
  },
  skip: (_, { live }) => {
    const owner = live?.get('OwningService').string();
    return owner ? { reason: `The ${owner} service manages it.`, alternative: 'Leave it to that service.' } : undefined;
  },
  holds: [
    (_, { live }) => (live?.get('DeletedDate').isSet() ? 'It is scheduled for deletion. Restore it first.' : undefined),
  ],

  terraform: {
    sources: [
      {
        type: 'aws_secretsmanager_secret',
        attributes: { id: 'arn', arn: 'arn', name: 'name' },
        rules: {
          replica: into('replicaRegions'),
          policy: noField(),
          force_overwrite_replica_secret: ON_CREATE,
          recovery_window_in_days: ON_DELETE,
        },
      },
    ],
    folds: {
      aws_secretsmanager_tag: {
        parent: 'secret_id',
        rules: SINGLE_TAG,
      },
    },
    leavesAlone: {
      aws_secretsmanager_secret_version: VALUE,
      aws_secretsmanager_secret_policy: UNTOUCHED,
      aws_secretsmanager_secret_rotation: UNTOUCHED,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SecretsManager::Secret',
        attributes: { Ref: 'arn', Id: 'arn' },
        rules: { ...all(['SecretString', 'GenerateSecretString'], noField(VALUE)), Type: noField() },
      },
    ],
    leavesAlone: {
      'AWS::SecretsManager::ResourcePolicy': UNTOUCHED,
      'AWS::SecretsManager::RotationSchedule': UNTOUCHED,
      'AWS::SecretsManager::SecretTargetAttachment': VALUE,
    },
  },

  live: {
    find: [{ call: 'secretsmanager list-secrets', each: 'SecretList[?!OwningService].Name', as: 'name' }],
    reads: [{ call: 'secretsmanager describe-secret --secret-id {name}', absent: ['ResourceNotFoundException'] }],
    rules: { ReplicationStatus: into('replicaRegions') },
  },
});
