import logGroup from './log-group.js';

export default [logGroup];
