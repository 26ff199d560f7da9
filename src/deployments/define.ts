import type { Frontend } from '../frontends/frontend.js';
import { type Discovery, discoveryIn } from '../model/aws-call.js';
import { type Deployment, type DeploymentSettings, unnamedId } from '../model/deployment.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { assignStates } from './states.js';

export interface DeploymentInput {
  readonly discovery: Discovery;
  readonly stateFiles: readonly string[];
  /** The names under `deployments:` that have this root. */
  namesFor?(root: string): readonly string[];
  /** By deployment id, or by root. */
  settingsFor(deployment: string): DeploymentSettings;
}

interface Defined {
  readonly deployments: readonly Deployment[];
  readonly diagnostics: readonly Diagnostic[];
  /** By deployment id: the errors of the state files that it had to do without. */
  readonly unread: ReadonlyMap<string, readonly Diagnostic[]>;
}

/** The deployments that are named for each root, or else one, and one for each state file that stands without code. */
export function defineDeployments(
  roots: readonly string[],
  { states, hasWorkspaces }: Pick<Frontend, 'states' | 'hasWorkspaces'>,
  input: DeploymentInput,
): Defined {
  const stateless = roots.flatMap((root) => {
    const names = input.namesFor?.(root) ?? [];
    if (names.length > 0) return names.map((id): Deployment => ({ ...deploymentOf(id, root, input), isListed: true }));
    return deploymentOf(unnamedId(root, hasWorkspaces ? input.settingsFor(root).workspace : undefined), root, input);
  });
  if (!states) return { deployments: stateless, diagnostics: [], unread: new Map() };

  const files = {
    loose: input.stateFiles,
    namedFor: ({ id }: Deployment) => input.settingsFor(id).stateFiles,
    statedAccount: ({ id }: Deployment) => input.settingsFor(id).statedAccount,
  };
  const { deployments, standalone, diagnostics, unread } = assignStates(stateless, files, states);
  const codeless = standalone.map((file) => ({ ...deploymentOf(file, file, input), state: file }));
  return { deployments: [...deployments, ...codeless], diagnostics, unread };
}

function deploymentOf(id: string, root: string, input: DeploymentInput): Deployment {
  const { variables, env, parameterFiles, stack, workspace, backendConfig, region, account } = input.settingsFor(id);
  return {
    id,
    root,
    variables,
    env,
    parameterFiles,
    state: undefined,
    stack,
    workspace,
    backendConfig,
    ...placeOf({ region, account }, input.discovery),
  };
}

type Place = Pick<Deployment, 'region' | 'account'>;

/** Where the user said, or else where discovery ran. */
export function placeOf({ region, account }: Place, discovery: Discovery): Place {
  return {
    region: region ?? discoveryIn(discovery, account).defaultRegion ?? discovery.defaultRegion,
    account: account ?? discovery.account,
  };
}
