import { InputError } from '../../model/diagnostic.js';
import type { Estate, EvaluatedDeployment } from '../../model/estate.js';
import { traceFailure } from '../../model/internal-error.js';
import { compareText } from '../../model/json.js';
import { boolValue } from '../../model/value.js';
import type { ModuleConfig } from './config/module.js';
import { readRootInputs } from './config/root-inputs.js';
import { overLimit } from './expression/budget.js';
import { type Inventory, takeInventory } from './inventory.js';
import { ModuleInstance } from './module-instance.js';
import { ModuleSources } from './module-source.js';
import { RootFunctions } from './root-functions.js';
import type { DeploymentRun } from './run.js';

const NOTHING: Inventory = { units: [], resources: [], mentions: [] };

export function evaluateDeployment(run: DeploymentRun): Estate {
  const { id, root } = run.deployment;
  const { files, config, errors } = run.loader.load(root);
  for (const file of files) run.files.add(file);
  for (const diagnostic of [...errors, ...(run.state?.diagnostics ?? [])]) run.report(diagnostic);
  for (const { message } of errors) run.incomplete.add(message);

  let inventory = NOTHING;
  try {
    if (config) inventory = evaluateRoot(run, config);
  } catch (caught) {
    const at = { file: files[0] ?? root, line: 1 };
    const isTooDeep = caught instanceof RangeError;
    if (isTooDeep) traceFailure(caught);
    const error = isTooDeep ? overLimit('Values depend on each other more deeply than the stack allows', at) : caught;
    if (!(error instanceof InputError)) throw error;
    run.report(error.diagnostic);
    run.incomplete.add(error.message);
  }

  const deployment: EvaluatedDeployment = {
    id,
    root,
    flavour: 'terraform',
    files: [...run.files].sort(compareText),
    stateFiles: run.state ? [run.state.file] : [],
    takesVariable: config && ((name: string) => config.variables.has(name)),
    incomplete: [...run.incomplete],
    mentions: inventory.mentions,
    releases: run.removals.covers,
  };
  return {
    deployments: [deployment],
    units: inventory.units,
    resources: inventory.resources,
    assumptions: [...run.assumptions.values()],
    lookups: [...run.lookups.values()],
    diagnostics: [...run.diagnostics.values()],
  };
}

function evaluateRoot(run: DeploymentRun, config: ModuleConfig): Inventory {
  const inputs = readRootInputs(run.workspace, run.deployment.root, run.deployment.variables);
  for (const file of inputs.files) run.files.add(file);
  const source = { config, definition: config.directory, definitionName: '', callPath: '' };
  const place = { run, address: '', key: undefined, exists: boolValue(true), state: run.state?.tree };
  const services = { inputs: inputs.values, functions: new RootFunctions(run), sources: new ModuleSources(run) };
  return takeInventory(new ModuleInstance(source, place, services));
}
