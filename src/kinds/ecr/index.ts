import pullThroughCacheRule from './pull-through-cache-rule.js';
import repository from './repository.js';

export default [repository, pullThroughCacheRule];
