import autoScalingGroup from './auto-scaling-group.js';

export default [autoScalingGroup];
