import { defineService } from '../../mapping/index.js';
import cluster from './cluster.js';
import configuration from './configuration.js';
import serverlessCluster from './serverless-cluster.js';

export default defineService('kafka', { tier: 'data', kinds: [cluster, configuration, serverlessCluster] });
