import alias from './alias.js';
import key from './key.js';

export default [key, alias];
