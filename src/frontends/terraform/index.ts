import { distinct } from '../../model/collections.js';
import type { Deployment } from '../../model/deployment.js';
import type { Frontend, FrontendInput } from '../frontend.js';
import { ModuleLoader } from './config/loader.js';
import { Evaluations } from './evaluations.js';
import { findRoots, terragruntAdvice } from './roots.js';
import { DeploymentRun, type Peers } from './run.js';
import { TerraformStates } from './state/files.js';

/** Needed even without Terraform code, since it reports the `--state` files that no tool can read. */
export async function loadTerraform(input: FrontendInput): Promise<Frontend> {
  const { workspace } = input;
  const loader = new ModuleLoader(workspace);
  const states = new TerraformStates(workspace, loader);
  let linked = new Evaluations([], start);

  function start(deployment: Deployment, peers: Peers): DeploymentRun {
    const state = deployment.state === undefined ? undefined : states.take(deployment.state);
    return new DeploymentRun(deployment, input, loader, state, peers);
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
      const { roots, diagnostics } = findRoots({ workspace, loader, filesReadBy, isNamed: input.isNamed });
      return { roots, diagnostics: [...diagnostics, ...terragruntAdvice(workspace)] };
    },
    states,
    hasWorkspaces: true,
    link(deployments) {
      linked = new Evaluations(deployments, start);
    },
    evaluate: async ({ id }) => linked.evaluate(id),
    finish() {
      const estate = linked.finish();
      // Deployments that share a module share its faults.
      return { ...estate, diagnostics: distinct(estate.diagnostics), lookups: distinct(estate.lookups) };
    },
  };
}
