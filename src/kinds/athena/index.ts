import { defineService } from '../../mapping/index.js';
import dataCatalog from './data-catalog.js';
import preparedStatement from './prepared-statement.js';
import workGroup from './work-group.js';

export default defineService('athena', { tier: 'data', kinds: [workGroup, dataCatalog, preparedStatement] });
