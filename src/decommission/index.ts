export { handoversOf } from './flavours.js';
export type { Handover } from './handover.js';
export { withLeftOut } from './left-out.js';
export { Repository } from './patch/repository.js';
export { releasedEntries } from './release.js';
export { decommissionSection } from './section.js';
