import type { Plan, Proposal } from '../plan/plan.js';
import type { EarlierGraphs, Graph, GraphAudit, Stay } from './graph.js';

interface Decision {
  readonly plan: Plan;
  readonly graphs: readonly Graph[];
  readonly stays: readonly Stay[];
}

const FIRST_RUN: EarlierGraphs = {
  graphs: [],
  settled: new Set(),
  graphOf: () => undefined,
  mayMove: () => false,
  leaves: () => [],
  isRetired: () => false,
  moduleOf: (definition) => definition,
};

/**
 * Makes kro graphs of the proposal's groups, and gives the plan that goes with them. The members of a module that
 * cannot be a graph no longer hold each other back, which may change the verdicts that other graphs were built on.
 */
export async function decideGraphs(
  proposal: Proposal,
  loadAudit: () => Promise<GraphAudit>,
  earlier = FIRST_RUN,
): Promise<Decision> {
  let { plan } = proposal;
  if (plan.groups.length === 0) return { plan, graphs: [], stays: [] };
  const { graphsOf } = await import('./modules.js');
  const audit = await loadAudit();

  const isHeldWithin = (flat: ReadonlySet<string>): boolean =>
    plan.groups.some(({ unit, isHeldBack }) => isHeldBack && flat.has(unit.id));
  if (isHeldWithin(earlier.settled)) plan = proposal.withFlatGroups(earlier.settled);
  let { graphs, fallbacks, stays } = graphsOf(plan, [], earlier, audit);
  for (;;) {
    const flat = new Set([...earlier.settled, ...fallbacks.flatMap(({ units }) => units)]);
    if (!isHeldWithin(flat)) break;
    plan = proposal.withFlatGroups(flat);
    ({ graphs, fallbacks, stays } = graphsOf(plan, fallbacks, earlier, audit));
  }
  const diagnostics = [...plan.diagnostics, ...fallbacks.map(({ diagnostic }) => diagnostic)];
  return { plan: { ...plan, diagnostics }, graphs, stays };
}
