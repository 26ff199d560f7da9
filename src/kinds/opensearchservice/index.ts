import domain from './domain.js';

export default [domain];
