import { defineService } from '../../mapping/index.js';
import dbCluster from './db-cluster.js';
import dbInstance from './db-instance.js';
import dbSubnetGroup from './db-subnet-group.js';

export default defineService('documentdb', { tier: 'data', kinds: [dbCluster, dbInstance, dbSubnetGroup] });
