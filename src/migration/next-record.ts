import type { Stay } from '../graphs/graph.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { idOf } from '../model/estate.js';
import type { Plan } from '../plan/plan.js';
import { type BindingChoices, bindingsAfter } from '../record/bindings.js';
import { type Changes, changeOf, noChanges, noteStage } from '../record/changes.js';
import type { Layout } from '../record/layout.js';
import { earlierOptionsAfter } from '../record/options.js';
import { type AdoptionRecord, isObject, type RecordedObject, type RecordedResource } from '../record/record.js';
import { withoutSourcesOf } from '../record/sources.js';
import type { FileToWrite } from '../workspace/output-changes.js';
import type { Carried } from './carry-over.js';
import { entriesWithoutObjects } from './children.js';
import type { History } from './history.js';
import { foldersAfter } from './layout.js';
import { warningsOfMoving, warningsOfStays, withGraphEntries, withoutEndedMove } from './moves.js';
import { retiredAfter } from './names-in-use.js';
import { type Switch, switchedFiles, withDigests } from './switches.js';
import { withTwins } from './twins.js';
import {
  releasedReadOnly,
  warningsOfLeft,
  warningsOfMove,
  warningsOfNewOwner,
  warningsOfOptions,
  warningsOfStillDeclared,
  warningsOfUnapplied,
} from './warnings.js';

interface Fresh {
  readonly plan: Plan;
  readonly stays: readonly Stay[];
  /** An entry for each resource of this run, as if there had been no other. */
  readonly resources: readonly RecordedResource[];
  readonly options: AdoptionRecord['options'];
  readonly choices: BindingChoices;
  readonly layout: Layout;
  readonly gitops: AdoptionRecord['gitops'];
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
    const before = history.entryOf(fresh.plan.earlier.get(idOf(object.deployment, object.address)));
    if (!before) {
      changes.added.push(changeOf(object));
      return object;
    }
    if (accountedFor.has(before)) return [];
    accountedFor.add(before);
    if (hasChanged(before, object)) changes.changed.push(changeOf(object));
    noteStage(changes, before, object, object.reasons[0]);
    if (!object.graph?.leaves) moves.push(...warningsOfMove(before, object));
    moves.push(...warningsOfNewOwner(before, object, history));
    return { ...object, wasWritable: object.wasWritable ?? before.wasWritable };
  });
  changes.removed.push(...history.recorded.filter((one) => !accountedFor.has(one)).map((one) => changeOf(one)));

  const switches: Switch[] = [];
  for (const { before, after, reason, warning } of carried) {
    if (reason) changes.kept.push(changeOf(after, reason));
    if (warning) diagnostics.push({ severity: 'warning', ...warning });
    noteStage(changes, before, after, reason);
    moves.push(...warningsOfNewOwner(before, after, history));
    if (before.stage === 'observing' && after.stage === 'released') moves.push(releasedReadOnly(after));
    if (before.stage !== after.stage && after.stage !== 'released') {
      switches.push([{ ...before, verdict: after.verdict }, after.stage === 'promoted']);
    }
  }
  diagnostics.push(...warningsOfLeft(carried, history), ...warningsOfStillDeclared(carried, history));
  moves.push(...warningsOfOptions(history, fresh.options, changes), ...warningsOfUnapplied(carried, history));
  const switched = await switchedFiles(run.folder, switches);
  const kept = carried.map(({ after }) => withoutEndedMove(history, after));
  const objects = withGraphEntries(history.recorded, written, withDigests(kept, switched));
  diagnostics.push(...warningsOfStays(fresh.stays, objects), ...warningsOfMoving(objects));

  const otherSources = record?.sources.filter(({ scanned }) => scanned !== run.scanned) ?? [];
  const inUse = new Set(objects.map(({ scanned }) => scanned));
  const released = carried.flatMap(({ fate, after }) => (fate.is === 'released' && fate.fresh ? after : []));
  const sources = Array.from(fresh.sourceDigests, ([file, digest]) => ({ scanned: run.scanned, file, digest }));
  const passedOver = carried.flatMap(({ fate, after }) =>
    fate.is === 'left' && (fate.why === 'out-of-scope' || fate.why === 'other-folder') ? after : [],
  );
  const resources = [...objects, ...entriesWithoutObjects(history, fresh.resources, objects)];
  return {
    record: withTwins(record, {
      gated: run.gated,
      gitops: fresh.gitops,
      layout: fresh.layout.name === 'flat' ? undefined : fresh.layout.name,
      folders: foldersAfter(history, fresh.layout, resources),
      scanned: run.scanned,
      options: fresh.options,
      earlierOptions: record && earlierOptionsAfter(record, passedOver, fresh.options),
      resources,
      sources: [...otherSources.filter(({ scanned }) => inUse.has(scanned)), ...withoutSourcesOf(released, sources)],
      bindings: bindingsAfter(record?.bindings ?? [], fresh.choices, objects),
      retired: retiredAfter(record?.retired ?? [], history.recorded, objects),
      unread: [
        ...(record?.unread.filter(({ scanned }) => scanned !== run.scanned && inUse.has(scanned)) ?? []),
        ...fresh.plan.unread.all.map((part) => ({ scanned: run.scanned, ...part })),
      ],
      unsealed: {},
    }),
    changes,
    switched,
    diagnostics,
    moves,
  };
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
