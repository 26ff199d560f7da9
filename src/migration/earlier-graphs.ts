import path from 'node:path';
import { objectAt, parseObjects } from '../audit/documents.js';
import type { EarlierGraph, EarlierGraphs } from '../graphs/graph.js';
import { groupBy } from '../model/collections.js';
import type { JsonObject } from '../model/json.js';
import type { AckObject, Group, Plan } from '../plan/plan.js';
import { isPermanent, ownFileOf, type RecordedObject } from '../record/record.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { nameInPath } from '../workspace/output-paths.js';
import { hasSameSpec } from './fates.js';
import type { History } from './history.js';

/** `staying` are the manifests and instances that are not written anew. */
export function earlierGraphs(history: History, plan: Plan, staying: ReadonlySet<string>): EarlierGraphs {
  const stays = (object: RecordedObject | undefined): boolean => object !== undefined && staying.has(ownFileOf(object));
  const entryOf = ({ resource }: AckObject): RecordedObject | undefined =>
    history.entryOf(plan.earlier.get(resource.id));

  const members = history.recorded.filter(({ graph }) => graph);
  const graphs = new Map<string, EarlierGraph>();
  for (const [file, objects] of groupBy(members, (object) => object.file)) {
    const isPinned = objects.some(stays);
    const isClosed = history.isGated && objects.some(({ stage }) => stage === 'promoted');
    const spec = (): JsonObject =>
      objectAt(parseObjects(file, textOnDisk(history.run.folder, file) ?? '').objects[0]?.json, 'spec');
    graphs.set(file, {
      name: nameInPath(file),
      kind: objects[0]?.graph?.kind ?? '',
      module: objects.find(({ graph }) => graph?.module)?.graph?.module,
      pinned: isPinned ? spec() : undefined,
      closed: isClosed && !isPinned ? spec() : undefined,
      isReplaceable: !isPinned && !objects.some(isPermanent),
    });
  }

  function memberOfSameInstance({ members, name }: Group): RecordedObject | undefined {
    return members.map(entryOf).find((object) => object?.instance && nameInPath(object.instance) === name);
  }

  return {
    graphs: [...graphs.values()],
    settled: new Set(plan.groups.filter(({ members }) => members.map(entryOf).some(stays)).map(({ unit }) => unit.id)),
    graphOf: (group) => graphs.get(memberOfSameInstance(group)?.file ?? ''),
    isUnchanged(group) {
      const objects = history.files.get(memberOfSameInstance(group)?.instance ?? '') ?? [];
      return (
        objects.length === group.members.length &&
        group.members.every((fresh) => {
          const object = entryOf(fresh);
          if (!object || !objects.includes(object) || object.stage === undefined || fresh.isHeldBack) return false;
          return hasSameSpec(object, fresh) ?? objects.some(isPermanent);
        })
      );
    },
    isRetired: history.isRetired,
    moduleOf: (definition) => path.posix.join(history.run.scanned, definition),
  };
}
