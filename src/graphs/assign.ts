import { asClause } from '../model/blocker.js';
import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { kubernetesName } from '../plan/arrange/names.js';
import type { Group, Plan } from '../plan/plan.js';
import { asWritten, type EarlierGraph, type EarlierGraphs, type Graph, type GraphAudit, type Stay } from './graph.js';
import type { GraphContext } from './instances/context.js';
import { NoGraphError } from './instances/layout.js';
import { hasRegion, nameOfEarlier, type Share } from './naming.js';
import { assembleGraph, type GraphName } from './rgd/assemble.js';
import { currentMembers, statusesIn } from './updates/behind.js';
import { NoUpdateError } from './updates/compatible.js';
import { GraphUpdate, type UpdateTools } from './updates/update.js';

interface Assignment {
  /** The earlier graphs that go on, updated or as they are. */
  readonly continued: Graph[];
  readonly stays: Stay[];
  /** The graphs to be built with no regard to an earlier one. */
  readonly shares: Share[];
}

/** An instance stays on its earlier graph until the user moves it, and a new one joins a graph that its module has. */
export function assign(plan: Plan, context: GraphContext, earlier: EarlierGraphs, audit: GraphAudit): Assignment {
  const assignment: Assignment = { continued: [], stays: [], shares: [] };
  const tools = { expander: context.expander, audit, statuses: statusesIn(plan) };
  const inUse = new Set(plan.groups.map((group) => earlier.graphOf(group)));
  const claimed = new Set<EarlierGraph | undefined>();

  // A template cannot leave an annotation out, so instances with no known region have a graph of their own.
  const modules = groupBy(
    plan.groups.filter(({ unit }) => !earlier.settled.has(unit.id)),
    (group) => `${earlier.moduleOf(group.unit.definition)}${hasRegion(group) ? '' : ' without region'}`,
  );
  for (const [module, groups] of modules) {
    const wanted = new Set(groups.map((group) => earlier.graphOf(group)));
    const isOwn = (graph: EarlierGraph): boolean =>
      wanted.has(graph) || (isOfModule(graph, module, groups) && (graph.hasHeldFiles || !inUse.has(graph)));
    const own = earlier.graphs.filter((graph) => isOwn(graph) && !graph.isFormer);
    // An instance that has changed its module cannot take the graph from those that have not.
    const others = own.filter((graph) => graph.module !== module && modules.has(graph.module ?? ''));
    const assigner = new ModuleAssigner(module, groups, context, earlier, tools, assignment);
    assigner.assign(own, new Set([...claimed, ...others]));
    for (const graph of own.filter((one) => !others.includes(one))) claimed.add(graph);
  }
  return assignment;
}

/** A graph that passes the audit. Expanding it shows that its values are right, but kro also checks types and names. */
export function buildGraph(context: GraphContext, groups: readonly Group[], name: GraphName, audit: GraphAudit): Graph {
  const graph = assembleGraph(context, groups, name);
  const instances = (isHeldBack: boolean) =>
    graph.instances.filter(({ group }) => group.isHeldBack === isHeldBack).map(asWritten);
  const [fault] = audit(asWritten(graph), instances(false), instances(true)).faults;
  if (fault) throw new NoGraphError(`the graph would fail the audit: ${asClause(fault)}`);
  return graph;
}

/** Format 1 did not record a graph's module. Its name stands in for that. */
function isOfModule({ module, name, hasHeldFiles }: EarlierGraph, wanted: string, [first]: readonly Group[]): boolean {
  if (module !== undefined) return module === wanted;
  return hasHeldFiles && name === kubernetesName([first?.unit.definitionName]);
}

/** An earlier graph takes some groups, refuses them for a reason, or they can be no graph at all. */
type Outcome =
  { readonly graph: Graph } | { readonly refusal: string; readonly wayOn?: string; readonly fresh: Graph } | undefined;

class ModuleAssigner {
  /** The groups that have no graph yet, and may take any. */
  readonly #free = new Set<Group>();
  /** Some graph of the module could not be updated, so a new one is its successor. */
  #isSuperseding = false;

  constructor(
    private readonly module: string,
    private readonly groups: readonly Group[],
    private readonly context: GraphContext,
    private readonly earlier: EarlierGraphs,
    private readonly tools: UpdateTools,
    private readonly assignment: Assignment,
  ) {}

