import type { Diagnostic } from '../../../model/diagnostic.js';
import { formatSpan, type Span } from '../../../model/span.js';
import type { Declaration } from '../source/declaration.js';

/** For each logical id, the ids that it needs first, each with the place that says so. */
type Dependencies = ReadonlyMap<string, ReadonlyMap<string, Span>>;

interface Step {
  readonly from: string;
  readonly edges: Iterator<[string, Span]>;
  taken?: readonly [string, Span];
}

/** For two types in one cycle, the resource that AWS offers to break it. */
const KNOWN_CYCLES: readonly (readonly [string, string, string])[] = [
  ['AWS::ECS::Cluster', 'AWS::ECS::CapacityProvider', 'AWS::ECS::ClusterCapacityProviderAssociations'],
  ['AWS::EC2::SecurityGroup', 'AWS::EC2::SecurityGroup', 'AWS::EC2::SecurityGroupIngress'],
  ['AWS::IAM::Role', 'AWS::Lambda::Function', 'AWS::IAM::RolePolicy'],
];

export function findCycle(graph: Dependencies, declarations: ReadonlyMap<string, Declaration>): Diagnostic | undefined {
  const cycle = firstCycle(graph);
  if (!cycle) return undefined;
  const types = new Set(cycle.map(({ from }) => declarations.get(from)?.type));
  const breaker = KNOWN_CYCLES.find(([a, b]) => types.has(a) && types.has(b))?.[2];
  const path = [...cycle, ...cycle.slice(0, 1)].map(({ from }) => from).join(' -> ');
  const edges = cycle.flatMap(({ from, taken }) =>
    taken ? `${from} needs ${taken[0]} at ${formatSpan(taken[1])}` : [],
  );
  const fix = breaker ? `move one link to an ${breaker} resource` : 'remove one of the links';
  return {
    severity: 'warning',
    code: 'dependency-cycle',
    message: `Circular dependency ${path} (${edges.join('; ')}). The template cannot have deployed as written.`,
    remedy: `Fetch the deployed template with \`aws cloudformation get-template\`. To make this one deploy, ${fix}.`,
    at: cycle[0]?.taken?.[1],
  };
}

/** Depth first, on a stack of its own: a chain of dependencies can be as long as the template. */
function firstCycle(graph: Dependencies): Step[] | undefined {
  const state = new Map<string, 'open' | 'closed'>();
  const trail: Step[] = [];

  function enter(id: string): void {
    state.set(id, 'open');
    trail.push({ from: id, edges: (graph.get(id) ?? new Map()).entries() });
  }

  for (const start of graph.keys()) {
    if (!state.has(start)) enter(start);
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const next = step.edges.next();
      if (next.done) {
        state.set(step.from, 'closed');
        trail.pop();
        continue;
      }
      step.taken = next.value;
      const [target] = next.value;
      if (state.get(target) === 'open') return trail.slice(trail.findIndex(({ from }) => from === target));
      if (!state.has(target)) enter(target);
    }
  }
  return undefined;
}
