import { GRAPH_KINDS, GRAPH_NAMES } from '../graphs/graph.js';
import { KINDS_BY_ID } from '../kinds/index.js';
import { groupBy } from '../model/collections.js';
import { INSTANCE_NAMES, identityOf, instanceIdentity } from '../plan/earlier.js';
import { isPermanent, ownFileOf, type RecordedObject, type RetiredName } from '../record/record.js';
import { type NameInUse, retire } from '../record/retired.js';
import { nameInPath } from '../workspace/output-paths.js';

/** A cluster that does not prune keeps what leaves the folder, so a name that was live stays with what it stood for. */
export function retiredAfter(
  earlier: readonly RetiredName[],
  before: readonly RecordedObject[],
  after: readonly RecordedObject[],
): RetiredName[] {
  const live = before.filter(isPermanent);
  if (live.length === 0) return [...earlier];
  const liveFiles = new Set(live.map(ownFileOf));
  return retire(earlier, namesOf(before.filter((object) => liveFiles.has(ownFileOf(object)))), namesOf(after));
}

function namesOf(objects: readonly RecordedObject[]): NameInUse[] {
  return [...groupBy(objects, ownFileOf).values()].flatMap((members) => {
    const own = members.map(nameOf);
    const [{ file, instance, graph }] = members as [RecordedObject];
    if (!instance || !graph) return own;
    const holder = graph.module ?? file;
    return [
      ...own,
      { space: INSTANCE_NAMES, name: nameInPath(instance), holder: instanceIdentity(own.map((one) => one.holder)) },
      { space: GRAPH_NAMES, name: nameInPath(file), holder },
      { space: GRAPH_KINDS, name: graph.kind, holder },
    ];
  });
}

function nameOf({ service, kind, name, identifiers = {} }: RecordedObject): NameInUse {
  const space = `${service}/${kind}`;
  const declaration = KINDS_BY_ID.get(space);
  return {
    space,
    name,
    holder: (declaration && identityOf(declaration, new Map(Object.entries(identifiers)))) ?? space,
  };
}
