import { digestOf } from '../model/digest.js';
import type { RetiredName } from './record.js';

/** A name, with the space in which it is unique, and what it stands for. */
export interface NameInUse {
  readonly space: string;
  readonly name: string;
  readonly holder: string;
}

/** The earlier retirements, and the names that went out of use between `before` and `after`. */
export function retire(
  earlier: readonly RetiredName[],
  before: readonly NameInUse[],
  after: readonly NameInUse[],
): RetiredName[] {
  const inUse = new Set(after.map(({ space, name }) => `${space}/${name}`));
  const dropped = before
    .filter(({ space, name }) => !inUse.has(`${space}/${name}`))
    .map(({ space, name, holder }) => ({ name: digestOf(`${space}/${name}`), holder: digestOf(holder) }));
  return [...new Map([...earlier, ...dropped].map((entry) => [entry.name, entry])).values()];
}

export function retiredLookUp(
  retired: readonly RetiredName[],
): (space: string, name: string, holder: () => string | undefined) => boolean {
  const holders = new Map(retired.map(({ name, holder }) => [name, holder]));
  return (space, name, holder) => {
    const earlier = holders.size === 0 ? undefined : holders.get(digestOf(`${space}/${name}`));
    return earlier !== undefined && earlier !== digestOf(holder() ?? '');
  };
}
