import { distinct } from '../../model/collections.js';
import { type Deployment, isStateFileName } from '../../model/deployment.js';
import { combineEstates, type Estate } from '../../model/estate.js';
import type { Frontend, FrontendInput } from '../frontend.js';
import { ModuleLoader } from './config/loader.js';
import { Evaluations } from './evaluations.js';
import { findRoots, looksDeployed } from './roots.js';
import { DeploymentRun, type Peers } from './run.js';
import { stateAlone } from './state/alone.js';
import { TerraformStates } from './state/files.js';
import { TerragruntTree } from './terragrunt/index.js';

/** Needed even without Terraform code, since it reports the `--state` files that no tool can read. */
export async function loadTerraform(input: FrontendInput): Promise<Frontend> {
  const { workspace } = input;
  const loader = new ModuleLoader(workspace);
  const alone = new Evaluations([], start);
  const terragrunt = new TerragruntTree(workspace, (each) => new DeploymentRun(each, input, loader, undefined, alone));
  const states = new TerraformStates(workspace, loader, (deployment) => terragrunt.alone(deployment));
  const codeless: Estate[] = [];
  let linked = new Evaluations([], start);

  function start(deployment: Deployment, peers: Peers): DeploymentRun {
    const state = deployment.state === undefined ? undefined : states.take(deployment.state);
    const run = new DeploymentRun(deployment, input, loader, state, peers);
    run.unit = terragrunt.unitOf(run);
    return run;
  }

  return {
    async find(deploymentsOf) {
      function filesReadBy(roots: readonly string[]): Map<string, readonly string[]> {
        const trials = roots.length > 0 ? deploymentsOf(roots) : [];
        const tried = new Evaluations(
          trials,
          (each, peers) => new DeploymentRun(each, input, loader, undefined, peers),
        );
        const read = trials.flatMap(({ id }) => tried.evaluate(id).deployments);
        return new Map(read.map(({ root, files }) => [root, files]));
      }
      const search = { workspace, loader, filesReadBy, deploymentsOf, isNamed: input.isNamed };
      const found = terragrunt.withUnits(findRoots(search), {
        ...search,
        looksDeployed: (at) => looksDeployed(at, search),
      });
      const named = workspace.files.filter((file) => isStateFileName(file) && input.isNamed(file));
      return { ...found, roots: [...found.roots, ...named] };
    },
    states,
    hasWorkspaces: true,
    link(deployments) {
      linked = new Evaluations(
        deployments.filter(({ root }) => !states.isRoot(root)),
        start,
      );
    },
    async evaluate(deployment) {
      if (!states.isRoot(deployment.root)) return linked.evaluate(deployment.id);
      const state = deployment.state === undefined ? undefined : states.take(deployment.state);
      const estate = stateAlone(new DeploymentRun(deployment, input, loader, state, alone));
      codeless.push(estate);
      return estate;
    },
    finish() {
      const estate = combineEstates([linked.finish(), ...codeless]);
      // Deployments that share a module share its faults.
      return { ...estate, diagnostics: distinct(estate.diagnostics), lookups: distinct(estate.lookups) };
    },
  };
}
