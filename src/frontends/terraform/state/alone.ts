import { posix } from 'node:path';
import { type Estate, type EvaluatedDeployment, idOf, type Resource, type Unit } from '../../../model/estate.js';
import { addressOf, isModuleName } from '../address.js';
import type { DeploymentRun } from '../run.js';
import { storedResource } from '../state-differences.js';

const DOUBT = 'state alone shows neither `ignore_changes` nor the tags that the provider ignores';

/** A deployment whose root is its state file. Its modules are units with no inputs. */
export function stateAlone(run: DeploymentRun): Estate {
  const { id: deployment, root } = run.deployment;
  const at = { file: root, line: 1 };
  const units: Unit[] = [];
  const resources: Resource[] = [];
  // State does not say where a module's code is, so only the instances of one call are known to share it.
  const definitions = new Map([['', root]]);

  for (const { node, step, parent } of run.state?.tree.descendants() ?? []) {
    const address = addressOf(parent, step);
    const unit = parent === '' ? undefined : idOf(deployment, parent);
    const definition = definitions.get(parent) ?? root;
    if (node.entry?.isManaged) {
      const declaration = idOf(definition, step.name);
      resources.push({ ...storedResource(run, at, parent, step, node.entry), unit, declaration, doubts: [DOUBT] });
    } else if (isModuleName(step.name)) {
      const name = step.name.slice('module.'.length);
      const own = {
        definition: posix.join(definition, name),
        definitionName: name,
        inputs: new Map(),
        outputs: new Map(),
      };
      definitions.set(address, own.definition);
      units.push({ id: idOf(deployment, address), deployment, address, name, key: step.key, parent: unit, at, ...own });
    }
  }

  const evaluated: EvaluatedDeployment = {
    id: deployment,
    root,
    flavour: 'terraform',
    files: [root],
    stateFiles: run.state ? [root] : [],
    takesVariable: () => false,
    incomplete: [],
    isCodeless: true,
  };
  const warning = {
    severity: 'warning',
    code: 'state-without-code',
    message:
      `${root} was read without its code. State does not hold \`ignore_changes\`, so a field ` +
      `that a pipeline or a person also changes may not be held read-only.`,
    remedy:
      'If the code exists, scan it with this state. Otherwise ask who else changes these resources before you promote them.',
    at,
  } as const;
  const empty = {
    ...warning,
    code: 'nothing-selected',
    message: `${root} holds no managed resource.`,
    remedy: 'Check the backend and the workspace that the state was pulled from.',
  };
  const diagnostics = run.state ? [...run.state.diagnostics, resources.length > 0 ? warning : empty] : [];
  return { deployments: [evaluated], units, resources, assumptions: [], lookups: [], diagnostics };
}
