import { kebabCase } from 'change-case';
import { distinct, groupBy } from '../model/collections.js';
import { type EvaluatedDeployment, idOf, type Resource } from '../model/estate.js';
import type { AckObject, Entry, Plan } from '../plan/plan.js';
import { deploymentPath } from '../record/layout.js';
import { type AdoptionRecord, isObject, type RecordedResource } from '../record/record.js';
import { STEPS_FOLDER } from '../workspace/output-paths.js';

const LONGEST_NAME = 100;

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** What one root hands over to ACK. */
export interface Release {
  readonly root: EvaluatedDeployment;
  /** The path of its files from the output folder, without a suffix. None may end as IaC or a manifest does. */
  readonly stem: string;
  readonly resources: readonly Resource[];
  /** Those that have an object which can be applied, or are folded only into such objects. */
  readonly released: readonly Resource[];
  /** Those of them that ACK manages already. A patch lets go of no others. */
  readonly promoted: readonly Resource[];
  /** The deployments whose objects take those over. A child may be folded into another deployment's. */
  readonly holders: readonly string[];
  /** How many of the objects that take them over are still read-only. */
  readonly unready: number;
}

/** The resources that have an object which can be applied, or that are folded only into such objects. */
export function releasedEntries({ entries }: Plan): Set<Entry> {
  const isApplicable = ({ isHeldBack }: AckObject): boolean => !isHeldBack;
  return new Set(entries.filter((entry) => entry.verdict !== 'skipped' && holdersOf(entry).every(isApplicable)));
}

export function releasesOf(plan: Plan, record: AdoptionRecord): Release[] {
  const isPromoted = promotedIn(record);
  const released = releasedEntries(plan);
  // A resource that is written inside another has no address of its own, and goes with its host.
  const addressable = new Set(plan.estate.resources);
  const addressed = plan.entries.filter(({ resource }) => addressable.has(resource));
  const byRoot = groupBy(addressed, ({ resource }) => resource.deployment);

  const stems = new Set<string>();
  return plan.estate.deployments.flatMap((root) => {
    const entries = byRoot.get(root.id) ?? [];
    const own = entries.filter((entry) => released.has(entry));
    if (own.length === 0) return [];
    const promoted = own.filter(isPromoted);
    return {
      root,
      stem: claimStem(root, deploymentPath(record, root.id, STEPS_FOLDER), stems),
      resources: entries.map(({ resource }) => resource),
      released: own.map(({ resource }) => resource),
      promoted: promoted.map(({ resource }) => resource),
      holders: distinct(promoted.flatMap(holdersOf).map(({ resource }) => resource.deployment)),
      unready: new Set(own.flatMap(holdersOf).filter(({ verdict }) => verdict !== 'ready')).size,
    };
  });
}

function holdersOf({ object, parents }: Entry): readonly AckObject[] {
  return object ? [object] : parents;
}

/** The record decides, since a manifest that a run leaves alone may differ from the one that it would write. */
function promotedIn({ resources, scanned }: AdoptionRecord): (entry: Entry) => boolean {
  const recorded = new Map<string, RecordedResource>();
  for (const one of resources) if (one.scanned === scanned) recorded.set(idOf(one.deployment, one.address), one);
  const isWritable = ({ resource }: AckObject): boolean => {
    const object = recorded.get(resource.id);
    if (!object || !isObject(object)) return false;
    return object.stage === 'promoted' || (object.stage === 'released' && object.wasWritable === true);
  };
  return (entry) => recorded.get(entry.resource.id)?.released === true && holdersOf(entry).every(isWritable);
}

function claimStem({ id }: EvaluatedDeployment, folder: string, taken: Set<string>): string {
  const name = kebabCase(id.replace(/\.(ya?ml|json|template)$/, '')).slice(-LONGEST_NAME) || 'root';
  let stem = `${folder}/${name}`;
  for (let copy = 2; taken.has(stem); copy += 1) stem = `${folder}/${name}-${copy}`;
  taken.add(stem);
  return stem;
}