  /** A `claimed` graph has gone to another module in this run, so none of this one can follow it. */
  assign(own: readonly EarlierGraph[], claimed: ReadonlySet<EarlierGraph | undefined>): void {
    const { continued, shares } = this.assignment;
    const byGraph = groupBy(this.groups, (group) => this.earlier.graphOf(group));
    for (const group of byGraph.get(undefined) ?? []) this.#free.add(group);

    // Who leaves a graph is settled first, since they may join any other.
    const settled = new Map<EarlierGraph, Graph | undefined>();
    for (const graph of own) {
      const groups = byGraph.get(graph) ?? [];
      if (claimed.has(graph)) for (const group of groups) this.#free.add(group);
      else if (groups.length === 0) settled.set(graph, undefined);
      else this.#settle(graph, groups, settled);
    }

    for (const [graph, alone] of settled) {
      const present = new Set(alone?.instances.map(({ group }) => group));
      const all = this.groups.filter((group) => present.has(group) || this.#free.has(group));
      const outcome = this.#free.size > 0 ? this.#offer(graph, all) : undefined;
      const joined = outcome && 'graph' in outcome ? outcome.graph : undefined;
      if (joined) this.#free.clear();
      if (graph.isOfFirstRelease) this.#isSuperseding = true;
      const result = joined ?? alone;
      if (result) continued.push(result);
    }

    const [first, ...rest] = this.groups.filter((group) => this.#free.has(group));
    const { module } = this;
    if (first) shares.push({ module, groups: [first, ...rest], earlier: undefined, isSuccessor: this.#isSuperseding });
  }

  #settle(graph: EarlierGraph, groups: readonly Group[], settled: Map<EarlierGraph, Graph | undefined>): void {
    const { module, assignment } = this;
    const outcome = this.#offer(graph, groups);
    if (!outcome) {
      assignment.shares.push({ module, groups: groups as Share['groups'], earlier: graph, isSuccessor: false });
      return;
    }
    if ('graph' in outcome) {
      settled.set(graph, outcome.graph);
      return;
    }

    this.#isSuperseding = true;
    const isSound = this.#isSound(graph, outcome.fresh);
    const current = isSound ? currentMembers(graph, outcome.fresh, this.tools) : new Map();
    const fitted: Graph[] = [];
    for (const group of groups) {
      const fresh = isSound && groups.length > 1 ? this.#build(graph, [group]) : undefined;
      if (fresh && new GraphUpdate(graph, fresh, this.tools).fitsAsItIs) fitted.push(fresh);
      else if (group.isHeldBack || !graph.onDisk().instances.has(group.name) || this.earlier.mayMove(group)) {
        this.#free.add(group);
      } else assignment.stays.push({ group, graph: graph.name, why: outcome.refusal, wayOn: outcome.wayOn, current });
    }
    const [first] = fitted;
    if (first)
      assignment.continued.push(pinned({ ...first, instances: fitted.flatMap(({ instances }) => instances) }, graph));
  }

  #offer(graph: EarlierGraph, groups: readonly Group[]): Outcome {
    const fresh = this.#build(graph, groups);
    if (!fresh) return undefined;
    if (!graph.mayBeLive && !graph.hasHeldFiles) return { graph: fresh };
    if (!this.#isSound(graph, fresh)) {
      if (graph.hasHeldFiles) return { refusal: 'its file is missing or fails the audit', fresh };
      return { graph: { ...fresh, warning: uncompared(graph) } };
    }

    const update = new GraphUpdate(graph, fresh, this.tools);
    if (graph.hasHeldFiles && update.fitsAsItIs) return { graph: pinned(fresh, graph) };
    if (update.changesNothing) return { graph: fresh };
    if (graph.hasReleasedInstance) return { refusal: 'it has a released instance', fresh };
    if (graph.hasHeldFiles && graph.isEdited) return { refusal: 'its file was edited', fresh };
    try {
      return { graph: update.applied() };
    } catch (error) {
      if (error instanceof NoUpdateError) return { refusal: error.message, wayOn: error.wayOn, fresh };
      throw error;
    }
  }

  /** Only then can anything be learnt from its file. */
  #isSound(graph: EarlierGraph, fresh: Graph): boolean {
    return (
      !graph.isEdited || this.tools.audit({ ...fresh.document, spec: graph.onDisk().spec }, [], []).faults.length === 0
    );
  }

  #build(graph: EarlierGraph, groups: readonly Group[]): Graph | undefined {
    try {
      return buildGraph(this.context, groups, nameOfEarlier(graph, this.module), this.tools.audit);
    } catch {
      // They are then built as a share, and a failure there is reported.
      return undefined;
    }
  }
}

function uncompared({ name }: EarlierGraph): Diagnostic {
  return {
    severity: 'warning',
    code: 'graph-uncompared',
    message: `The earlier file of the graph ${name} is missing or fails the audit, so kro may refuse the new one as an update.`,
    remedy: 'If a cluster has the graph, restore the folder from version control and generate again.',
  };
}

function pinned(fresh: Graph, earlier: EarlierGraph): Graph {
  return { ...fresh, isPinned: true, document: { ...fresh.document, spec: earlier.onDisk().spec } };
}
