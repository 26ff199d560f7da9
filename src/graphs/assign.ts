import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../model/collections.js';
import type { JsonObject } from '../model/json.js';
import { kubernetesName } from '../plan/arrange/names.js';
import type { Group, Plan } from '../plan/plan.js';
import type { EarlierGraph, EarlierGraphs, Graph } from './graph.js';
import type { GraphContext } from './instances/context.js';
import { hasRegion, nameOfEarlier, type Share } from './naming.js';
import { assembleGraph, type GraphName } from './rgd/assemble.js';

interface Assignment {
  /** Pinned graphs, with the instances that fit them as they are. */
  readonly fitted: Graph[];
  /** The ids of the units that fit no pinned graph, but whose earlier instances on one are still right. */
  readonly unchanged: string[];
  /** The graphs to be built. */
  readonly shares: Share[];
}

/** An instance stays on its earlier graph wherever it can, and a new one joins a graph that its module has. */
export function assign(plan: Plan, context: GraphContext, earlier: EarlierGraphs): Assignment {
  const { fitted, unchanged, shares }: Assignment = { fitted: [], unchanged: [], shares: [] };
  const inUse = new Set(plan.groups.map((group) => earlier.graphOf(group)));
  const claimed = new Set<EarlierGraph | undefined>();

  // A template cannot leave an annotation out, so instances with no known region have a graph of their own.
  const modules = groupBy(
    plan.groups.filter(({ unit }) => !earlier.settled.has(unit.id)),
    (group) => `${earlier.moduleOf(group.unit.definition)}${hasRegion(group) ? '' : ' without region'}`,
  );
  for (const [module, groups] of modules) {
    // Each group that still needs a graph, with its earlier one if that is to be had.
    const waiting = new Map(groups.map((group) => [group, earlier.graphOf(group)]));
    for (const [group, graph] of waiting) if (claimed.has(graph)) waiting.set(group, undefined);
    const wanted = new Set(waiting.values());
    const own = earlier.graphs.filter(
      (graph) => wanted.has(graph) || (isOfModule(graph, module, groups) && (graph.pinned || !inUse.has(graph))),
    );
    const waitingFor = (...graphs: (EarlierGraph | undefined)[]): Group[] =>
      [...waiting].flatMap(([group, graph]) => (graphs.includes(graph) ? group : []));

    for (const graph of own.filter(({ pinned }) => pinned)) {
      const fit = fitTo(graph, waitingFor(graph, undefined), context, nameOfEarlier(graph, module));
      if (fit) fitted.push(fit);
      for (const { group } of fit?.instances ?? []) waiting.delete(group);
      for (const group of waitingFor(graph)) {
        waiting.set(group, undefined);
        if (!earlier.isUnchanged(group)) continue;
        unchanged.push(group.unit.id);
        waiting.delete(group);
      }
    }

    const rewritten = own.filter((graph) => !graph.pinned && !claimed.has(graph));
    const takesNew = (graph: EarlierGraph): boolean =>
      !graph.closed ||
      graphIfSame(graph.closed, waitingFor(graph, undefined), context, nameOfEarlier(graph, module)) !== undefined;
    const main = waitingFor(undefined).length > 0 ? rewritten.find(takesNew) : undefined;
    for (const graph of new Set([...rewritten, main])) {
      const [first, ...rest] = graph === main ? waitingFor(graph, undefined) : waitingFor(graph);
      if (!first) continue;
      shares.push({ module, groups: [first, ...rest], earlier: graph });
      claimed.add(graph);
    }
  }
  return { fitted, unchanged, shares };
}

/** Format 1 did not record a graph's module. Its name stands in for that, where the graph cannot change anyway. */
function isOfModule({ module, name, pinned }: EarlierGraph, wanted: string, [first]: readonly Group[]): boolean {
  if (module !== undefined) return module === wanted;
  return pinned !== undefined && name === kubernetesName([first?.unit.definitionName]);
}

/** The pinned graph with those of the groups that would have given the very same one. */
function fitTo(
  { pinned }: EarlierGraph,
  groups: readonly Group[],
  context: GraphContext,
  name: GraphName,
): Graph | undefined {
  const together = groups.length > 1 ? graphIfSame(pinned, groups, context, name) : undefined;
  const fitted = together ? [together] : groups.flatMap((group) => graphIfSame(pinned, [group], context, name) ?? []);
  return fitted[0] && { ...fitted[0], instances: fitted.flatMap(({ instances }) => instances) };
}

function graphIfSame(
  spec: JsonObject | undefined,
  groups: readonly Group[],
  context: GraphContext,
  name: GraphName,
): Graph | undefined {
  try {
    const graph = assembleGraph(context, groups, name);
    return isDeepStrictEqual(JSON.parse(JSON.stringify(graph.document.spec)), spec) ? graph : undefined;
  } catch {
    // These get a graph of their own, and a failure there is reported.
    return undefined;
  }
}
