import { EvaluationError } from '../../eval/call.js';
import { idOf, type Mention, type Resource, type Unit, type UnitInput } from '../../model/estate.js';
import { type Loop, NULL, stringValue } from '../../model/value.js';
import { TERRAFORM_NAMING } from '../naming.js';
import { objectOfArguments } from './arguments.js';
import { variableOf } from './config/variable.js';
import { type Import, readImports, reportUnusedImport } from './imports.js';
import { mentionsIn } from './mentions.js';
import type { ModuleInstance } from './module-instance.js';
import type { ResourceInstance } from './resource-instance.js';
import { compareWithState } from './state-differences.js';
import {
  argumentOf,
  type Block,
  blocksOf,
  type Expression,
  leadingNames,
  literalText,
  withoutResourcePrefix,
} from './syntax/tree.js';
import { deploymentDoubts, resourceDoubts } from './unknown-constructs.js';

export interface Inventory {
  readonly units: readonly Unit[];
  readonly resources: readonly Resource[];
  readonly mentions: readonly Mention[];
}

/** A module with more outputs than this is a library, of which only those in use are of interest. */
const MANY_OUTPUTS = 20;

// All the instances of a block share one list, which may be as long as the estate.
const dependencies = new WeakMap<ModuleInstance, Map<Block, readonly string[]>>();

/** Evaluates every resource below a root module, and holds the result against its state. */
export function takeInventory(root: ModuleInstance): Inventory {
  const { run } = root.site;
  const imports = readImports(root.source.config.imports, root.site);
  const modules = modulesBelow(root);
  const doubts = deploymentDoubts(modules, run);
  const resources = modules.flatMap((module) =>
    managedIn(module).map((instance) => resourceOf(instance, module, imports.get(instance.repetition.address), doubts)),
  );

  const addresses = new Set(resources.map((resource) => resource.address));
  for (const [address, { block }] of imports) {
    if (!addresses.has(address)) reportUnusedImport(root.site, block, `there is no ${address}`);
  }

  const units = unitsBelow(root);
  const undeclared = compareWithState(run, resources);
  return { units, resources: [...resources, ...undeclared], mentions: modules.flatMap(mentionsIn) };
}

export function unitsBelow(root: ModuleInstance): Unit[] {
  // Reading an output may read those of deeper modules, so the callers go first.
  return modulesBelow(root).flatMap((module) => unitOf(module) ?? []);
}

function modulesBelow(module: ModuleInstance): ModuleInstance[] {
  const children = [...module.source.config.calls.keys()].flatMap((name) => module.children(name)?.instances ?? []);
  return [module, ...children.flatMap(modulesBelow)];
}

function managedIn(module: ModuleInstance): ResourceInstance[] {
  const managed = [...module.source.config.resources].filter(([, block]) => block.type === 'resource');
  return managed.flatMap(([name]) => module.resources(name)?.instances ?? []);
}

function resourceOf(
  instance: ResourceInstance,
  module: ModuleInstance,
  imported: Import | undefined,
  doubts: readonly string[],
): Resource {
  const { block, repetition, stored } = instance;
  const environment = instance.environment();
  const importedRegion = stored ? undefined : imported?.region;
  return {
    id: instance.id,
    deployment: repetition.run.deployment.id,
    unit: module.caller && module.id,
    address: repetition.address,
    dialect: 'terraform',
    type: instance.type,
    name: block.labels[1] ?? '',
    key: repetition.key,
    loop: repetition.loop,
    declaration: idOf(module.source.definition, block.labels.join('.')),
    at: block.at,
    attributes: instance.declared(),
    deployed: stored && objectOfArguments([...stored.entries.keys()], (name) => instance.deployed(name)),
    physicalId: imported?.id,
    exists: repetition.exists,
    environment: importedRegion ? { ...environment, region: stringValue(importedRegion) } : environment,
    inheritedTags: instance.provider().defaultTags,
    ignoredTags: instance.provider().ignoredTags,
    ignoredChanges: ignoredChanges(block),
    dependsOn: dependenciesOf(block, module),
    doubts: [...resourceDoubts(block, module), ...doubts],
    naming: TERRAFORM_NAMING,
  };
}

