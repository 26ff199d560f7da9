import {
  all,
  bySpec,
  convert,
  defineKind,
  type Input,
  noField,
  type RuleResult,
  toolOnly,
  withheld,
} from '../../mapping/index.js';
import { asReported, COMPARED_WITH_AWS } from '../common-rules.js';
import { isChanging, NO_AUTH_TOKEN, nameAndArn, securityGroupIds, TERRAFORM_CACHE, tagsOf } from './common.js';

const DESCRIBE = 'elasticache describe-replication-groups --replication-group-id {name}';
const NO_RESHARDING = 'ACK leaves shards and replicas alone when they are omitted, and rescales if they are stale.';

function isEnabled(status: Input): RuleResult {
  const text = status.string();
  return text === 'enabled' || text === 'disabled' ? text === 'enabled' : status.refuse(`is ${text}`);
}

export default defineKind('ReplicationGroup', {
  facts: {
    ...nameAndArn('replicationGroupID', 'replicationgroup'),
    primaryAddress: { live: 'NodeGroups.0.PrimaryEndpoint.Address' },
    configurationAddress: { status: 'configurationEndpoint.address', live: 'ConfigurationEndpoint.Address' },
  },
  identity: bySpec('name'),
  fields: {
    replicationGroupID: { normalise: asReported },

    // Unless each is exactly what AWS reports, the controller sends a Modify that applies at once.
    atRestEncryptionEnabled: COMPARED_WITH_AWS,
    cacheNodeType: COMPARED_WITH_AWS,
    cacheParameterGroupName: { ...COMPARED_WITH_AWS, refersTo: 'elasticache/CacheParameterGroup' },
    description: COMPARED_WITH_AWS,
    durability: COMPARED_WITH_AWS,
    engine: { ...COMPARED_WITH_AWS, normalise: asReported },
    ipDiscovery: COMPARED_WITH_AWS,
    kmsKeyID: { ...COMPARED_WITH_AWS, refersTo: 'kms/Key' },
    networkType: COMPARED_WITH_AWS,
    snapshotRetentionLimit: COMPARED_WITH_AWS,
    snapshotWindow: COMPARED_WITH_AWS,
    transitEncryptionEnabled: COMPARED_WITH_AWS,

    userGroupIDs: { ifOmitted: 'rewritten', refersTo: 'elasticache/UserGroup' },
    automaticFailoverEnabled: 'kept',
    multiAZEnabled: 'kept',
    notificationTopicARN: { ifOmitted: 'kept', refersTo: 'sns/Topic' },
    preferredMaintenanceWindow: 'kept',
    securityGroupIDs: { ifOmitted: 'kept', refersTo: 'ec2/SecurityGroup' },
    cacheSecurityGroupNames: 'ignored',
    cacheSubnetGroupName: { ifOmitted: 'ignored', refersTo: 'elasticache/CacheSubnetGroup' },
    dataTieringEnabled: 'ignored',
    port: 'ignored',
    preferredCacheClusterAZs: 'ignored',
    snapshotARNs: 'ignored',
    snapshotName: 'ignored',
    authToken: withheld(NO_AUTH_TOKEN),
    engineVersion: withheld('ACK leaves the version alone when it is omitted, and changes it if it is stale.'),
    logDeliveryConfigurations: withheld('ACK compares it with its own last request, so it would send it again.'),
    nodeGroupConfiguration: withheld(NO_RESHARDING),
    numNodeGroups: withheld(NO_RESHARDING),
    replicasPerNodeGroup: withheld(NO_RESHARDING),
    primaryClusterID: withheld('After a failover, ACK would promote the old primary again.'),
  },
  needsAckTagsFirst: true,
  holds: [isChanging],

  terraform: {
    sources: [
      {
        type: 'aws_elasticache_replication_group',
        attributes: {
          id: 'name',
          replication_group_id: 'name',
          arn: 'arn',
          primary_endpoint_address: 'primaryAddress',
          configuration_endpoint_address: 'configurationAddress',
        },
        defaults: { automaticFailoverEnabled: false, multiAZEnabled: false },
        rules: {
          ...TERRAFORM_CACHE,
          auth_token: 'authToken',
          security_group_names: 'cacheSecurityGroupNames',
          auth_token_update_strategy: toolOnly('It steers how Terraform changes the token.'),
          ...all(
            [
              'auto_minor_version_upgrade',
              'cluster_mode',
              'global_replication_group_id',
              'num_cache_clusters',
              'transit_encryption_mode',
            ],
            noField(),
          ),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElastiCache::ReplicationGroup',
        attributes: {
          Ref: 'name',
          'PrimaryEndPoint.Address': 'primaryAddress',
          'ConfigurationEndPoint.Address': 'configurationAddress',
        },
        rules: {
          AuthToken: 'authToken',
          ReplicationGroupDescription: 'description',
          ...all(
            [
              'AutoMinorVersionUpgrade',
              'ClusterMode',
              'GlobalReplicationGroupId',
              'NumCacheClusters',
              'SnapshottingClusterId',
              'TransitEncryptionMode',
            ],
            noField(),
          ),
        },
      },
    ],
  },

  live: {
    find: [
      { call: 'elasticache describe-replication-groups', each: 'ReplicationGroups[].ReplicationGroupId', as: 'name' },
    ],
    reads: [
      { call: DESCRIBE, pick: 'ReplicationGroups[0]', absent: ['ReplicationGroupNotFoundFault'] },
      tagsOf(DESCRIBE, 'ReplicationGroups'),
      {
        // Some of a group's settings show only on its members.
        as: 'Member',
        using: { call: DESCRIBE, each: 'ReplicationGroups[0].MemberClusters[0]', as: 'member' },
        call: 'elasticache describe-cache-clusters --cache-cluster-id {member}',
        pick: 'CacheClusters[0]',
      },
    ],
    rules: {
      AutomaticFailover: convert('automaticFailoverEnabled', isEnabled),
      MultiAZ: convert('multiAZEnabled', isEnabled),
      'Member.CacheParameterGroup.CacheParameterGroupName': 'cacheParameterGroupName',
      'Member.CacheSubnetGroupName': 'cacheSubnetGroupName',
      'Member.NotificationConfiguration.TopicArn': 'notificationTopicARN',
      'Member.PreferredMaintenanceWindow': 'preferredMaintenanceWindow',
      'Member.SecurityGroups': convert('securityGroupIDs', securityGroupIds),
    },
    match: ['description'],
  },
});
