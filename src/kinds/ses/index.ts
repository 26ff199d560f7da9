import { defineService } from '../../mapping/index.js';
import configurationSet from './configuration-set.js';

export default defineService('ses', { tier: 'data', kinds: [configurationSet] });
