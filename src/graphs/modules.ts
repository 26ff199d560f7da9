import { asClause } from '../model/blocker.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { describeFailure, traceFailure } from '../model/internal-error.js';
import type { JsonObject } from '../model/json.js';
import type { Group, Plan } from '../plan/plan.js';
import { assign } from './assign.js';
import type { EarlierGraphs, Fallback, Graph, GraphAudit, Graphs } from './graph.js';
import { contextOf } from './instances/context.js';
import { NoGraphError } from './instances/layout.js';
import { nameGraphs } from './naming.js';
import { assembleGraph } from './rgd/assemble.js';

/** One graph for each module, but for the instances that earlier runs put on another. */
export function graphsOf(plan: Plan, known: readonly Fallback[], earlier: EarlierGraphs, audit: GraphAudit): Graphs {
  const context = contextOf(plan);
  const { fitted, unchanged, shares } = assign(plan, context, earlier);

  const graphs = [...fitted];
  const fallbacks = [...known];
  const flat = new Set(known.flatMap(({ units }) => units));
  for (const [{ groups }, name] of nameGraphs(shares, earlier)) {
    if (flat.has(groups[0].unit.id)) continue;
    try {
      graphs.push(audited(assembleGraph(context, groups, name), audit));
    } catch (error) {
      fallbacks.push({ units: groups.map(({ unit }) => unit.id), diagnostic: fallback(groups[0], error) });
    }
  }

  // In the plan's order, so that the next run, to which none of these graphs is new, lists them alike.
  const places = new Map(plan.groups.map((group, index) => [group, index]));
  const placeOf = ({ instances: [first] }: Graph): number => (first && places.get(first.group)) ?? 0;
  return { graphs: graphs.sort((a, b) => placeOf(a) - placeOf(b)), fallbacks, unchanged };
}

/** Expanding a graph shows that its values are right, but kro also refuses one for its types and names. */
function audited(graph: Graph, audit: GraphAudit): Graph {
  const asWritten = ({ document }: { document: JsonObject }): JsonObject => JSON.parse(JSON.stringify(document));
  const instances = (isHeldBack: boolean): JsonObject[] =>
    graph.instances.filter(({ group }) => group.isHeldBack === isHeldBack).map(asWritten);
  const [fault] = audit(asWritten(graph), instances(false), instances(true)).faults;
  if (fault) throw new NoGraphError(`the graph would fail the audit: ${asClause(fault)}`);
  return graph;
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
