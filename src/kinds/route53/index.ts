import healthCheck from './health-check.js';
import hostedZone from './hosted-zone.js';
import recordSet from './record-set.js';

export default [healthCheck, hostedZone, recordSet];
