import { defineService } from '../../mapping/index.js';
import secret from './secret.js';

export default defineService('secretsmanager', { tier: 'data', kinds: [secret] });
