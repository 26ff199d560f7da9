import { defineService } from '../../mapping/index.js';
import trail from './trail.js';

export default defineService('cloudtrail', { tier: 'workload', kinds: [trail] });
