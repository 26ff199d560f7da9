import { defineService } from '../../mapping/index.js';
import subnetGroup from './subnet-group.js';

export default defineService('memorydb', { tier: 'data', kinds: [subnetGroup] });
