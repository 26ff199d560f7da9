import parameter from './parameter.js';

export default [parameter];
