import { defineService } from '../../mapping/index.js';
import logGroup from './log-group.js';

export default defineService('cloudwatchlogs', { tier: 'workload', kinds: [logGroup] });
