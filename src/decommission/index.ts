export { decommissionFiles } from './files.js';
export { releasedEntries } from './release.js';
export { decommissionSection } from './section.js';
