import { GRAPH_KINDS, GRAPH_NAMES } from '../graphs/graph.js';
import { KINDS } from '../kinds/index.js';
import { identityOf } from '../plan/earlier.js';
import { isPermanent, type RecordedObject, type RetiredName } from '../record/record.js';
import { type NameInUse, retire } from '../record/retired.js';
import { nameInPath } from '../workspace/output-paths.js';

const KINDS_BY_ID = new Map(KINDS.map((kind) => [kind.id, kind]));

/** A cluster that does not prune keeps what leaves the folder, so a name that was live stays with what it stood for. */
export function retiredAfter(
  earlier: readonly RetiredName[],
  before: readonly RecordedObject[],
  after: readonly RecordedObject[],
): RetiredName[] {
  const live = before.filter(isPermanent);
  return retire(earlier, live.flatMap(namesOf), live.length === 0 ? [] : after.flatMap(namesOf));
}

function namesOf({ service, kind, name, identifiers = {}, file, graph }: RecordedObject): NameInUse[] {
  const space = `${service}/${kind}`;
  const declaration = KINDS_BY_ID.get(space);
  const identity = declaration && identityOf(declaration, new Map(Object.entries(identifiers)));
  const own = { space, name, holder: identity ?? space };
  if (!graph) return [own];
  const holder = graph.module ?? file;
  return [
    own,
    { space: GRAPH_NAMES, name: nameInPath(file), holder },
    { space: GRAPH_KINDS, name: graph.kind, holder },
  ];
}
