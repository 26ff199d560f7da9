import { defineService } from '../../mapping/index.js';
import table from './table.js';

export default defineService('dynamodb', { tier: 'data', kinds: [table] });
