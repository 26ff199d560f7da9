import { defineService } from '../../mapping/index.js';
import healthCheck from './health-check.js';
import hostedZone from './hosted-zone.js';
import recordSet from './record-set.js';

export default defineService('route53', { tier: 'network', kinds: [healthCheck, hostedZone, recordSet] });
