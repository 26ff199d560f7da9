import {
  ackArn,
  byAdoptionFields,
  defineKind,
  erases,
  filledIn,
  type Input,
  into,
  type RuleResult,
  toolOnly,
  unless,
} from '../../mapping/index.js';
import { eachFileSystem, UNTIL_DISCOVERED } from './common.js';

const THIS_ONE = '--file-system-id {id}';
const LOCKOUT_CHECK = toolOnly('It affects only the call that puts the policy.');

/** The controller reads a transition that is not set as an empty string. */
function withEveryTransition(policies: Input): RuleResult {
  const unset = { transitionToArchive: '', transitionToIA: '', transitionToPrimaryStorageClass: '' };
  return policies.items().map((policy) => filledIn(policy, unset));
}

export default defineKind('FileSystem', {
  facts: {
    id: { status: 'fileSystemID' },
    arn: ackArn({
      built: 'arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{id}',
      live: 'FileSystemArn',
    }),
    dnsName: { built: '{id}.efs.{region}.{dnsSuffix}' },
  },
  identity: byAdoptionFields({ fileSystemID: 'id' }),
  fields: {
    backupPolicy: erases('turn automatic backups off'),
    policy: erases('delete the file system policy'),
    replicationConfiguration: erases('stop the replication'),
    availabilityZoneName: 'rewritten',
    encrypted: 'rewritten',
    fileSystemProtection: 'rewritten',
    lifecyclePolicies: { ifOmitted: 'rewritten', normalise: withEveryTransition },
    performanceMode: 'rewritten',
    provisionedThroughputInMiBps: 'rewritten',
    throughputMode: 'rewritten',
    kmsKeyID: { ifOmitted: 'kept', refersTo: 'kms/Key' },
    backup: 'ignored',
  },
  holds: [
    UNTIL_DISCOVERED,
    (spec) =>
      spec.has('replicationConfiguration')
        ? 'It is replicated, and any difference there would make ACK end the replication.'
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_efs_file_system',
        attributes: { id: 'id', arn: 'arn', dns_name: 'dnsName' },
        rules: {
          creation_token: toolOnly('It only keeps the file system from being created twice.'),
          protection: into('fileSystemProtection', { replication_overwrite: 'replicationOverwriteProtection' }),
          provisioned_throughput_in_mibps: unless(0, 'provisionedThroughputInMiBps'),
        },
      },
    ],
    folds: {
      aws_efs_backup_policy: { parent: 'file_system_id', rules: { backup_policy: 'backupPolicy' } },
      aws_efs_file_system_policy: {
        parent: 'file_system_id',
        rules: { policy: 'policy', bypass_policy_lockout_safety_check: LOCKOUT_CHECK },
      },
      aws_efs_replication_configuration: {
        parent: 'source_file_system_id',
        rules: { destination: 'replicationConfiguration' },
      },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EFS::FileSystem',
        attributes: { Ref: 'id', FileSystemId: 'id', Arn: 'arn' },
        tags: 'FileSystemTags',
        rules: {
          FileSystemPolicy: 'policy',
          'ReplicationConfiguration.Destinations': 'replicationConfiguration',
          BypassPolicyLockoutSafetyCheck: LOCKOUT_CHECK,
        },
      },
    ],
  },

  live: {
    find: [eachFileSystem('id')],
    reads: [
      { call: `efs describe-file-systems ${THIS_ONE}`, pick: 'FileSystems[0]', absent: ['FileSystemNotFound'] },
      { as: 'Policy', call: `efs describe-file-system-policy ${THIS_ONE}`, pick: 'Policy', absent: ['PolicyNotFound'] },
      {
        as: 'BackupPolicy',
        call: `efs describe-backup-policy ${THIS_ONE}`,
        pick: 'BackupPolicy',
        absent: ['PolicyNotFound'],
      },
      { as: 'LifecyclePolicies', call: `efs describe-lifecycle-configuration ${THIS_ONE}`, pick: 'LifecyclePolicies' },
      {
        as: 'ReplicationConfiguration',
        call: `efs describe-replication-configurations ${THIS_ONE}`,
        pick: 'Replications[].Destinations[]',
        absent: ['ReplicationNotFound'],
      },
    ],
  },
});
