import { defineService } from '../../mapping/index.js';
import certificate from './certificate.js';

export default defineService('acm', { tier: 'network', kinds: [certificate] });
