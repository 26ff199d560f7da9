import { defineService } from '../../mapping/index.js';
import alias from './alias.js';
import key from './key.js';

export default defineService('kms', { tier: 'access', kinds: [key, alias] });
