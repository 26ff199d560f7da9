import archive from './archive.js';
import eventBus from './event-bus.js';
import rule from './rule.js';

export default [eventBus, rule, archive];
