import { all, bySpec, defineKind, into, noField, unless } from '../../mapping/index.js';
import { FIXED, ON_DELETE } from '../common-rules.js';
import { eachWorkGroup, inAnotherPartition, NOT_FOUND, nameAndArn, readTags } from './common.js';

const KEY = { refersTo: 'kms/Key' };

export default defineKind('WorkGroup', {
  facts: nameAndArn('workgroup'),
  identity: bySpec('name'),
  needsAckTagsFirst: true,
  fields: {
    description: 'rewritten',
    // No update sends it, yet a difference from what Athena filled in causes one at every pass.
    configuration: {
      ...FIXED,
      evidence: 'discovery',
      members: {
        executionRole: { refersTo: 'iam/Role' },
        'customerContentEncryptionConfiguration.kmsKey': KEY,
        'resultConfiguration.encryptionConfiguration.kmsKey': KEY,
      },
    },
  },
  holds: [inAnotherPartition],

  terraform: {
    sources: [
      {
        type: 'aws_athena_workgroup',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: {
          configuration: into('configuration', {
            bytes_scanned_cutoff_per_query: unless(0, 'bytesScannedCutoffPerQuery'),
            result_configuration: into('resultConfiguration', {
              encryption_configuration: into('encryptionConfiguration', { kms_key_arn: 'kmsKey' }),
            }),
            ...all(['managed_query_results_configuration', 'monitoring_configuration'], noField()),
          }),
          state: noField(),
          force_destroy: ON_DELETE,
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Athena::WorkGroup',
        attributes: { Ref: 'name' },
        rules: {
          WorkGroupConfiguration: into(
            'configuration',
            all(['EngineConfiguration', 'ManagedQueryResultsConfiguration', 'MonitoringConfiguration'], noField()),
          ),
          WorkGroupConfigurationUpdates: noField('Discovery shows the configuration that came of them.'),
          State: noField(),
          RecursiveDeleteOption: ON_DELETE,
        },
      },
    ],
  },

  live: {
    find: [eachWorkGroup('name')],
    reads: [
      { call: 'athena get-work-group --work-group {name}', pick: 'WorkGroup', absent: NOT_FOUND },
      readTags('workgroup'),
    ],
  },
});
