import { objectAt, parseObjects } from '../audit/documents.js';
import type { Graph, GraphInstance, Stay } from '../graphs/graph.js';
import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { isApplicable, ownFileOf, type RecordedObject } from '../record/record.js';
import { objectsInScope } from '../record/scopes.js';
import { textOnDisk } from '../workspace/output-changes.js';
import { nameInPath } from '../workspace/output-paths.js';
import type { History } from './history.js';

/** The scopes of `--move` and `--moved`. */
export interface Moves {
  readonly move: readonly string[];
  readonly moved: readonly string[];
}

const NO_RECORD = { resources: [] };
const SUSPENSION = 'kro.run/reconcile';

/** An instance moves as a whole, whichever of its members a scope names. */
export function movedFiles({ record }: History, scopes: readonly string[]): Set<string> {
  return new Set(scopes.length === 0 ? [] : objectsInScope(record ?? NO_RECORD, scopes).map(ownFileOf));
}

/** Brings what the entries say of their graphs up to date, for the instances that stay under a new version too. */
export function withGraphEntries(
  before: readonly RecordedObject[],
  written: readonly RecordedObject[],
  kept: readonly RecordedObject[],
): RecordedObject[] {
  const after = [...written, ...kept];
  const digests = new Map([...before, ...written].flatMap(({ file, graph }) => (graph ? [[file, graph.digest]] : [])));
  const isListed = (object: RecordedObject): boolean => isApplicable(object) || object.graph?.wasListed === true;
  const wereListed = new Set(before.filter((one) => isListed(one) || !one.graph?.module).map(({ file }) => file));
  const listed = new Set(after.filter(isApplicable).map(({ file }) => file));
  return after.map((object) => {
    const { file, graph } = object;
    if (!graph) return object;
    const leaves = graph.leaves?.map((left) => ({ ...left, digest: digests.get(left.file) ?? left.digest }));
    const wasListed = (wereListed.has(file) && !listed.has(file)) || undefined;
    return { ...object, graph: { ...graph, digest: digests.get(file) ?? graph.digest, leaves, wasListed } };
  });
}

/** No run rewrites a released instance, so its move is over once the user has taken the annotation out. */
export function withoutEndedMove({ run }: History, object: RecordedObject): RecordedObject {
  if (object.stage !== 'released' || !object.graph?.leaves) return object;
  const file = ownFileOf(object);
  const [instance] = parseObjects(file, textOnDisk(run.folder, file) ?? '').objects;
  const isOver = instance && objectAt(instance.json, 'metadata', 'annotations')[SUSPENSION] === undefined;
  return isOver ? { ...object, graph: { ...object.graph, leaves: undefined } } : object;
}

/** The first step of a move, for each graph that could not be updated. */
export function warningsOfStays(stays: readonly Stay[], objects: readonly RecordedObject[]): Diagnostic[] {
  const files = new Map(objects.flatMap(({ instance }) => (instance ? [[nameInPath(instance), instance]] : [])));
  return [...groupBy(stays, ({ graph }) => graph)].map(([graph, alike]) => {
    const flags = alike.map(({ group }) => `--move ${files.get(group.name)}`).join(' ');
    const move = `To move them to a new graph, generate with the same options and \`${flags}\`. That prints the next steps.`;
    return {
      severity: 'warning',
      code: 'graph-outdated',
      message:
        `The graph ${graph} is not updated, because ${alike[0]?.why}. These instances stay on it as they are: ` +
        `${alike.map(({ group }) => group.name).join(', ')}. A member whose spec has changed since is read-only.`,
      remedy: [alike[0]?.wayOn, move].join(' ').trim(),
    };
  });
}

/** The other steps, for each instance that is between two graphs. */
export function warningsOfMoving(objects: readonly RecordedObject[]): Diagnostic[] {
  const moving = groupBy(
    objects.filter(({ graph }) => graph?.leaves),
    ownFileOf,
  );
  return [...moving].flatMap(([file, [{ graph, namespace, stage } = {}]]) => {
    const name = nameInPath(file);
    const kinds = graph?.leaves?.map(({ kind }) => kind) ?? [];
    const old = `${kinds.map((kind) => `${kind.toLowerCase()}.kro.run/${name}`).join(' ')}${namespace ? ` -n ${namespace}` : ''}`;
    const finish =
      stage === 'released'
        ? `Remove the annotation ${SUSPENSION} from ${file}, which is released and so yours to edit. Generate`
        : `Generate with the same options and \`--moved ${file}\``;
    return {
      severity: 'warning',
      code: 'instance-moving',
      message: `${name} is moving from the Kind ${kinds.join(' and ')} to ${graph?.kind}, and is suspended until that is done.`,
      remedy:
        `1. Apply the folder with pruning, or apply it and run \`kubectl delete ${old}\`. kro deletes the old ACK objects, ` +
        `and AWS keeps their resources. 2. Wait until \`kubectl get ${old}\` finds nothing. ` +
        `3. ${finish}, and apply again. ACK adopts the same resources.`,
    };
  });
}

/** A scope of `--move` or `--moved` that did nothing would otherwise pass for done. */
export function warningsOfIdleMoves(history: History, moves: Moves, graphs: readonly Graph[]): Diagnostic[] {
  const written = new Map(graphs.flatMap(({ instances }) => instances.map((one) => [one.group.name, one])));
  return (['move', 'moved'] as const).flatMap((flag) =>
    [...movedFiles(history, moves[flag])].flatMap((file): Diagnostic[] => {
      const [object] = history.files.get(file) ?? [];
      const idle = object?.graph && whyIdle(flag, object, written.get(nameInPath(file)));
      if (!idle) return [];
      const message = `--${flag} does nothing for ${file}, because ${idle.why}.`;
      return [{ severity: 'warning', code: 'not-moved', message, remedy: idle.remedy }];
    }),
  );
}

function whyIdle(
  flag: keyof Moves,
  before: RecordedObject,
  written: GraphInstance | undefined,
): { why: string; remedy?: string } | undefined {
  const wasMoving = before.graph?.leaves !== undefined;
  if (flag === 'moved' && !wasMoving) {
    return { why: 'no earlier run has begun its move', remedy: 'A move takes two runs, and the first has --move.' };
  }
  if (!written) {
    const remedy = 'It must be in scope, not released, and have evidence as good as when it was last written.';
    return { why: 'this run leaves that file alone', remedy };
  }
  const hasSameKind = written.document.kind === before.graph?.kind;
  return flag === 'move' && hasSameKind && !wasMoving ? { why: 'its graph is not outdated' } : undefined;
}
