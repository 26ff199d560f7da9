import type { Flavour } from '../model/estate.js';
import type { AdoptionRecord } from '../record/record.js';
import { cloudformation } from './cloudformation/index.js';
import { crossplane } from './crossplane/index.js';
import type { Decommissioner, Handover, Source } from './handover.js';
import { pulumi } from './pulumi/index.js';
import { type Release, releasesOf } from './release.js';
import { terraform } from './terraform/index.js';
import { withoutCode } from './without-code.js';

export const DECOMMISSIONERS: ReadonlyMap<Flavour, Decommissioner> = new Map([
  ['terraform', terraform],
  ['cloudformation', cloudformation],
  ['pulumi', pulumi],
  ['crossplane', crossplane],
  ['live', withoutCode],
]);

/** With no source to change, the steps of its own tool do not apply. */
export function flavourOfSteps({ flavour, isCodeless }: Release['root']): Flavour {
  return isCodeless ? 'live' : flavour;
}

/** One for each deployment that has something to release. `record` has this run in it. */
export async function handoversOf(source: Source, record: AdoptionRecord): Promise<Handover[]> {
  const releases = releasesOf(source.plan, record).map((one) => ({
    ...one,
    root: { ...one.root, flavour: flavourOfSteps(one.root) },
  }));
  const handovers: Handover[] = [];
  for (const [flavour, decommissioner] of DECOMMISSIONERS) {
    const own = releases.filter(({ root }) => root.flavour === flavour);
    if (own.length > 0) handovers.push(...(await decommissioner.handOver(own, source)));
  }
  return handovers;
}
