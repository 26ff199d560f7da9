import type { StateFiles } from '../frontends/frontend.js';
import type { Discovery } from '../model/aws-call.js';
import type { Deployment, RootSettings } from '../model/deployment.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { assignStates } from './states.js';

export interface DeploymentInput {
  readonly discovery: Discovery;
  readonly stateFiles: readonly string[];
  settingsFor(root: string): RootSettings;
}

interface Defined {
  readonly deployments: readonly Deployment[];
  readonly diagnostics: readonly Diagnostic[];
  /** By deployment id: the errors of the state files that it had to do without. */
  readonly unread: ReadonlyMap<string, readonly Diagnostic[]>;
}

/** One deployment for each root, and one for each state file that stands without code. */
export function defineDeployments(
  roots: readonly string[],
  states: StateFiles | undefined,
  input: DeploymentInput,
): Defined {
  const stateless = roots.map((root) => deploymentOf(root, input));
  if (!states) return { deployments: stateless, diagnostics: [], unread: new Map() };

  const files = { loose: input.stateFiles, namedFor: ({ root }: Deployment) => input.settingsFor(root).stateFiles };
  const { deployments, standalone, diagnostics, unread } = assignStates(stateless, files, states);
  const codeless = standalone.map((file) => ({ ...deploymentOf(file, input), state: file }));
  return { deployments: [...deployments, ...codeless], diagnostics, unread };
}

function deploymentOf(root: string, input: DeploymentInput): Deployment {
  const { variables, parameterFiles, stack, region, account } = input.settingsFor(root);
  return {
    id: root,
    root,
    variables,
    parameterFiles,
    state: undefined,
    stack,
    region: region ?? input.discovery.defaultRegion,
    account: account ?? input.discovery.account,
  };
}
