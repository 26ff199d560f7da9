import trail from './trail.js';

export default [trail];
