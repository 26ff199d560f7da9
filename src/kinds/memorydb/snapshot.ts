import { bySpec, defineKind } from '../../mapping/index.js';
import { asReported } from '../common-rules.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-snapshots';
const DESCRIBE = `${LIST} --snapshot-name {name}`;

export default defineKind('Snapshot', {
  facts: nameAndArn('snapshot'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^automatic\./ } },
  // An update changes nothing but the tags.
  fields: {
    name: { normalise: asReported },
    clusterName: { ifOmitted: 'ignored', refersTo: 'memorydb/Cluster' },
    kmsKeyID: { ifOmitted: 'ignored', refersTo: 'kms/Key' },
    sourceSnapshotName: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_memorydb_snapshot',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: { kms_key_arn: 'kmsKeyID' },
      },
    ],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::MemoryDB::Snapshot', attributes: { Ref: 'arn', Arn: 'arn' }, rules: { SnapshotName: 'name' } },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'Snapshots[].Name', as: 'name' }],
    reads: [{ call: DESCRIBE, pick: 'Snapshots[0]', absent: ['SnapshotNotFoundFault'] }, tagsOf(DESCRIBE, 'Snapshots')],
    rules: { 'ClusterConfiguration.Name': 'clusterName' },
    match: ['clusterName'],
  },
});
