import { defineService } from '../../mapping/index.js';
import archive from './archive.js';
import eventBus from './event-bus.js';
import rule from './rule.js';

export default defineService('eventbridge', { tier: 'workload', kinds: [eventBus, rule, archive] });
