import type { Frontend, FrontendInput, FrontendLoader } from '../frontends/frontend.js';
import type { Deployment } from '../model/deployment.js';
import { combineEstates, type Estate } from '../model/estate.js';
import { type DeploymentInput, defineDeployments } from './define.js';

/** Finds the roots of each flavour, turns them into deployments, and evaluates those. */
export async function readDeployments(
  loaders: readonly FrontendLoader[],
  input: FrontendInput & DeploymentInput,
): Promise<Estate> {
  const estates: Estate[] = [];
  for (const load of loaders) {
    const frontend = await load(input);
    if (!frontend) continue;
    const found = await frontend.find((roots) => defineDeployments(roots, frontend.states, input).deployments);
    const defined = defineDeployments(found.roots, frontend.states, input);
    const estate = await evaluateDeployments(frontend, defined.deployments, input);
    estates.push({ ...estate, diagnostics: [...found.diagnostics, ...defined.diagnostics, ...estate.diagnostics] });
  }
  return combineEstates(estates);
}

/** The front end must have found their roots. */
export async function evaluateDeployments(
  frontend: Frontend,
  deployments: readonly Deployment[],
  input: FrontendInput,
): Promise<Estate> {
  frontend.link?.(deployments);
  const estates: Estate[] = [];
  for (const deployment of deployments) {
    await input.startReading(deployment.id);
    estates.push(await frontend.evaluate(deployment));
  }
  return frontend.finish(combineEstates(estates));
}
