import type { Diagnostic } from '../model/diagnostic.js';
import { describeFailure, traceFailure } from '../model/internal-error.js';
import type { Group, Plan } from '../plan/plan.js';
import { assign, buildGraph } from './assign.js';
import type { EarlierGraphs, Fallback, Graph, GraphAudit, Graphs } from './graph.js';
import { contextOf } from './instances/context.js';
import { NoGraphError } from './instances/layout.js';
import { withJsonAt } from './json.js';
import { nameGraphs } from './naming.js';

/** One graph for each module, but for the instances that earlier runs put on another. */
export function graphsOf(plan: Plan, known: readonly Fallback[], earlier: EarlierGraphs, audit: GraphAudit): Graphs {
  const context = contextOf(plan);
  const { continued, stays, shares } = assign(plan, context, earlier, audit);

  const graphs = [...continued];
  const fallbacks = [...known];
  const flat = new Set(known.flatMap(({ units }) => units));
  for (const [{ groups }, name] of nameGraphs(shares, continued, earlier)) {
    if (flat.has(groups[0].unit.id)) continue;
    try {
      graphs.push(buildGraph(context, groups, name, audit));
    } catch (error) {
      fallbacks.push({ units: groups.map(({ unit }) => unit.id), diagnostic: fallback(groups[0], error) });
    }
  }

  // In the plan's order, so that the next run, to which none of these graphs is new, lists them alike.
  const places = new Map(plan.groups.map((group, index) => [group, index]));
  const placeOf = ({ instances: [first] }: Graph): number => (first && places.get(first.group)) ?? 0;
  const inOrder = graphs.sort((a, b) => placeOf(a) - placeOf(b));
  return { graphs: inOrder.map((graph) => withMovesSuspended(graph, earlier)), fallbacks, stays };
}

/** Two instances would compete for the same objects, so one that moves does nothing until the old one is gone. */
function withMovesSuspended(graph: Graph, earlier: EarlierGraphs): Graph {
  const instances = graph.instances.map((instance) => {
    const leaves = earlier.leaves(instance.group, graph.name);
    if (leaves.length === 0) return instance;
    const document = withJsonAt(instance.document, 'metadata.annotations', { 'kro.run/reconcile': 'suspended' });
    return { ...instance, document, leaves };
  });
  return { ...graph, instances };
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
