import userPool from './user-pool.js';

export default [userPool];
