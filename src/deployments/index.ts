import type { Frontend, FrontendInput, FrontendLoader } from '../frontends/frontend.js';
import { distinct, groupBy } from '../model/collections.js';
import type { Deployment } from '../model/deployment.js';
import { InputError, UsageError } from '../model/diagnostic.js';
import { combineEstates, type Estate, withUnreadInputs } from '../model/estate.js';
import { describeFailure } from '../model/internal-error.js';
import { type DeploymentInput, defineDeployments } from './define.js';

/**
 * Finds the roots of each flavour, turns them into deployments, and evaluates those. An unexpected exception stops the
 * run, since what a front end had read by then cannot be trusted.
 */
export async function readDeployments(
  loaders: readonly FrontendLoader[],
  input: FrontendInput & DeploymentInput,
): Promise<Estate> {
  let reading = '.';
  let isCancelled = false;
  async function startReading(name: string): Promise<void> {
    reading = name;
    try {
      await input.startReading(name);
    } catch (error) {
      isCancelled = true;
      throw error;
    }
  }

  try {
    const estates: Estate[] = [];
    for (const load of loaders) {
      reading = '.';
      estates.push(await readFlavour(load, { ...input, startReading }));
    }
    // Each front end that has state is given every `--state`, and so reports the same unreadable file.
    const estate = combineEstates(estates);
    checkDistinct(estate.deployments);
    return { ...estate, diagnostics: distinct(estate.diagnostics) };
  } catch (error) {
    if (isCancelled || error instanceof UsageError || error instanceof InputError) throw error;
    const place = reading === '.' ? 'the scanned folder' : reading;
    const message = `ack-adopt failed while reading ${place} (${describeFailure(error)}), which is a bug.`;
    throw new InputError({ code: 'reading-failed', message });
  }
}

export function checkDistinct(deployments: Estate['deployments']): void {
  const [first, second] = [...groupBy(deployments, ({ id }) => id).values()].find((alike) => alike.length > 1) ?? [];
  if (first && second && first.root !== second.root) {
    throw new UsageError(
      `The deployments of ${first.root} and ${second.root} are both called ${first.id}. Rename one in ack-adopt.yaml.`,
    );
  }
}

async function readFlavour(load: FrontendLoader, input: FrontendInput & DeploymentInput): Promise<Estate> {
  const frontend = await load(input);
  if (!frontend) return combineEstates([]);
  const found = await frontend.find((roots) => defineDeployments(roots, frontend, input).deployments);
  const defined = defineDeployments(found.roots, frontend, input);
  const evaluated = await evaluateDeployments(frontend, defined.deployments, input);
  const estate = withUnreadInputs(evaluated, ({ id }) => defined.unread.get(id) ?? []);
  return { ...estate, diagnostics: [...found.diagnostics, ...defined.diagnostics, ...estate.diagnostics] };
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
