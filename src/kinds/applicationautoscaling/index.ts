import { defineService } from '../../mapping/index.js';
import scalableTarget from './scalable-target.js';
import scalingPolicy from './scaling-policy.js';

export default defineService('applicationautoscaling', { tier: 'workload', kinds: [scalableTarget, scalingPolicy] });
