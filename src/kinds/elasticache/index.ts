import cacheCluster from './cache-cluster.js';
import cacheParameterGroup from './cache-parameter-group.js';
import cacheSubnetGroup from './cache-subnet-group.js';
import replicationGroup from './replication-group.js';
import serverlessCache from './serverless-cache.js';
import user from './user.js';
import userGroup from './user-group.js';

export default [
  cacheCluster,
  cacheParameterGroup,
  cacheSubnetGroup,
  replicationGroup,
  serverlessCache,
  user,
  userGroup,
];
