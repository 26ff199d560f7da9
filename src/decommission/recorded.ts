import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/diagnostic.js';
import type { RecordedResource } from '../record/record.js';

const MOST_NAMED = 20;

export interface CheckFinding {
  readonly code: string;
  readonly address?: string;
  readonly message: string;
}

/** What a check says of the files that were saved before a release. */
export interface ReleaseCheck {
  readonly passed: boolean;
  /** The deployment that the files were held against. */
  readonly root: string;
  readonly problems: readonly CheckFinding[];
  readonly warnings: readonly CheckFinding[];
}

/** The deployment that was asked for, or else the one whose resources fit best. `resources` are of one flavour. */
export function chooseDeployment(
  resources: readonly RecordedResource[],
  fit: (own: readonly RecordedResource[]) => number,
  requested: string | undefined,
): [string, RecordedResource[]] {
  const all = [...groupBy(resources, ({ deployment }) => deployment)].filter(([, own]) =>
    own.some(({ released }) => released),
  );
  const [best, second] = all
    .filter(([id]) => requested === undefined || id === requested)
    .map((deployment) => ({ deployment, fit: fit(deployment[1]) }))
    .sort((a, b) => b.fit - a.fit);
  if (best && best.fit !== second?.fit) return best.deployment;
  const names = all.slice(0, MOST_NAMED).map(([id]) => id);
  throw new UsageError(`Say with --root which deployment the file is of: ${names.join(', ')}.`);
}

/** Each scope that was generated has steps of its own, so a check answers for the waves that start to leave, or else for all. */
export function startedWaves(
  resources: readonly RecordedResource[],
  isLeaving: (resource: RecordedResource) => boolean,
): RecordedResource[] {
  const waves = [...groupBy(resources, ({ only }) => JSON.stringify(only)).values()];
  const started = waves.filter((wave) => wave.some(isLeaving));
  return (started.length > 0 ? started : waves).flat();
}

/** Tells whether a resource's object, or each that it is folded into, is at one of these stages. */
export function stageTest(
  deployment: readonly RecordedResource[],
  ...stages: readonly RecordedResource['stage'][]
): (resource: RecordedResource) => boolean {
  const reached = new Set(deployment.filter(({ stage }) => stages.includes(stage)).map(({ address }) => address));
  return ({ address, verdict, parents = [] }) =>
    verdict === 'folded' ? parents.length > 0 && parents.every((parent) => reached.has(parent)) : reached.has(address);
}
