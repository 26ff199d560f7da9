import {
  all,
  bySpec,
  type CheckContext,
  convert,
  defineKind,
  type Input,
  noField,
  type Writer,
} from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS, ON_DELETE, pluck } from '../common-rules.js';
import { setting } from '../common-writers.js';
import { nameAndArn, tagsOf } from './common.js';

const LIST = 'memorydb describe-clusters';
const DESCRIBE = `${LIST} --cluster-name {name} --show-shard-details`;

const MINOR_UPGRADES = setting(
  'An automatic upgrade',
  (spec) => spec.get('autoMinorVersionUpgrade').boolean() !== false,
);

const MULTI_REGION: Writer = (_, { live, attributes }) => {
  const names = [
    live?.get('MultiRegionClusterName'),
    ...['MultiRegionClusterName', 'multi_region_cluster_name'].map((name) => attributes.get(name)),
  ];
  return names.some((name) => name?.isSet()) ? 'Its multi-region cluster' : undefined;
};

function isChanging(_: Input, { live }: CheckContext): string | undefined {
  if (live?.get('Status').string() !== 'updating') return undefined;
  return 'It is being updated, and ACK would undo that. Discover again once it is available.';
}

export default defineKind('Cluster', {
  facts: {
    ...nameAndArn('cluster'),
    address: { status: 'clusterEndpoint.address', live: 'ClusterEndpoint.Address' },
  },
  identity: bySpec('name'),
  fields: {
    name: { normalise: asReported },

    // Unless each is exactly what AWS reports, the controller sends an update.
    nodeType: { ...COMPARED_WITH_AWS, writtenBy: [MULTI_REGION] },
    numShards: { ...COMPARED_WITH_AWS, writtenBy: [MULTI_REGION] },
    numReplicasPerShard: COMPARED_WITH_AWS,
    engineVersion: { ...COMPARED_WITH_AWS, writtenBy: [MINOR_UPGRADES] },
    aclName: { ...COMPARED_WITH_AWS, refersTo: 'memorydb/ACL' },
    autoMinorVersionUpgrade: { ...COMPARED_WITH_AWS, unwritten: true },
    description: COMPARED_WITH_AWS,
    kmsKeyID: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'kms/Key' },
    maintenanceWindow: COMPARED_WITH_AWS,
    parameterGroupName: { ...COMPARED_WITH_AWS, refersTo: 'memorydb/ParameterGroup' },
    securityGroupIDs: { ...COMPARED_WITH_AWS, refersTo: 'ec2/SecurityGroup' },
    snapshotRetentionLimit: COMPARED_WITH_AWS,
    snapshotWindow: COMPARED_WITH_AWS,
    snsTopicARN: { ...COMPARED_WITH_AWS, refersTo: 'sns/Topic' },
    subnetGroupName: { ...COMPARED_WITH_AWS, unwritten: true, refersTo: 'memorydb/SubnetGroup' },
    tlsEnabled: { ...COMPARED_WITH_AWS, unwritten: true },

    // The controller never reads these back, so it sees no difference.
    port: 'ignored',
    snapshotARNs: 'ignored',
    snapshotName: 'ignored',
  },
  holds: [isChanging],

  terraform: {
    sources: [
      {
        type: 'aws_memorydb_cluster',
        attributes: { id: 'name', name: 'name', arn: 'arn', 'cluster_endpoint.0.address': 'address' },
        defaults: { description: 'Managed by Terraform' },
        rules: {
          kms_key_arn: 'kmsKeyID',
          final_snapshot_name: ON_DELETE,
          ...all(['data_tiering', 'engine', 'ip_discovery', 'multi_region_cluster_name', 'network_type'], noField()),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MemoryDB::Cluster',
        attributes: { Ref: 'name', ARN: 'arn', 'ClusterEndpoint.Address': 'address' },
        rules: {
          ClusterName: 'name',
          FinalSnapshotName: ON_DELETE,
          ...all(
            [
              'ClusterEndpoint',
              'DataTiering',
              'Engine',
              'IpDiscovery',
              'MultiRegionClusterName',
              'NetworkType',
              'SnsTopicStatus',
            ],
            noField(),
          ),
        },
      },
    ],
  },

  live: {
    find: [{ call: LIST, each: 'Clusters[].Name', as: 'name' }],
    reads: [{ call: DESCRIBE, pick: 'Clusters[0]', absent: ['ClusterNotFoundFault'] }, tagsOf(DESCRIBE, 'Clusters')],
    rules: {
      NumberOfShards: 'numShards',
      // The controller counts the nodes of the first shard, one of which is its primary.
      Shards: convert('numReplicasPerShard', (shards) => {
        const nodes = shards.items()[0]?.get('NumberOfNodes').number();
        return nodes === undefined ? undefined : nodes - 1;
      }),
      SecurityGroups: pluck('securityGroupIDs', 'SecurityGroupId'),
      'ClusterEndpoint.Port': 'port',
    },
    match: ['aclName', 'subnetGroupName', 'description'],
  },
});
