import pipe from './pipe.js';

export default [pipe];
