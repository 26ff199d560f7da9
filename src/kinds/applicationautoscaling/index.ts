import scalableTarget from './scalable-target.js';
import scalingPolicy from './scaling-policy.js';

export default [scalableTarget, scalingPolicy];
