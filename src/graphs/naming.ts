import { allocateNames, kubernetesName, type NameRequest } from '../plan/arrange/names.js';
import type { Group } from '../plan/plan.js';
import { isBuiltIn } from './built-in-kinds.js';
import { pascalName, pluralOf } from './cel/names.js';
import { type EarlierGraph, type EarlierGraphs, GRAPH_KINDS, GRAPH_NAMES } from './graph.js';
import type { GraphName } from './rgd/assemble.js';

/** The groups that share a graph. */
export interface Share {
  readonly module: string;
  readonly groups: readonly [Group, ...Group[]];
  /** The earlier graph that it replaces. */
  readonly earlier: EarlierGraph | undefined;
  /** It follows a graph of its module that cannot be updated. */
  readonly isSuccessor: boolean;
}

/** The plural, which may be three letters longer, must fit in 63. */
const MAX_KIND_LENGTH = 56;
const KROS_OWN = ['resourcegraphdefinitions', 'graphrevisions'];

export function hasRegion({ members }: Group): boolean {
  return members.some(({ region }) => region !== undefined);
}

export function nameOfEarlier({ name, kind }: EarlierGraph, module: string): GraphName {
  return { name, kind, plural: pluralOfKind(kind), module, isPinned: false };
}

/** A graph keeps its name and Kind, and a new one takes neither from a graph that a cluster may have. */
export function nameGraphs(
  shares: readonly Share[],
  continued: readonly GraphName[],
  earlier: EarlierGraphs,
): [Share, GraphName][] {
  const replaced = new Set(shares.map((share) => share.earlier));
  const standing = [...earlier.graphs.filter((graph) => !graph.isReplaceable || replaced.has(graph)), ...continued];
  const takenNames = new Set(standing.map(({ name }) => name));
  const takenPlurals = new Set([...KROS_OWN, ...standing.map(({ kind }) => pluralOfKind(kind))]);
  const modules = new Set(standing.map(({ module }) => module));

  const names = allocateNames(
    shares.filter((share) => !share.earlier).map((share) => requestFor(share, modules.has(share.module), takenNames)),
    ({ id }, name) => takenNames.has(name) || earlier.isRetired(GRAPH_NAMES, name, () => id),
  );

  return shares.map((share) => {
    const { module } = share;
    if (share.earlier) return [share, nameOfEarlier(share.earlier, module)];
    const name = names.get(module) ?? '';
    const wanted = pascalName([/^\d/.test(name) ? 'module' : '', name, isBuiltIn(name) ? 'module' : '']).slice(
      0,
      MAX_KIND_LENGTH,
    );
    const isTaken = (kind: string): boolean =>
      takenPlurals.has(pluralOfKind(kind)) || earlier.isRetired(GRAPH_KINDS, kind, () => module);
    let kind = wanted;
    for (let number = 2; isTaken(kind); number += 1) kind = `${wanted}${number}`;
    takenPlurals.add(pluralOfKind(kind));
    return [share, { name, kind, plural: pluralOfKind(kind), module, isPinned: false }];
  });
}

function pluralOfKind(kind: string): string {
  return pluralOf(kind.toLowerCase());
}

/**
 * A successor is numbered. Any other second graph of a module is named after its first instance, so that two branches do
 * not pick the same name.
 */
function requestFor(
  { module, groups: [first], isSuccessor }: Share,
  hasGraph: boolean,
  taken: ReadonlySet<string>,
): NameRequest {
  const { definition, definitionName } = first.unit;
  if (isSuccessor) {
    const versions = Array.from({ length: taken.size + 1 }, (_, index) => [definitionName, `v${index + 2}`]);
    const newest = versions.findLastIndex((words) => taken.has(kubernetesName(words)));
    return { id: module, space: GRAPH_NAMES, choices: versions.slice(newest + 1) };
  }
  const folders = definition
    .split('/')
    .slice(0, -1)
    .filter((folder) => !['', '.', '..', 'modules'].includes(folder));
  const choices = [
    [definitionName],
    [definitionName, hasRegion(first) ? undefined : 'no-region'],
    [folders.at(-1), definitionName],
    [definitionName, first.name],
  ];
  return { id: module, space: GRAPH_NAMES, choices: hasGraph ? choices.slice(-1) : choices };
}
