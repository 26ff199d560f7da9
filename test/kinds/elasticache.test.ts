import { describe, expect, it } from 'vitest';
import { ACK_TAGS, afterDiscovery, expectDialectsToAgree } from './deployed.js';
import { heldFor, READY } from './support.js';

const ARN = 'arn:aws:elasticache:eu-west-1:123456789012';

it('maps the same specs from Terraform and CloudFormation', async () => {
  const { terraform, cloudformation } = await expectDialectsToAgree('elasticache', {
    'aws_elasticache_subnet_group.cache': 'Cache',
    'aws_elasticache_replication_group.sessions': 'Sessions',
    'aws_elasticache_cluster.pages': 'Pages',
    'aws_elasticache_user.app': 'App',
    'aws_elasticache_user_group.apps': 'Apps',
    'aws_elasticache_serverless_cache.carts': 'Carts',
  });
  const spec = (address) => terraform.object(address).spec;
  expect(spec('aws_elasticache_replication_group.sessions')).toEqual({
    replicationGroupID: 'sessions',
    description: 'Sessions',
    engine: 'redis',
    cacheNodeType: 'cache.t4g.small',
    cacheSubnetGroupName: 'cache',
    automaticFailoverEnabled: true,
    multiAZEnabled: false,
    transitEncryptionEnabled: true,
    tags: [{ key: 'team', value: 'web' }],
  });
  expect(Object.keys(spec('aws_elasticache_user.app')).sort()).toEqual([
    'accessString',
    'engine',
    'userID',
    'userName',
  ]);
  expect(spec('aws_elasticache_user_group.apps')).toMatchObject({ engine: 'redis', userIDs: ['default', 'app'] });
  expect(spec('aws_elasticache_serverless_cache.carts').cacheUsageLimits.eCPUPerSecond).toEqual({ maximum: 5000 });

  const parameterNameValues = [{ parameterName: 'maxmemory-policy', parameterValue: 'allkeys-lru' }];
  expect(spec('aws_elasticache_parameter_group.evicting')).toMatchObject({ parameterNameValues });
  // CloudFormation always makes up this name.
  expect(cloudformation.object('Evicting')).toMatchObject({
    verdict: 'needs-discovery',
    spec: { parameterNameValues },
  });
});

describe('a replication group', () => {
  const sessionsWith = (changes, TagList = ACK_TAGS) =>
    afterDiscovery('elasticache', 'aws_elasticache_replication_group.sessions', {
      'elasticache describe-replication-groups --replication-group-id sessions': {
        ReplicationGroups: [
          {
            ARN: `${ARN}:replicationgroup:sessions`,
            Description: 'Sessions',
            CacheNodeType: 'cache.r7g.large',
            MemberClusters: ['sessions-001', 'sessions-002'],
            AutomaticFailover: 'enabled',
            MultiAZ: 'enabled',
            LogDeliveryConfigurations: [{ LogType: 'slow-log', Status: 'active' }],
            PendingModifiedValues: {},
            ...changes,
          },
        ],
      },
      [`elasticache list-tags-for-resource --resource-name ${ARN}:replicationgroup:sessions`]: { TagList },
      'elasticache describe-cache-clusters --cache-cluster-id sessions-001': {
        CacheClusters: [
          {
            EngineVersion: '7.1.0',
            CacheParameterGroup: { CacheParameterGroupName: 'default.redis7' },
            SecurityGroups: [{ SecurityGroupId: 'sg-0a', Status: 'active' }],
          },
        ],
      },
    });

  it('takes from a member what only members show, and names no version, shard or log delivery', async () => {
    const { spec, reasons } = await sessionsWith({});
    expect(reasons).toEqual([]);
    expect(spec).toEqual({
      replicationGroupID: 'sessions',
      description: 'Sessions',
      cacheNodeType: 'cache.r7g.large',
      cacheParameterGroupName: 'default.redis7',
      cacheSubnetGroupName: 'cache',
      securityGroupIDs: ['sg-0a'],
      automaticFailoverEnabled: true,
      multiAZEnabled: true,
    });
  });

  it.each([
    ["without ACK's tags", {}, []],
    ['while a change is pending', { PendingModifiedValues: { PrimaryClusterId: 'sessions-002' } }, ACK_TAGS],
    ['while failover is being turned off', { AutomaticFailover: 'disabling' }, ACK_TAGS],
  ])('stays read-only %s', async (_, changes, tags) => {
    expect((await sessionsWith(changes, tags)).verdict).toBe('observe');
  });
});

it('holds a cluster while a change is pending', async () => {
  const pagesWith = (PendingModifiedValues) =>
    afterDiscovery('elasticache', 'aws_elasticache_cluster.pages', {
      'elasticache describe-cache-clusters --cache-cluster-id pages': {
        CacheClusters: [
          {
            ARN: `${ARN}:cluster:pages`,
            CacheClusterId: 'pages',
            CacheNodeType: 'cache.t4g.micro',
            Engine: 'memcached',
            EngineVersion: '1.6.22',
            NumCacheNodes: 2,
            PendingModifiedValues,
          },
        ],
      },
      [`elasticache list-tags-for-resource --resource-name ${ARN}:cluster:pages`]: { TagList: ACK_TAGS },
    });
  expect(await pagesWith({ NumCacheNodes: 1, CacheNodeIdsToRemove: ['0002'] })).toMatchObject(heldFor('still pending'));
  expect(await pagesWith({})).toMatchObject(READY);
});

it('keeps the users that others added to a group', async () => {
  const { spec, reasons } = await afterDiscovery('elasticache', 'aws_elasticache_user_group.apps', {
    'elasticache describe-user-groups --user-group-id apps': {
      UserGroups: [{ ARN: `${ARN}:usergroup:apps`, Engine: 'redis', UserIds: ['default', 'app', 'support'] }],
    },
    [`elasticache list-tags-for-resource --resource-name ${ARN}:usergroup:apps`]: { TagList: [] },
  });
  expect(reasons).toEqual([]);
  expect(spec.userIDs).toEqual(['default', 'app', 'support']);
});
