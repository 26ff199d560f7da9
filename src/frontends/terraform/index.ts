import { InputError } from '../../model/diagnostic.js';
import { combineEstates, type Estate } from '../../model/estate.js';
import { compareText } from '../../model/json.js';
import { boolValue } from '../../model/value.js';
import type { Frontend } from '../frontend.js';
import { ModuleLoader } from './config/loader.js';
import type { ModuleConfig } from './config/module.js';
import { readRootInputs } from './config/root-inputs.js';
import { overLimit } from './expression/budget.js';
import { type Inventory, takeInventory } from './inventory.js';
import { ModuleInstance } from './module-instance.js';
import { ModuleSources } from './module-source.js';
import { RootFunctions } from './root-functions.js';
import { findRoots, terragruntAdvice } from './roots.js';
import { RootRun } from './run.js';
import { assignStates } from './state/assign.js';

const NOTHING: Inventory = { units: [], resources: [], mentions: [] };

export const readTerraform: Frontend = async (input) => {
  const loader = new ModuleLoader(input.workspace);
  const roots = findRoots(input.workspace, loader);
  const states = assignStates(input, roots, loader);

  const estates: Estate[] = [];
  for (const root of roots) {
    await input.startRoot(root);
    estates.push(readRoot(new RootRun(root, input, loader, states.byRoot.get(root))));
  }
  const estate = combineEstates(estates);
  // Roots that share a module share its faults.
  const diagnostics = [...terragruntAdvice(input.workspace), ...states.diagnostics, ...estate.diagnostics];
  return { ...estate, diagnostics: distinct(diagnostics), lookups: distinct(estate.lookups) };
};

function readRoot(run: RootRun): Estate {
  const { files, config, errors } = run.loader.load(run.root);
  for (const file of files) run.files.add(file);
  for (const diagnostic of [...errors, ...(run.state?.diagnostics ?? [])]) run.report(diagnostic);
  for (const { message } of errors) run.incomplete.add(message);

  let inventory = NOTHING;
  try {
    if (config) inventory = evaluateRoot(run, config);
  } catch (caught) {
    const at = { file: files[0] ?? run.root, line: 1 };
    const isTooDeep = caught instanceof RangeError;
    const error = isTooDeep ? overLimit('Values depend on each other more deeply than the stack allows', at) : caught;
    if (!(error instanceof InputError)) throw error;
    run.report(error.diagnostic);
    run.incomplete.add(error.message);
  }

  const root = {
    id: run.root,
    flavour: 'terraform' as const,
    files: [...run.files].sort(compareText),
    stateFiles: run.state ? [run.state.file] : [],
    takesVariable: config && ((name: string) => config.variables.has(name)),
    incomplete: [...run.incomplete],
    mentions: inventory.mentions,
  };
  return {
    deployments: [root],
    units: inventory.units,
    resources: inventory.resources,
    assumptions: [...run.assumptions.values()],
    lookups: [...run.lookups.values()],
    diagnostics: [...run.diagnostics.values()],
  };
}

function evaluateRoot(run: RootRun, config: ModuleConfig): Inventory {
  const inputs = readRootInputs(run.workspace, run.root, run.settings.variables);
  for (const file of inputs.files) run.files.add(file);
  const source = { config, definition: config.directory, definitionName: '', callPath: '' };
  const place = { run, address: '', key: undefined, exists: boolValue(true), state: run.state?.tree };
  const services = { inputs: inputs.values, functions: new RootFunctions(run), sources: new ModuleSources(run) };
  return takeInventory(new ModuleInstance(source, place, services));
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
