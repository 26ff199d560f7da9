import { kebabCase } from 'change-case';
import { groupBy } from '../model/collections.js';
import type { EvaluatedDeployment, Flavour, Resource } from '../model/estate.js';
import type { AckObject, Entry, Plan } from '../plan/plan.js';

/** `.txt`, so that no scanner, Terraform or kustomize reads them by accident. */
const SUFFIXES: Readonly<Record<Flavour, string>> = {
  terraform: 'tf.txt',
  cloudformation: 'retain.txt',
  pulumi: 'urns.txt',
};
const LONGEST_NAME = 100;

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** What one root hands over to ACK. */
export interface Release {
  readonly root: EvaluatedDeployment;
  /** The file that holds its steps, from the output folder. */
  readonly file: string;
  readonly resources: readonly Resource[];
  readonly released: readonly Resource[];
  /** How many of the objects that take them over are still read-only. */
  readonly unready: number;
}

/** The resources that have an object which can be applied, or that are folded only into such objects. */
export function releasedEntries({ entries }: Plan): Set<Entry> {
  const isApplicable = ({ isHeldBack }: AckObject): boolean => !isHeldBack;
  return new Set(entries.filter((entry) => entry.verdict !== 'skipped' && holdersOf(entry).every(isApplicable)));
}

export function releasesOf(plan: Plan): Release[] {
  const released = releasedEntries(plan);
  // A resource that is written inside another has no address of its own, and goes with its host.
  const addressable = new Set(plan.estate.resources);
  const addressed = plan.entries.filter(({ resource }) => addressable.has(resource));
  const byRoot = groupBy(addressed, ({ resource }) => resource.deployment);

  const files = new Set<string>();
  return plan.estate.deployments.flatMap((root) => {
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

function holdersOf({ object, parents }: Entry): readonly AckObject[] {
  return object ? [object] : parents;
}

function claimFile({ id, flavour }: EvaluatedDeployment, taken: Set<string>): string {
  const name = kebabCase(id.replace(/\.(ya?ml|json|template)$/, '')).slice(-LONGEST_NAME) || 'root';
  let file = `decommission/${name}.${SUFFIXES[flavour]}`;
  for (let copy = 2; taken.has(file); copy += 1) file = `decommission/${name}-${copy}.${SUFFIXES[flavour]}`;
  taken.add(file);
  return file;
}
