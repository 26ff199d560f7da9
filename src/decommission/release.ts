import { kebabCase } from 'change-case';
import type { Flavour, Resource, Root } from '../model/estate.js';
import type { Span } from '../model/span.js';
import { referencesIn } from '../plan/order.js';
import type { AckObject, Entry, Plan } from '../plan/plan.js';

/** `.txt`, so that no scanner, Terraform or kustomize reads them by accident. */
const SUFFIXES: Readonly<Record<Flavour, string>> = {
  terraform: 'tf.txt',
  cloudformation: 'retain.txt',
  pulumi: 'urns.txt',
};
const MOST_NAME_LENGTH = 100;
const MOST_TARGETS = 5;

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** What one root hands over to ACK. */
export interface Release {
  readonly root: Root;
  /** The file that holds its steps, from the output folder. */
  readonly file: string;
  readonly resources: readonly Resource[];
  readonly released: readonly Resource[];
  /** How many of the objects that take them over are still read-only. */
  readonly unready: number;
}

/** Something that stays in the IaC, and the first few released ones that it refers to. */
export interface Referrer {
  readonly address: string;
  readonly at: Span;
  readonly targets: readonly Resource[];
  readonly hasMore: boolean;
}

/** The resources that have an object which can be applied, or that are folded only into such objects. */
export function releasedEntries({ entries, groups }: Plan): Set<Entry> {
  const needsDiscovery = ({ verdict }: AckObject): boolean => verdict === 'needs-discovery';
  const heldBack = new Set(groups.flatMap(({ members }) => (members.some(needsDiscovery) ? members : [])));
  const isApplicable = (object: AckObject): boolean => !needsDiscovery(object) && !heldBack.has(object);
  return new Set(entries.filter((entry) => entry.verdict !== 'skipped' && holdersOf(entry).every(isApplicable)));
}

export function releasesOf(plan: Plan): Release[] {
  const released = releasedEntries(plan);
  // A resource that is written inside another has no address of its own, and goes with its host.
  const addressable = new Set(plan.estate.resources);
  const byRoot = new Map<string, Entry[]>(plan.estate.roots.map(({ id }) => [id, []]));
  for (const entry of plan.entries) {
    if (addressable.has(entry.resource)) byRoot.get(entry.resource.root)?.push(entry);
  }

  const files = new Set<string>();
  return plan.estate.roots.flatMap((root) => {
    const entries = byRoot.get(root.id) ?? [];
    const own = entries.filter((entry) => released.has(entry));
    if (own.length === 0) return [];
    return {
      root,
      file: claimFile(root, files),
      resources: entries.map(({ resource }) => resource),
      released: own.map(({ resource }) => resource),
      unready: new Set(own.flatMap(holdersOf).filter(({ verdict }) => verdict !== 'ready')).size,
    };
  });
}

export function referrersOf({ estate }: Plan, releases: readonly Release[]): Referrer[] {
  const released = new Map(releases.flatMap((release) => release.released).map((one) => [one.id, one]));
  const firstReleased = (ids: Iterable<string>): Resource[] =>
    [...ids].flatMap((id) => released.get(id) ?? []).slice(0, MOST_TARGETS + 1);
  // The instances of a block share one `dependsOn`, which may be as long as the estate.
  const awaited = new Map<readonly string[], Resource[]>();

  const staying = estate.resources.filter(({ id, type }) => !released.has(id) && type !== NESTED_STACK);
  const resources = staying.flatMap((resource) => {
    const { attributes, dependsOn } = resource;
    const explicit = awaited.get(dependsOn) ?? firstReleased(dependsOn);
    awaited.set(dependsOn, explicit);
    const targets = [...new Set([...firstReleased(referencesIn(attributes ? [attributes] : [])), ...explicit])];
    return referrer(resource, targets);
  });

  const parents = new Map(estate.units.map(({ id, parent }) => [id, parent]));
  // A set visits what is added to it meanwhile, so this climbs to the top.
  const stayingUnits = new Set(staying.map(({ unit }) => unit));
  for (const unit of stayingUnits) stayingUnits.add(parents.get(unit ?? ''));
  const mentions = estate.roots
    .flatMap((root) => root.mentions ?? [])
    .filter(({ unit }) => unit === undefined || stayingUnits.has(unit));
  return [...resources, ...mentions.flatMap((mention) => referrer(mention, firstReleased(mention.resources)))];
}

function referrer({ address, at }: Pick<Referrer, 'address' | 'at'>, targets: readonly Resource[]): Referrer[] {
  if (targets.length === 0) return [];
  return [{ address, at, targets: targets.slice(0, MOST_TARGETS), hasMore: targets.length > MOST_TARGETS }];
}

function holdersOf({ object, parents }: Entry): readonly AckObject[] {
  return object ? [object] : parents;
}

function claimFile({ id, flavour }: Root, taken: Set<string>): string {
  const name = kebabCase(id.replace(/\.(ya?ml|json|template)$/, '')).slice(-MOST_NAME_LENGTH) || 'root';
  let file = `decommission/${name}.${SUFFIXES[flavour]}`;
  for (let copy = 2; taken.has(file); copy += 1) file = `decommission/${name}-${copy}.${SUFFIXES[flavour]}`;
  taken.add(file);
  return file;
}
