import table from './table.js';

export default [table];
