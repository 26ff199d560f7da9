import { defineService } from '../../mapping/index.js';
import parameter from './parameter.js';

export default defineService('ssm', { tier: 'data', kinds: [parameter] });
