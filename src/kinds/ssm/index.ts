import { defineService } from '../../mapping/index.js';
import document from './document.js';
import parameter from './parameter.js';
import patchBaseline from './patch-baseline.js';

export default defineService('ssm', { tier: 'data', kinds: [parameter, document, patchBaseline] });
