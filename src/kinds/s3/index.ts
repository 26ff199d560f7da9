import bucket from './bucket.js';

export default [bucket];
