import { defineService } from '../../mapping/index.js';
import broker from './broker.js';

export default defineService('mq', { tier: 'data', kinds: [broker] });
