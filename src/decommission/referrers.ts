import { remembered } from '../model/collections.js';
import type { Estate, Resource } from '../model/estate.js';
import { referencesIn } from '../model/references.js';
import type { Span } from '../model/span.js';
import type { Plan } from '../plan/plan.js';
import { neighbourhoodOf } from './neighbourhood.js';
import { NESTED_STACK, type Release } from './release.js';

const MOST_TARGETS = 5;

/** Something that stays in the IaC, and the first few released ones that it refers to. */
export interface Referrer {
  readonly address: string;
  readonly at: Span;
  readonly targets: readonly Resource[];
  readonly hasMore: boolean;
}

const parentsIn = remembered(({ units }: Estate) => new Map(units.map(({ id, parent }) => [id, parent])));

export function referrersOf({ estate }: Plan, releases: readonly Release[]): Referrer[] {
  const released = new Map(releases.flatMap((release) => release.released).map((one) => [one.id, one]));
  const firstReleased = (ids: Iterable<string>): Resource[] =>
    [...ids].flatMap((id) => released.get(id) ?? []).slice(0, MOST_TARGETS + 1);
  // The instances of a block share one `dependsOn`, which may be as long as the estate.
  const awaited = new Map<readonly string[], Resource[]>();

  const [only] = releases;
  const isPart = only && releases.length === 1 && estate.deployments.length > 1;
  const around = isPart ? neighbourhoodOf(estate, only.root.id) : estate;
  const staying = around.resources.filter(({ id, type }) => !released.has(id) && type !== NESTED_STACK);
  const resources = staying.flatMap((resource) => {
    const { attributes, dependsOn } = resource;
    const explicit = awaited.get(dependsOn) ?? firstReleased(dependsOn);
    awaited.set(dependsOn, explicit);
    const targets = [...new Set([...firstReleased(referencesIn(attributes ? [attributes] : [])), ...explicit])];
    return referrer(resource, targets);
  });

  const parents = parentsIn(estate);
  // A set visits what is added to it meanwhile, so this climbs to the top.
  const stayingUnits = new Set(staying.map(({ unit }) => unit));
  for (const unit of stayingUnits) stayingUnits.add(parents.get(unit ?? ''));
  const mentions = around.deployments
    .flatMap((deployment) => deployment.mentions ?? [])
    .filter(({ unit }) => unit === undefined || stayingUnits.has(unit));
  return [...resources, ...mentions.flatMap((mention) => referrer(mention, firstReleased(mention.resources)))];
}

function referrer({ address, at }: Pick<Referrer, 'address' | 'at'>, targets: readonly Resource[]): Referrer[] {
  if (targets.length === 0) return [];
  return [{ address, at, targets: targets.slice(0, MOST_TARGETS), hasMore: targets.length > MOST_TARGETS }];
}
