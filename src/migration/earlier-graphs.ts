import path from 'node:path';
import { objectAt, parseObjects } from '../audit/documents.js';
import type { EarlierGraph, EarlierGraphs, GraphOnDisk } from '../graphs/graph.js';
import { groupBy } from '../model/collections.js';
import { digestOf } from '../model/digest.js';
import type { JsonObject } from '../model/json.js';
import type { AckObject, Group, Plan } from '../plan/plan.js';
import { formerGraphs, isApplicable, ownFileOf, type RecordedObject } from '../record/record.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { nameInPath } from '../workspace/output-paths.js';
import type { History } from './history.js';
import { type Moves, movedFiles } from './moves.js';

/** `staying` are the manifests and instances that are not written anew. */
export function earlierGraphs(history: History, plan: Plan, staying: ReadonlySet<string>, moves: Moves): EarlierGraphs {
  const stays = (object: RecordedObject | undefined): boolean => object !== undefined && staying.has(ownFileOf(object));
  const entryOf = ({ resource }: AckObject): RecordedObject | undefined =>
    history.entryOf(plan.earlier.get(resource.id));

  const members = history.recorded.filter(({ graph }) => graph);
  const graphs = new Map<string, EarlierGraph>();
  for (const [file, objects] of groupBy(members, (object) => object.file)) {
    graphs.set(file, earlierGraph(history, file, objects, objects.filter(stays)));
  }
  const former = formerGraphs(history.recorded).filter(({ file }) => !graphs.has(file));
  const onlyNamed = former.map(({ file, kind }) => ({
    ...earlierGraph(history, file, [], []),
    kind,
    isFormer: true,
  }));

  function memberOfSameInstance({ members, name }: Group): RecordedObject | undefined {
    return members.map(entryOf).find((object) => object?.instance && nameInPath(object.instance) === name);
  }
  const [toMove, moved] = [movedFiles(history, moves.move), movedFiles(history, moves.moved)];
  const isAmong = (files: ReadonlySet<string>, group: Group): boolean =>
    files.has(memberOfSameInstance(group)?.instance ?? '');

  return {
    graphs: [...graphs.values(), ...onlyNamed],
    settled: new Set(plan.groups.filter(({ members }) => members.map(entryOf).some(stays)).map(({ unit }) => unit.id)),
    graphOf: (group) => graphs.get(memberOfSameInstance(group)?.file ?? ''),
    mayMove: (group) => isAmong(toMove, group),
    leaves(group, graph) {
      const before = memberOfSameInstance(group);
      if (!before?.graph) return [];
      const {
        file,
        graph: { kind, digest, leaves = [] },
      } = before;
      const left =
        isApplicable(before) && !group.isHeldBack && nameInPath(file) !== graph ? [{ file, kind, digest }] : [];
      return [...(isAmong(moved, group) ? [] : leaves), ...left];
    },
    isRetired: history.isRetired,
    moduleOf: (definition) => path.posix.join(history.run.scanned, definition),
  };
}

function earlierGraph(
  history: History,
  file: string,
  objects: readonly RecordedObject[],
  held: readonly RecordedObject[],
): EarlierGraph {
  const textOf = (one: string): string => textOnDisk(history.run.folder, one) ?? '';
  const documentIn = (one: string): JsonObject => parseObjects(one, textOf(one)).objects[0]?.json ?? {};
  const filesOf = (some: readonly RecordedObject[]): string[] => [...new Set(some.filter(isApplicable).map(ownFileOf))];
  let onDisk: GraphOnDisk | undefined;

  const module = objects.find(({ graph }) => graph?.module)?.graph?.module;
  const isAsWritten = objects.some(({ graph }) => graph?.digest === digestOf(textOf(file)));
  const mayBeLive = module === undefined || objects.some((object) => isApplicable(object) || object.graph?.wasListed);
  return {
    name: nameInPath(file),
    kind: objects[0]?.graph?.kind ?? '',
    module,
    isOfFirstRelease: module === undefined,
    mayBeLive,
    hasHeldFiles: held.length > 0,
    hasReleasedInstance: held.some((object) => history.isReleased(object)),
    isEdited: !isAsWritten,
    isReplaceable: held.length === 0 && !mayBeLive,
    isFormer: false,
    onDisk() {
      onDisk ??= {
        spec: objectAt(documentIn(file), 'spec'),
        instances: new Map(filesOf(objects).map((one) => [nameInPath(one), documentIn(one)])),
        held: filesOf(held).map(documentIn),
        waiting: [...new Set(held.filter((one) => !isApplicable(one)).map(ownFileOf))]
          .map(documentIn)
          .filter(({ spec }) => spec !== undefined),
      };
      return onDisk;
    },
  };
}
