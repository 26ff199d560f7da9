import { groupBy } from '../model/collections.js';
import { type AdoptionRecord, formerGraphs, objectsOf } from '../record/record.js';
import {
  type AckOnDisk,
  ackObjectsIn,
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

export async function auditGraphs(
  objects: readonly ObjectOnDisk[],
  record: AdoptionRecord | undefined,
): Promise<AuditedGraphs> {
  const unitFiles = new Set(record?.resources.filter(({ slot }) => slot !== undefined).map(({ file }) => file));
  const former = new Set(formerGraphs(record ? objectsOf(record) : []).map(({ file }) => file));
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
      members.push((checked.members.get(instance.json) ?? []).map(({ object }) => ({ ...instance, json: object })));
    }
  }
  return { problems: problems.flat(), members: ackObjectsIn(members.flat()) };
}
