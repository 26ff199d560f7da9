import { defineService } from '../../mapping/index.js';
import plan from './backup-plan.js';
import selection from './backup-selection.js';
import vault from './backup-vault.js';

export default defineService('backup', { tier: 'data', kinds: [vault, plan, selection] });
