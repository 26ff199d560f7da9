import cluster from './cluster.js';
import configuration from './configuration.js';
import serverlessCluster from './serverless-cluster.js';

export default [cluster, configuration, serverlessCluster];
