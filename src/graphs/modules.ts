import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { describeFailure, traceFailure } from '../model/internal-error.js';
import { kubernetesName } from '../plan/arrange/names.js';
import type { Group, Plan } from '../plan/plan.js';
import type { EarlierGraph, EarlierGraphs, Fallback, Graph, Graphs } from './graph.js';
import { contextOf, type GraphContext } from './instances/context.js';
import { NoGraphError } from './instances/layout.js';
import { hasRegion, nameGraphs, nameOfEarlier, type Share } from './naming.js';
import { assembleGraph, type GraphName } from './rgd/assemble.js';

/** One graph for each module, but for the instances that earlier runs put on another. */
export function graphsOf(plan: Plan, known: readonly Fallback[], earlier: EarlierGraphs): Graphs {
  const context = contextOf(plan);
  const graphs: Graph[] = [];
  const unchanged: string[] = [];
  const shares: Share[] = [];
  const claimed = new Set<EarlierGraph>();

  // A template cannot leave an annotation out, so instances with no known region have a graph of their own.
  const modules = groupBy(
    plan.groups.filter(({ unit }) => !earlier.settled.has(unit.id)),
    (group) => `${earlier.moduleOf(group.unit.definition)}${hasRegion(group) ? '' : ' without region'}`,
  );
  const homes = new Set(plan.groups.map((group) => earlier.graphOf(group)));
  for (const [module, groups] of modules) {
    const byHome = groupBy(groups, (group) => {
      const home = earlier.graphOf(group);
      return home && (home.pinned || !claimed.has(home)) ? home : undefined;
    });
    let homeless = byHome.get(undefined) ?? [];
    const own = earlier.graphs.filter(
      (graph) => byHome.has(graph) || (isOfModule(graph, module, groups) && (graph.pinned || !homes.has(graph))),
    );

    for (const graph of own.filter(({ pinned }) => pinned)) {
      const residents = byHome.get(graph) ?? [];
      const fitted = fitTo(graph, [...residents, ...homeless], context, nameOfEarlier(graph, module));
      if (fitted) graphs.push(fitted);
      const placed = new Set(fitted?.instances.map(({ group }) => group));
      const staying = new Set(residents.filter((group) => !placed.has(group) && earlier.isUnchanged(group)));
      unchanged.push(...Array.from(staying, ({ unit }) => unit.id));
      homeless = [...residents, ...homeless].filter((group) => !placed.has(group) && !staying.has(group));
    }

    const open = own.filter((graph) => !graph.pinned && !claimed.has(graph));
    for (const [index, graph] of (open.length > 0 ? open : [undefined]).entries()) {
      const sharing = new Set([...((graph && byHome.get(graph)) ?? []), ...(index === 0 ? homeless : [])]);
      const [first, ...others] = groups.filter((group) => sharing.has(group));
      if (first) shares.push({ module, groups: [first, ...others], earlier: graph });
      if (first && graph) claimed.add(graph);
    }
  }

  const fallbacks = [...known];
  const flat = new Set(known.flatMap(({ units }) => units));
  for (const [{ groups }, name] of nameGraphs(shares, earlier)) {
    if (flat.has(groups[0].unit.id)) continue;
    try {
      graphs.push(assembleGraph(context, groups, name));
    } catch (error) {
      fallbacks.push({ units: groups.map(({ unit }) => unit.id), diagnostic: fallback(groups[0], error) });
    }
  }
  return { graphs, fallbacks, unchanged };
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
  function fitting(some: readonly Group[]): Graph[] {
    try {
      const graph = assembleGraph(context, some, name);
      return isDeepStrictEqual(JSON.parse(JSON.stringify(graph.document.spec)), pinned) ? [graph] : [];
    } catch {
      // These get a graph of their own, and a failure there is reported.
      return [];
    }
  }
  const together = groups.length > 1 ? fitting(groups) : [];
  const fitted = together.length > 0 ? together : groups.flatMap((group) => fitting([group]));
  return fitted[0] && { ...fitted[0], instances: fitted.flatMap(({ instances }) => instances) };
}

function fallback({ unit }: Group, error: unknown): Diagnostic {
  return {
    severity: 'warning',
    code: 'graph-fallback',
    message: `${unit.definitionName} is written as flat manifests and not as a kro graph, because ${reasonFor(error)}.`,
    remedy: 'The manifests adopt the same resources. Pass --flat to write every module that way.',
    at: unit.at,
  };
}

function reasonFor(error: unknown): string {
  if (error instanceof NoGraphError) return error.message;
  if (error instanceof RangeError) {
    traceFailure(error);
    return 'its expressions are nested too deeply';
  }
  return `ack-adopt failed while building one (${describeFailure(error)}), which is a bug`;
}
