import { bySpec, convert, defineKind } from '../../mapping/index.js';
import {
  asReported,
  isChanging,
  NO_AUTH_TOKEN,
  nameAndArn,
  securityGroupIds,
  TERRAFORM_CACHE,
  tagsOf,
} from './common.js';

const DESCRIBE = 'elasticache describe-cache-clusters --cache-cluster-id {name}';

/** Unless each is exactly what AWS reports, the controller sends a Modify that applies at once. */
const COMPARED_WITH_AWS = [
  'autoMinorVersionUpgrade',
  'cacheNodeType',
  'cacheSubnetGroupName',
  'engine',
  'engineVersion',
  'ipDiscovery',
  'networkType',
  'numCacheNodes',
  'preferredOutpostARN',
  'replicationGroupID',
  'securityGroupIDs',
  'snapshotRetentionLimit',
  'snapshotWindow',
  'transitEncryptionEnabled',
];

export default defineKind('elasticache', 'CacheCluster', {
  facts: {
    ...nameAndArn('cacheClusterID', 'cluster'),
    configurationAddress: { status: 'configurationEndpoint.address', live: 'ConfigurationEndpoint.Address' },
  },
  identity: bySpec('name'),
  ifOmitted: {
    rewritten: COMPARED_WITH_AWS,
    kept: [
      'cacheParameterGroupName',
      'logDeliveryConfigurations',
      'notificationTopicARN',
      'preferredAvailabilityZone',
      'preferredMaintenanceWindow',
    ],
    ignored: [
      'azMode',
      'cacheSecurityGroupNames',
      'outpostMode',
      'port',
      'preferredOutpostARNs',
      'snapshotARNs',
      'snapshotName',
    ],
    withheld: {
      authToken: NO_AUTH_TOKEN,
      preferredAvailabilityZones: 'ACK takes it for a request to add nodes, and stops with an error.',
    },
  },
  onlyDiscovered: COMPARED_WITH_AWS,
  needsAckTagsFirst: true,
  holds: [isChanging],
  normalise: { engine: asReported, cacheClusterID: asReported },
  references: {
    cacheParameterGroupName: 'elasticache/CacheParameterGroup',
    cacheSubnetGroupName: 'elasticache/CacheSubnetGroup',
    notificationTopicARN: 'sns/Topic',
    replicationGroupID: 'elasticache/ReplicationGroup',
    securityGroupIDs: 'ec2/SecurityGroup',
  },

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_cluster',
        attributes: { id: 'name', cluster_id: 'name', arn: 'arn', cluster_address: 'configurationAddress' },
        defaults: { autoMinorVersionUpgrade: true },
        rules: { ...TERRAFORM_CACHE, cluster_id: 'cacheClusterID', availability_zone: 'preferredAvailabilityZone' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::CacheCluster',
        attributes: { Ref: 'name', 'ConfigurationEndpoint.Address': 'configurationAddress' },
        rules: {
          ClusterName: 'cacheClusterID',
          VpcSecurityGroupIds: 'securityGroupIDs',
        },
      },
    ],
  },

  live: {
    find: [{ call: 'elasticache describe-cache-clusters', each: 'CacheClusters[].CacheClusterId', as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'CacheClusters[0]', absent: ['CacheClusterNotFound'] },
      tagsOf(DESCRIBE, 'CacheClusters'),
    ],
    rules: {
      'CacheParameterGroup.CacheParameterGroupName': 'cacheParameterGroupName',
      'NotificationConfiguration.TopicArn': 'notificationTopicARN',
      SecurityGroups: convert('securityGroupIDs', securityGroupIds),
    },
    match: ['engine', 'cacheSubnetGroupName'],
  },
});
