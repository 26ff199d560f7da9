import { defineService } from '../../mapping/index.js';
import pullThroughCacheRule from './pull-through-cache-rule.js';
import repository from './repository.js';

export default defineService('ecr', { tier: 'data', kinds: [repository, pullThroughCacheRule] });
