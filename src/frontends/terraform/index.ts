import { distinct } from '../../model/collections.js';
import type { Frontend, FrontendInput } from '../frontend.js';
import { ModuleLoader } from './config/loader.js';
import { evaluateDeployment } from './evaluate.js';
import { findRoots, terragruntAdvice } from './roots.js';
import { DeploymentRun } from './run.js';
import { TerraformStates } from './state/files.js';

/** Needed even without Terraform code, since it reports the `--state` files that no tool can read. */
export async function loadTerraform(input: FrontendInput): Promise<Frontend> {
  const { workspace } = input;
  const loader = new ModuleLoader(workspace);
  const states = new TerraformStates(workspace, loader);
  return {
    async find(deploymentsOf) {
      function filesReadBy(roots: readonly string[]): Map<string, readonly string[]> {
        const trials = roots.length > 0 ? deploymentsOf(roots) : [];
        const read = trials.flatMap(
          (each) => evaluateDeployment(new DeploymentRun(each, input, loader, undefined)).deployments,
        );
        return new Map(read.map(({ root, files }) => [root, files]));
      }
      const { roots, diagnostics } = findRoots({ workspace, loader, filesReadBy, isNamed: input.isNamed });
      return { roots, diagnostics: [...diagnostics, ...terragruntAdvice(workspace)] };
    },
    states,
    async evaluate(deployment) {
      const state = deployment.state === undefined ? undefined : states.take(deployment.state);
      return evaluateDeployment(new DeploymentRun(deployment, input, loader, state));
    },
    // Deployments that share a module share its faults.
    finish: (estate) => ({ ...estate, diagnostics: distinct(estate.diagnostics), lookups: distinct(estate.lookups) }),
  };
}
