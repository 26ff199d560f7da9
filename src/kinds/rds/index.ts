import { defineService } from '../../mapping/index.js';
import dbCluster from './db-cluster.js';
import dbClusterParameterGroup from './db-cluster-parameter-group.js';
import dbInstance from './db-instance.js';
import dbParameterGroup from './db-parameter-group.js';
import dbProxy from './db-proxy.js';
import dbSubnetGroup from './db-subnet-group.js';
import globalCluster from './global-cluster.js';

export default defineService('rds', {
  tier: 'data',
  kinds: [dbCluster, dbClusterParameterGroup, dbInstance, dbParameterGroup, dbProxy, dbSubnetGroup, globalCluster],
});
