import { defineService } from '../../mapping/index.js';
import cluster from './cluster.js';
import service from './service.js';
import taskDefinition from './task-definition.js';

export default defineService('ecs', { tier: 'workload', kinds: [cluster, service, taskDefinition] });
