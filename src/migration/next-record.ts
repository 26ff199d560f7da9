import type { Diagnostic } from '../model/diagnostic.js';
import { idOf } from '../model/estate.js';
import type { Plan } from '../plan/plan.js';
import { OUT_OF_SCOPE } from '../plan/verdict/skips.js';
import { type Changes, changeOf, noChanges, noteStage } from '../record/changes.js';
import {
  type AdoptionRecord,
  isObject,
  isPermanent,
  ownFileOf,
  type RecordedObject,
  type RecordedResource,
} from '../record/record.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import type { Carried } from './carry-over.js';
import type { History } from './history.js';
import { retiredAfter } from './names-in-use.js';
import { type Switch, switchedFiles, withDigests } from './switches.js';

interface Fresh {
  readonly plan: Plan;
  /** An entry for each resource of this run, as if there had been no other. */
  readonly resources: readonly RecordedResource[];
  readonly options: AdoptionRecord['options'];
  /** By path from the scanned folder. */
  readonly sourceDigests: ReadonlyMap<string, string>;
}

export interface Update {
  readonly record: AdoptionRecord;
  readonly changes: Changes;
  /** The files of earlier runs in which an object is made read-only or writable. */
  readonly switched: readonly FileToWrite[];
  /** About the objects that are kept. They hold until the user acts. */
  readonly diagnostics: readonly Diagnostic[];
  /** Only this run can give these, so a report that had them would be stale at once. */
  readonly moves: readonly Diagnostic[];
}

/** The record with this run added to it. */
export async function nextRecord(history: History, carried: readonly Carried[], fresh: Fresh): Promise<Update> {
  const { record, run } = history;
  const changes = noChanges();
  const diagnostics: Diagnostic[] = [];
  const moves: Diagnostic[] = [];

  const accountedFor = new Set(carried.map(({ before }) => before));
  const written = fresh.resources.filter(isObject).flatMap((object) => {
    const before = history.entryOf(fresh.plan.earlier.get(idOf(object.root, object.address)));
    if (!before) {
      changes.added.push(changeOf(object));
      return object;
    }
    if (accountedFor.has(before)) return [];
    accountedFor.add(before);
    if (hasChanged(before, object)) changes.changed.push(changeOf(object));
    noteStage(changes, before, object, object.reasons[0]);
    moves.push(...warningsOfMove(before, object));
    return { ...object, wasWritable: object.wasWritable ?? before.wasWritable };
  });
  changes.removed.push(...history.recorded.filter((one) => !accountedFor.has(one)).map((one) => changeOf(one)));

  const switches: Switch[] = [];
  for (const { before, after, reason, warning } of carried) {
    if (reason) changes.kept.push(changeOf(after, reason));
    if (warning) diagnostics.push({ severity: 'warning', ...warning });
    noteStage(changes, before, after, reason);
    if (before.stage !== after.stage && after.stage !== 'released') switches.push([before, after.stage === 'promoted']);
  }
  const switched = await switchedFiles(run.folder, switches);
  const kept = carried.map(({ after }) => after);
  const objects = [...written, ...withDigests(kept, switched)];

  const otherSources = record?.sources.filter(({ scanned }) => scanned !== run.scanned) ?? [];
  const inUse = new Set(objects.map(({ scanned }) => scanned));
  const released = sourceFilesOf(
    carried.flatMap(({ fate, after }) => (fate.is === 'released' && fate.fresh ? after : [])),
  );
  const sources = Array.from(fresh.sourceDigests, ([file, digest]) => ({ scanned: run.scanned, file, digest }));
  return {
    record: {
      gated: run.gated,
      scanned: run.scanned,
      options: fresh.options,
      resources: [...objects, ...entriesWithoutObjects(history, fresh.resources, objects)],
      sources: [
        ...otherSources.filter(({ scanned }) => inUse.has(scanned)),
        ...sources.filter((source) => !released.has(sourceKey(source))),
      ],
      retired: retiredAfter(record?.retired ?? [], history.recorded, objects),
      unsealed: {},
    },
    changes,
    switched,
    diagnostics,
    moves,
  };
}

export function sourceKey({ scanned, file }: { readonly scanned: string; readonly file: string }): string {
  return `${scanned}\n${file}`;
}

/** The files that declare or call these objects, which are expected to change when the IaC lets go of them. */
export function sourceFilesOf(objects: readonly RecordedObject[]): Set<string> {
  return new Set(
    objects.flatMap(({ scanned, source, units = [] }) =>
      [source, ...units].map(({ file }) => sourceKey({ scanned, file })),
    ),
  );
}

/** A folded resource is only as much in the record as its parents are. */
export function withoutOrphans(
  resources: readonly RecordedResource[],
  objects: readonly RecordedObject[],
): RecordedResource[] {
  const holders = new Set(objects.map(({ scanned, address }) => `${scanned}\n${address}`));
  return resources.filter(
    ({ verdict, scanned, parents = [] }) =>
      verdict !== 'folded' || parents.some((parent) => holders.has(`${scanned}\n${parent}`)),
  );
}

/** A resource that is out of scope has an entry too, so that two branches never add lines at the same place. */
function entriesWithoutObjects(
  history: History,
  fresh: readonly RecordedResource[],
  objects: readonly RecordedObject[],
): RecordedResource[] {
  const others = fresh.filter((resource) => !isObject(resource));
  if (!history.record) return others;

  const keyOf = (resource: RecordedResource): string =>
    idOf(history.rootOf(resource) ?? `${resource.scanned}\n${resource.root}`, resource.address);
  const earlier = history.record.resources.filter((one) => !isObject(one) && history.unseen(one) !== undefined);
  const entries = new Map(withoutOrphans(earlier, objects).map((resource) => [keyOf(resource), resource]));
  for (const resource of others) {
    const isPlaceholder = resource.reasons[0] === OUT_OF_SCOPE.reason;
    if (!isPlaceholder || !entries.has(keyOf(resource))) entries.set(keyOf(resource), resource);
  }
  for (const object of objects) entries.delete(keyOf(object));
  return withoutOrphans([...entries.values()], objects);
}

function hasChanged(before: RecordedObject, after: RecordedObject): boolean {
  const facets = (object: RecordedObject): string =>
    JSON.stringify([
      object.name,
      object.namespace,
      object.region,
      object.adoptionFields,
      object.ignoredDrift,
      object.file,
      object.instance,
    ]);
  if (facets(before) !== facets(after)) return true;
  if (before.specDigest !== undefined) return before.specDigest !== after.specDigest;
  return before.digest !== after.digest || before.graph?.digest !== after.graph?.digest;
}

/** Without pruning, the cluster would have both, and they would compete. */
function warningsOfMove(before: RecordedObject, after: RecordedObject): Diagnostic[] {
  const owner = ({ graph, instance, kind, name, namespace }: RecordedObject): string =>
    `${graph ? `the ${graph.kind} of ${instance}` : `the ${kind} ${name}`}${namespace ? ` in ${namespace}` : ''}`;
  if (!isPermanent(before) || owner(before) === owner(after)) return [];
  return [
    {
      severity: 'warning',
      code: 'object-moved',
      message: `${after.address} was applied as ${owner(before)}, and is now ${owner(after)}.`,
      remedy: `If the former is in a cluster, delete it before you apply ${ownFileOf(after)}. Its AWS resources are retained.`,
    },
  ];
}
