import subscription from './subscription.js';
import topic from './topic.js';

export default [topic, subscription];
