import queue from './queue.js';

export default [queue];
