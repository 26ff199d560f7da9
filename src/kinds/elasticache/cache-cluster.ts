import { bySpec, convert, defineKind, withheld } from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS } from '../common-rules.js';
import { autoScaling, setting } from '../common-writers.js';
import { isChanging, NO_AUTH_TOKEN, nameAndArn, securityGroupIds, TERRAFORM_CACHE, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-cache-clusters --cache-cluster-id {name}';

const MINOR_UPGRADES = setting(
  'Each automatic minor upgrade',
  (spec) => spec.get('engine').string() !== 'memcached' && spec.get('autoMinorVersionUpgrade').boolean() !== false,
);

export default defineKind('CacheCluster', {
  facts: {
    ...nameAndArn('cacheClusterID', 'cluster'),
    configurationAddress: { status: 'configurationEndpoint.address', live: 'ConfigurationEndpoint.Address' },
  },
  identity: bySpec('name'),
  fields: {
    cacheClusterID: { normalise: asReported },

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    autoMinorVersionUpgrade: COMPARED_WITH_AWS,
    cacheNodeType: COMPARED_WITH_AWS,
    cacheSubnetGroupName: { ...COMPARED_WITH_AWS, refersTo: 'elasticache/CacheSubnetGroup' },
    engine: { ...COMPARED_WITH_AWS, normalise: asReported },
    engineVersion: { ...COMPARED_WITH_AWS, writtenBy: [MINOR_UPGRADES] },
    ipDiscovery: COMPARED_WITH_AWS,
    networkType: COMPARED_WITH_AWS,
    numCacheNodes: { ...COMPARED_WITH_AWS, writtenBy: [autoScaling(/(?<=^cache-cluster\/).+/, 'elasticache:')] },
    preferredOutpostARN: COMPARED_WITH_AWS,
    replicationGroupID: { ...COMPARED_WITH_AWS, refersTo: 'elasticache/ReplicationGroup' },
    securityGroupIDs: { ...COMPARED_WITH_AWS, refersTo: 'ec2/SecurityGroup' },
    snapshotRetentionLimit: COMPARED_WITH_AWS,
    snapshotWindow: COMPARED_WITH_AWS,
    transitEncryptionEnabled: COMPARED_WITH_AWS,

    cacheParameterGroupName: { ifOmitted: 'kept', refersTo: 'elasticache/CacheParameterGroup' },
    logDeliveryConfigurations: 'kept',
    notificationTopicARN: { ifOmitted: 'kept', refersTo: 'sns/Topic' },
    preferredAvailabilityZone: 'kept',
    preferredMaintenanceWindow: 'kept',
    azMode: 'ignored',
    cacheSecurityGroupNames: 'ignored',
    outpostMode: 'ignored',
    port: 'ignored',
    preferredOutpostARNs: 'ignored',
    snapshotARNs: 'ignored',
    snapshotName: 'ignored',
    authToken: withheld(NO_AUTH_TOKEN),
    preferredAvailabilityZones: withheld('ACK takes it for a request to add nodes, and stops with an error.'),
  },
  needsAckTagsFirst: true,
  holds: [isChanging],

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
