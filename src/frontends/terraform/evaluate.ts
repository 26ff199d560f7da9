import { InputError } from '../../model/diagnostic.js';
import type { Estate, EvaluatedDeployment } from '../../model/estate.js';
import { traceFailure } from '../../model/internal-error.js';
import { compareText } from '../../model/json.js';
import { boolValue } from '../../model/value.js';
import type { ModuleConfig } from './config/module.js';
import { type RootInput, readRootInputs } from './config/root-inputs.js';
import { overLimit } from './expression/budget.js';
import { type Inventory, takeInventory, unitsBelow } from './inventory.js';
import { ModuleInstance } from './module-instance.js';
import { ModuleSources } from './module-source.js';
import { RootFunctions } from './root-functions.js';
import type { DeploymentRun } from './run.js';

const NOTHING: Inventory = { units: [], resources: [], mentions: [] };

interface TerraformDeployment extends EvaluatedDeployment {
  readonly rootModule: ModuleInstance | undefined;
}

/** Its code as it was evaluated, for the release patch. Undefined if that failed, and for another flavour. */
export function rootModuleOf(deployment: Partial<TerraformDeployment>): ModuleInstance | undefined {
  return deployment.rootModule;
}

/** One deployment. Others may read its outputs before, while or after its inventory is taken. */
export class Evaluation {
  readonly run: DeploymentRun;
  #root: ModuleInstance | undefined;
  #inventory = NOTHING;
  #hasFailed = false;

  constructor(run: DeploymentRun) {
    this.run = run;
    for (const diagnostic of run.state?.diagnostics ?? []) run.report(diagnostic);
  }

  /** Not read at once, since the code of a Terragrunt unit may need the outputs of others. */
  get #config(): ModuleConfig | undefined {
    const { run } = this;
    const { files, config, errors } = run.code;
    for (const file of files) run.files.add(file);
    for (const diagnostic of errors) run.report(diagnostic);
    for (const { message } of errors) run.incomplete.add(message);
    return config;
  }

  /** Undefined if the root cannot be evaluated, which is reported as this deployment's error. */
  withRoot<T>(use: (root: ModuleInstance) => T): T | undefined {
    const { run } = this;
    const config = this.#config;
    if (!config || this.#hasFailed) return undefined;
    try {
      this.#root ??= instantiateRoot(run, config);
      return use(this.#root);
    } catch (caught) {
      const at = { file: [...run.files][0] ?? run.deployment.root, line: 1 };
      const isTooDeep = caught instanceof RangeError;
      if (isTooDeep) traceFailure(caught);
      const error = isTooDeep ? overLimit('Values depend on each other more deeply than the stack allows', at) : caught;
      if (!(error instanceof InputError)) throw error;
      this.#hasFailed = true;
      run.report(error.diagnostic);
      run.incomplete.add(error.message);
      return undefined;
    }
  }

  evaluate(): Estate {
    this.#inventory = this.withRoot(takeInventory) ?? NOTHING;
    return this.#estate(this.#inventory);
  }

  /** The result again, with what the reading of its outputs has added since: look-ups, errors and modules' outputs. */
  updated(): Estate {
    return this.#estate({ ...this.#inventory, units: this.withRoot(unitsBelow) ?? this.#inventory.units });
  }

  #estate({ units, resources, mentions }: Inventory): Estate {
    const { run } = this;
    const { id, root } = run.deployment;
    const config = this.#config;
    const deployment: TerraformDeployment = {
      id,
      root,
      flavour: 'terraform',
      files: [...run.files].sort(compareText),
      stateFiles: run.state ? [run.state.file] : [],
      takesVariable: config && ((name: string) => config.variables.has(name)),
      variablesInFiles: [...run.variablesInFiles],
      defaulted: [...run.defaulted],
      incomplete: [...run.incomplete],
      mentions,
      missingModules: [...run.missingModules.values()],
      releases: run.removals.covers,
      rootModule: this.#hasFailed ? undefined : this.#root,
    };
    return {
      deployments: [deployment],
      units,
      resources,
      assumptions: [...run.assumptions.values()],
      lookups: [...run.lookups.values()],
      diagnostics: [...run.diagnostics.values()],
    };
  }
}

function instantiateRoot(run: DeploymentRun, config: ModuleConfig): ModuleInstance {
  const inputs = run.unit?.variables() ?? rootInputs(run);
  const source = { config, definition: run.unit?.definition ?? config.directory, definitionName: '', callPath: '' };
  const place = { run, address: '', key: undefined, exists: boolValue(true), state: run.state?.tree };
  const services = { inputs, functions: new RootFunctions(run, run.unit), sources: new ModuleSources(run) };
  return new ModuleInstance(source, place, services);
}

function rootInputs(run: DeploymentRun): (name: string) => RootInput | undefined {
  const { workspace, deployment, files } = run;
  const inputs = readRootInputs(workspace, deployment.root, deployment.variables);
  for (const file of inputs.files) files.add(file);
  for (const variable of inputs.inFiles) run.variablesInFiles.push(variable);
  return (name) => inputs.values.get(name);
}
