import { defineService } from '../../mapping/index.js';
import pipe from './pipe.js';

export default defineService('pipes', { tier: 'workload', kinds: [pipe], iam: { decrypting: ['describe-pipe'] } });
