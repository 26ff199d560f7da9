import type { Diagnostic } from '../model/diagnostic.js';
import { describeFailure, traceFailure } from '../model/internal-error.js';
import { allocateNames, type NameRequest } from '../plan/arrange/names.js';
import type { Group, Plan } from '../plan/plan.js';
import { NamePool, pascalName, pluralOf } from './cel/names.js';
import type { Fallback, Graph, Graphs } from './graph.js';
import { contextOf } from './instances/context.js';
import { NoGraphError } from './instances/layout.js';
import { assembleGraph, type GraphName } from './rgd/assemble.js';

/** The groups that share a graph. */
interface Module {
  readonly id: string;
  readonly first: Group;
  readonly groups: Group[];
}

/** The plural, which may be three letters longer, must fit in 63. */
const MAX_KIND_LENGTH = 56;

export function graphsOf(plan: Plan, earlier: readonly Fallback[]): Graphs {
  const context = contextOf(plan);
  const graphs: Graph[] = [];
  const fallbacks = [...earlier];
  const flat = new Set(earlier.flatMap(({ units }) => units));
  for (const [module, name] of named(modulesOf(plan.groups))) {
    if (flat.has(module.first.unit.id)) continue;
    try {
      graphs.push(assembleGraph(context, module.groups, name));
    } catch (error) {
      fallbacks.push({ units: module.groups.map(({ unit }) => unit.id), diagnostic: fallback(module, error) });
    }
  }
  return { graphs, fallbacks };
}

/** A template cannot leave an annotation out, so instances with no known region have a graph of their own. */
function modulesOf(groups: readonly Group[]): Module[] {
  const modules = new Map<string, Module>();
  for (const group of groups) {
    const id = `${group.unit.definition}${hasRegion(group) ? '' : ' without region'}`;
    const module = modules.get(id) ?? { id, first: group, groups: [] };
    modules.set(id, module);
    module.groups.push(group);
  }
  return [...modules.values()];
}

function hasRegion({ members }: Group): boolean {
  return members.some(({ region }) => region !== undefined);
}

function named(modules: readonly Module[]): [Module, GraphName][] {
  const names = allocateNames(modules.map(requestFor), new Map());
  const plurals = NamePool.empty();
  for (const own of ['resourcegraphdefinitions', 'graphrevisions']) plurals.take(own);

  return modules.map((module) => {
    const name = names.get(module.id) ?? '';
    const wanted = pascalName([/^\d/.test(name) ? 'module' : '', name]).slice(0, MAX_KIND_LENGTH);
    let kind = wanted;
    for (let number = 2; !plurals.isFree(pluralOf(kind.toLowerCase())); number += 1) kind = `${wanted}${number}`;
    return [module, { name, kind, plural: plurals.take(pluralOf(kind.toLowerCase())) }];
  });
}

function requestFor({ id, first }: Module): NameRequest {
  const { definition, definitionName } = first.unit;
  const folders = definition
    .split('/')
    .slice(0, -1)
    .filter((folder) => !['', '.', '..', 'modules'].includes(folder));
  const choices = [
    [definitionName],
    [definitionName, hasRegion(first) ? undefined : 'no-region'],
    [folders.at(-1), definitionName],
  ];
  return { id, space: 'graph', choices };
}

function fallback({ first: { unit } }: Module, error: unknown): Diagnostic {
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