function ignoredChanges({ body }: Block): string[] {
  const lists = blocksOf(body, 'lifecycle').flatMap((lifecycle) => argumentOf(lifecycle.body, 'ignore_changes') ?? []);
  const names = lists.flatMap((list) => (list.is === 'tuple' ? list.items.map(ignoredPath) : ['*']));
  return [...new Set(names)];
}

/** `rule[0].port` gives `rule.port`, and `tags["a"]` gives `tags.a`. What is no path may mean any attribute. */
function ignoredPath(item: Expression): string {
  if (item.is !== 'reference')
    return (
      literalText(item)
        ?.replace(/\[\d+\]|\.\d+\b/g, '')
        .replace(/\["(.*?)"\]/g, '.$1') ?? '*'
    );
  const steps = item.steps.flatMap((step) => {
    if (step.is === 'attribute') return step.name;
    return (step.is === 'index' ? literalText(step.key) : undefined) ?? [];
  });
  return [item.name, ...steps].filter((name) => !/^\d+$/.test(name)).join('.');
}

/** What the block names in `depends_on`, and what the calls around it do. */
function dependenciesOf(block: Block, module: ModuleInstance): readonly string[] {
  const inherited = module.caller ? dependenciesOf(module.caller.block, module.caller.module) : [];
  const list = argumentOf(block.body, 'depends_on');
  const targets = list?.is === 'tuple' ? list.items : [];
  if (targets.length === 0) return inherited;

  const known = dependencies.get(module) ?? new Map<Block, readonly string[]>();
  const ids = known.get(block) ?? [...new Set([...targets.flatMap((target) => idsOf(target, module)), ...inherited])];
  dependencies.set(module, known.set(block, ids));
  return ids;
}

function idsOf(target: Expression, module: ModuleInstance): string[] {
  const [kind, name = ''] = withoutResourcePrefix(leadingNames(target));
  const instances =
    kind === 'module'
      ? module.children(name)?.instances.flatMap(modulesBelow).flatMap(managedIn)
      : module.resources(`${kind}.${name}`)?.instances;
  return instances?.map(({ id }) => id) ?? [];
}

function loopsIn(module: ModuleInstance): Map<string, Loop> {
  const { resources, calls } = module.source.config;
  const managed = [...resources].filter(([, block]) => block.type === 'resource');
  const loops = [
    ...managed.map(([name]) => [name, module.resources(name)?.loop] as const),
    ...Array.from(calls.keys(), (name) => [`module.${name}`, module.children(name)?.loop] as const),
  ];
  return new Map(loops.flatMap(([name, loop]) => (loop ? [[name, loop] as const] : [])));
}

function unitOf(module: ModuleInstance): Unit | undefined {
  const { caller, source, site } = module;
  if (!caller) return undefined;
  const inputs = new Map<string, UnitInput>();
  for (const [name, block] of source.config.variables) {
    const value = module.variable(name) ?? NULL;
    try {
      const { inputType: type, default: fallback, description, allowed } = variableOf(block);
      inputs.set(name, { type, value, default: fallback, description, allowed });
    } catch (error) {
      // Reading the value has reported it.
      if (!(error instanceof EvaluationError)) throw error;
    }
  }
  const declared = [...source.config.outputs.keys()];
  const givesAll = !caller.module.caller && declared.length <= MANY_OUTPUTS;
  const outputNames = declared.filter((name) => givesAll || module.outputsRead.has(name));
  return {
    id: module.id,
    deployment: site.run.deployment.id,
    address: site.address,
    name: caller.block.labels[0] ?? '',
    key: module.key,
    loop: caller.site.loop,
    loops: loopsIn(module),
    parent: caller.module.caller && caller.module.id,
    definition: source.definition,
    definitionName: source.definitionName,
    at: caller.block.at,
    inputs,
    outputs: objectOfArguments(outputNames, (name) => module.output(name)).entries,
  };
}
