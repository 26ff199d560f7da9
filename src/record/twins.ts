import type { RecordedObject } from './record.js';

// A controller overlooks a changed annotation, but reads a new object at once. So under GitOps an object is observed
// under another name, as a twin, and each change of stage replaces one with the other. A graph's members start with
// their instance's name, so one prefix renames them all.
const PREFIX = /^twin\d+-/;

export function twinPrefix({ twin }: Pick<RecordedObject, 'twin'>): string {
  return twin === undefined ? '' : `twin${twin}-`;
}

/** Empty if the name is not a twin's. */
export function twinPrefixIn(name: string): string {
  return PREFIX.exec(name)?.[0] ?? '';
}

/** The name that the folder's kustomization gives the object. */
export function nameInCluster(object: Pick<RecordedObject, 'twin' | 'name'>): string {
  return twinPrefix(object) + object.name;
}
