import type { Plan } from '../../plan/plan.js';
import type { Graphs } from './graph.js';

/** The plan's groups as kro graphs, each checked against the flat objects. */
export async function buildGraphs(plan: Plan): Promise<Graphs> {
  if (plan.groups.length === 0) return { graphs: [], diagnostics: [] };
  const { graphsOf } = await import('./modules.js');
  return graphsOf(plan);
}
