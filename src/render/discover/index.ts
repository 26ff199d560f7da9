export { discoveryPolicy } from './policy.js';
export { discoverScript } from './script.js';
