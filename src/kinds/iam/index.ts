import role from './role.js';

export default [role];
