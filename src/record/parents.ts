import { groupBy } from '../model/collections.js';
import type { RecordedObject, RecordedResource } from './record.js';

/** Finds the objects that a folded resource lives in. Its entry names the first, and has the addresses of all. */
export function parentsAmong(objects: readonly RecordedObject[]): (child: RecordedResource) => RecordedObject[] {
  const nameOf = ({ service, kind, name }: RecordedResource): string => `${service}/${kind}/${name}`;
  const byName = groupBy(objects, nameOf);
  const byAddress = groupBy(objects, ({ scanned, address }) => `${scanned}\n${address}`);
  return (child) => [
    ...(byName.get(nameOf(child)) ?? []),
    ...(child.parents ?? []).slice(1).flatMap((address) => byAddress.get(`${child.scanned}\n${address}`) ?? []),
  ];
}

/** A folded resource is only as much in the record as its parents are. */
export function withoutOrphans(
  resources: readonly RecordedResource[],
  objects: readonly RecordedObject[],
): RecordedResource[] {
  const parentsOf = parentsAmong(objects);
  return resources.filter((resource) => resource.verdict !== 'folded' || parentsOf(resource).length > 0);
}
