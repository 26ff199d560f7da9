import { defineService } from '../../mapping/index.js';
import queue from './queue.js';

export default defineService('sqs', { tier: 'data', kinds: [queue] });
