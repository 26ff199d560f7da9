import { defineService } from '../../mapping/index.js';
import subscription from './subscription.js';
import topic from './topic.js';

export default defineService('sns', { tier: 'data', kinds: [topic, subscription] });
