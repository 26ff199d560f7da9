import certificate from './certificate.js';

export default [certificate];
