import { defineService } from '../../mapping/index.js';
import cacheCluster from './cache-cluster.js';
import cacheParameterGroup from './cache-parameter-group.js';
import cacheSubnetGroup from './cache-subnet-group.js';
import replicationGroup from './replication-group.js';
import serverlessCache from './serverless-cache.js';
import user from './user.js';
import userGroup from './user-group.js';

export default defineService('elasticache', {
  tier: 'data',
  kinds: [cacheCluster, cacheParameterGroup, cacheSubnetGroup, replicationGroup, serverlessCache, user, userGroup],
});
