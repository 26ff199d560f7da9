import { groupBy } from '../model/collections.js';
import { type AdoptionRecord, formerGraphs, objectsOf, releasedFiles } from '../record/record.js';
import { firstOf } from '../text/first-of.js';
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

const OUR_FIELDS = ['context', 'create', 'adopt'];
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
  const graphs = objects.filter(isGraph);
  for (const graph of graphs) {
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
      ...checked.ownFaults,
    ];
    problems.push(faults.map((fault) => problemIn(graph, fault)));
    for (const instance of instances) {
      problems.push((checked.misfits.get(instance.json) ?? []).map((clause) => problemIn(instance, `${clause}.`)));
      const isNew = creates(graph.json, instance.json);
      if (isNew && adopting.has(instance.file)) problems.push([problemIn(instance, MUST_NOT_CREATE)]);
      // What AWS is yet to identify claims no resource.
      const made = checked.members.get(instance.json)?.filter(({ lacksIdentifier }) => !(isNew && lacksIdentifier));
      members.push((made ?? []).map(({ object }) => ({ ...instance, json: object })));
    }
  }
  return {
    problems: [...problems.flat(), ...instancesWithoutGraph(objects, graphs)],
    members: ackObjectsIn(members.flat()),
  };
}

/** Instances in our shape that nothing above has checked. Those of other people's graphs are not judged. */
function instancesWithoutGraph(objects: readonly ObjectOnDisk[], graphs: readonly ObjectOnDisk[]): Problem[] {
  const known = graphs
    .map(({ json }) => objectAt(json, 'spec', 'schema'))
    .map(({ kind, apiVersion }) => `${kind} (${apiVersion})`);
  const hint =
    known.length > 0
      ? `There are: ${firstOf(known, ', ')}.`
      : 'Audit the output folder, with this file as --instances.';
  const hasOurShape = ({ json }: ObjectOnDisk): boolean =>
    String(json.apiVersion).startsWith('kro.run/') &&
    OUR_FIELDS.some((name) => Object.hasOwn(objectAt(json, 'spec'), name));
  return objects
    .filter((object) => hasOurShape(object) && !graphs.some((graph) => isInstanceOf(graph, object)))
    .map((object) => problemIn(object, `no graph has its Kind and version. ${hint}`));
}
