import type { Plan, Proposal } from '../plan/plan.js';
import type { Graph } from './graph.js';

/**
 * Makes kro graphs of the proposal's groups, and gives the plan that goes with them. The members of a module that
 * cannot be a graph no longer hold each other back, which may change the verdicts that other graphs were built on.
 */
export async function decideGraphs(proposal: Proposal): Promise<{ plan: Plan; graphs: readonly Graph[] }> {
  let { plan } = proposal;
  if (plan.groups.length === 0) return { plan, graphs: [] };
  const { graphsOf } = await import('./modules.js');

  let { graphs, fallbacks } = graphsOf(plan, []);
  for (;;) {
    const flat = new Set(fallbacks.flatMap(({ units }) => units));
    if (!plan.groups.some(({ unit, isHeldBack }) => isHeldBack && flat.has(unit.id))) break;
    plan = proposal.withFlatGroups(flat);
    ({ graphs, fallbacks } = graphsOf(plan, fallbacks));
  }
  const diagnostics = [...plan.diagnostics, ...fallbacks.map(({ diagnostic }) => diagnostic)];
  return { plan: { ...plan, diagnostics }, graphs };
}
