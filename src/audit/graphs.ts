import { groupBy } from '../model/collections.js';
import { type AdoptionRecord, formerGraphs, objectsOf, releasedFiles } from '../record/record.js';
import {
  type AckOnDisk,
  ackObjectsIn,
  creates,
  isGraph,
  isInstanceOf,
  type ObjectOnDisk,
  objectAt,
  type Problem,
  problemIn,
} from './documents.js';
import { checkGraph } from './kro/index.js';

interface AuditedGraphs {
  readonly problems: readonly Problem[];
  /** The objects that kro will make of the instances that may be applied, each placed at its instance. */
  readonly members: readonly AckOnDisk[];
}

const MUST_NOT_CREATE =
  'adopts resources that exist. Remove its `create`, with which a lost identifier would make a duplicate.';

export async function auditGraphs(
  objects: readonly ObjectOnDisk[],
  record: AdoptionRecord | undefined,
): Promise<AuditedGraphs> {
  const unitFiles = new Set(record?.resources.filter(({ slot }) => slot !== undefined).map(({ file }) => file));
  const former = new Set(formerGraphs(record ? objectsOf(record) : []).map(({ file }) => file));
  const released = record ? releasedFiles(record) : new Set();
  const adopting = new Set(record?.resources.map(({ instance }) => instance).filter((file) => !released.has(file)));
  const byKind = groupBy(objects, ({ json }) => json.kind);
  const problems: Problem[][] = [];
  const members: ObjectOnDisk[][] = [];
  for (const graph of objects.filter(isGraph)) {
    const ofItsKind = byKind.get(objectAt(graph.json, 'spec', 'schema').kind) ?? [];
    const instances = ofItsKind.filter((object) => isInstanceOf(graph, object));
    const jsonOf = (isHeldBack: boolean): ObjectOnDisk['json'][] =>
      instances.filter((instance) => instance.isHeldBack === isHeldBack).map(({ json }) => json);
    const checked = await checkGraph(graph.json, jsonOf(false), jsonOf(true));
    const faults = [
      ...(instances.length === 0 && !former.has(graph.file) ? ['has no instance.'] : []),
      ...(record && !unitFiles.has(graph.file) && !former.has(graph.file)
        ? ['stands for no module, nested stack or component.']
        : []),
      ...checked.faults,
    ];
    problems.push(faults.map((fault) => problemIn(graph, fault)));
    for (const instance of instances) {
      const isNew = creates(graph.json, instance.json);
      if (isNew && adopting.has(instance.file)) problems.push([problemIn(instance, MUST_NOT_CREATE)]);
      // What AWS is yet to identify claims no resource.
      const made = checked.members.get(instance.json)?.filter(({ lacksIdentifier }) => !(isNew && lacksIdentifier));
      members.push((made ?? []).map(({ object }) => ({ ...instance, json: object })));
    }
  }
  return { problems: problems.flat(), members: ackObjectsIn(members.flat()) };
}
