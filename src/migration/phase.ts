import type { Plan } from '../plan/plan.js';
import { CHANGE_KINDS, type Changes } from '../record/changes.js';
import { type AdoptionRecord, isObject, ownFileOf, type RecordedResource } from '../record/record.js';
import type { History } from './history.js';

/** A run's record and changes if only its plain manifests, or only its graphs and instances, are written. */
export interface Half {
  readonly record: AdoptionRecord;
  readonly changes: Changes;
  /** The files of the other half, before and after the run. */
  readonly untouched: ReadonlySet<string>;
  /** The audit wants a report for each folder that lists what needs discovery, and format 1 did not seal its own. */
  readonly needsReport: boolean;
}

interface Run {
  readonly history: History;
  readonly plan: Plan;
  readonly record: AdoptionRecord;
  readonly changes: Changes;
}

/** Undefined if the layout changes, or an object passes between the halves: it would be in the folder twice or not at all. */
export function halfOf({ history, plan, record, changes }: Run, half: 'manifests' | 'graphs'): Half | undefined {
  const before = history.record?.resources ?? [];
  const all = [...before, ...record.resources];
  const isTheirs = ({ file, instance }: RecordedResource): boolean =>
    file !== undefined && (instance === undefined) === (half === 'graphs');
  const theirs = new Set(all.filter(isTheirs).map(keyOf));

  const ids = new Map(plan.estate.resources.map(({ id, deployment, address }) => [id, { deployment, address }]));
  const now = new Map(record.resources.filter(isObject).map((object) => [keyOf(object), object]));
  const hasMovedAcross = [...plan.earlier].some(([id, earlier]) => {
    const [was, place] = [history.entryOf(earlier), ids.get(id)];
    const is = place && now.get(keyOf({ ...place, scanned: record.scanned }));
    return was && is && isTheirs(was) !== isTheirs(is);
  });
  const isShared = all.some((one) => one.file !== undefined && !isTheirs(one) && theirs.has(keyOf(one)));
  if (hasMovedAcross || isShared || history.record?.layout !== record.layout) return undefined;

  const objects = all.filter(isObject).filter(isTheirs);
  const untouched = new Set(objects.flatMap((object) => [object.file, ownFileOf(object)]));
  const resources = [
    ...record.resources.filter((resource) => !theirs.has(keyOf(resource))),
    ...before.filter((resource) => theirs.has(keyOf(resource))),
  ];
  const lists = CHANGE_KINDS.map((kind) => [kind, changes[kind].filter(({ file }) => !untouched.has(file))]);
  const listed = new Set(before.filter(needsDiscovery).map(({ file }) => file));
  const needsReport =
    (record.folders?.length ?? 0) > (history.record?.folders?.length ?? 0) ||
    Object.keys(history.record?.unsealed ?? {}).length > 0 ||
    resources.some((one) => needsDiscovery(one) && !listed.has(one.file));
  return { record: { ...record, resources }, changes: Object.fromEntries(lists), untouched, needsReport };
}

function needsDiscovery({ verdict }: RecordedResource): boolean {
  return verdict === 'needs-discovery';
}

function keyOf({ scanned, deployment, address }: Pick<RecordedResource, 'scanned' | 'deployment' | 'address'>): string {
  return `${scanned}\n${deployment}\n${address}`;
}
