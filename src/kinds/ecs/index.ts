import cluster from './cluster.js';
import service from './service.js';
import taskDefinition from './task-definition.js';

export default [cluster, service, taskDefinition];
