import accessPoint from './access-point.js';
import fileSystem from './file-system.js';
import mountTarget from './mount-target.js';

export default [accessPoint, fileSystem, mountTarget];
