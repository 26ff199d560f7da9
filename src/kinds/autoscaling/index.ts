import { defineService } from '../../mapping/index.js';
import autoScalingGroup from './auto-scaling-group.js';

export default defineService('autoscaling', { tier: 'workload', kinds: [autoScalingGroup] });
