import type { Deployment } from '../../model/deployment.js';
import { combineEstates, type Estate, type EvaluatedDeployment, withUnreadInputs } from '../../model/estate.js';
import { InternalError } from '../../model/internal-error.js';
import type { DeploymentsOf, Found, Frontend, FrontendInput } from '../frontend.js';
import { CdkApps } from './deployment/cdk.js';
import { DeployedStacks } from './deployment/deployed-stacks.js';
import { identify } from './deployment/identify.js';
import { SamConfigs } from './deployment/samconfig.js';
import type { Target } from './deployment/target.js';
import { Exports } from './evaluate/exports.js';
import type { StackRun } from './evaluate/nesting.js';
import type { Stack } from './evaluate/stack.js';
import { Findings } from './findings.js';
import { inventoryOf } from './inventory/inventory.js';
import { findRoots } from './roots.js';
import type { Candidates } from './source/candidates.js';
import { Library } from './source/library.js';
import { claimOf, openTree, requestFor, topLevelStack } from './top-level.js';

interface Linked {
  readonly top: Stack;
  /** It and the stacks below it. Undefined if they could not be read. */
  readonly tree: readonly Stack[] | undefined;
  readonly target: Target;
}

/** A root is a template that no other nests, and a deployment is a top-level stack. */
export class CloudFormationFrontend implements Frontend {
  readonly #run: StackRun;
  readonly #linked = new Map<string, Linked>();

  constructor(
    private readonly input: FrontendInput,
    private readonly candidates: Candidates,
  ) {
    const { workspace, discovery } = input;
    const findings = new Findings();
    const library = new Library(workspace, candidates.texts, findings);
    const deployed = new DeployedStacks(discovery);
    const cdk = new CdkApps(workspace, library.templates, findings);
    const sam = new SamConfigs(workspace, library);
    this.#run = { discovery, findings, library, deployed, cdk, sam, exports: new Exports(deployed) };
  }

  async find(deploymentsOf: DeploymentsOf): Promise<Found> {
    const candidates = deploymentsOf(this.#run.library.templates.map(({ file }) => file));
    return { roots: findRoots(this.input, this.#run, candidates), diagnostics: this.candidates.diagnostics };
  }

  /** Decides which deployed stack each is, and registers the exports of all, so that any can import from any other. */
  link(deployments: readonly Deployment[]): void {
    const run = this.#run;
    const claims = deployments.map((deployment) => claimOf(run, requestFor(this.input.workspace, run, deployment)));
    const identities = identify(claims, run.deployed.all(), run.findings);
    for (const [index, claim] of claims.entries()) {
      const top = topLevelStack(run, claim, identities[index]);
      const tree = run.findings.attempt(top.template.file, () => openTree(top));
      this.#linked.set(claim.deployment.id, { top, tree, target: claim.target });
    }
    for (const stack of [...this.#linked.values()].flatMap(({ tree }) => tree ?? [])) stack.forget();
  }

  async evaluate({ id }: Deployment): Promise<Estate> {
    const linked = this.#linked.get(id);
    if (!linked) throw new InternalError(`The deployment ${id} was not linked.`);
    const { top, tree, target } = linked;
    const inventory = tree && this.#run.findings.attempt(top.template.file, () => inventoryOf(top, target.inFiles));
    const estate = inventory ?? { ...combineEstates([]), deployments: [unreadDeployment(top)] };
    return withUnreadInputs(estate, () => target.unread ?? []);
  }

  /** An import evaluates part of another stack, so findings are kept for all stacks together. */
  finish(estate: Estate): Estate {
    const { diagnostics, assumptions, lookups } = this.#run.findings;
    return { ...estate, diagnostics, assumptions, lookups };
  }
}

function unreadDeployment({ placement: { deployment, name } }: Stack): EvaluatedDeployment {
  const { id, root } = deployment;
  const incomplete = [`${root} could not be evaluated`];
  return { id, root, flavour: 'cloudformation', files: [root], stack: name, stateFiles: [], incomplete };
}
