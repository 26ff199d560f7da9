import { openWorkspace } from '../compile.js';
import { type DeploymentInput, defineDeployments } from '../deployments/define.js';
import { loadCloudFormation } from '../frontends/cloudformation/index.js';
import type { FrontendInput, FrontendLoader } from '../frontends/frontend.js';
import { loadPulumi } from '../frontends/pulumi/index.js';
import { loadTerraform } from '../frontends/terraform/index.js';
import { NO_DISCOVERY } from '../model/aws-call.js';
import { own } from '../model/collections.js';
import { type Diagnostic, UsageError } from '../model/diagnostic.js';
import type { Request } from '../request/request.js';
import { CONFIG_NAME, Settings } from '../request/settings.js';
import { unknownRoots } from '../request/unused-inputs.js';
import { CONFIG_FILE, PROPOSED_CONFIG, PULL_SCRIPT, STATE_FOLDER } from '../workspace/init-paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { ACCOUNT_QUESTION, configText } from './config-text.js';
import { checkInside, create, type InitFile, refresh } from './files.js';
import { withNames } from './names.js';
import type { ProposedRoot, Tool } from './proposal.js';
import { hasWork, type Pull, pullScript } from './pull-script.js';
import { proposeCloudFormation, proposePulumi } from './stacks.js';
import { proposeTerraform, selectsWorkspace } from './terraform/index.js';

type Proposer = (roots: readonly string[], input: FrontendInput) => ProposedRoot[] | Promise<ProposedRoot[]>;

const FLAVOURS: readonly (readonly [FrontendLoader, Proposer])[] = [
  [loadTerraform, proposeTerraform],
  [loadCloudFormation, proposeCloudFormation],
  [loadPulumi, proposePulumi],
];

export type InitRequest = Pick<Request, 'directory' | 'allowedFolders' | 'onProgress'>;

export interface FoundDeployment {
  readonly deployment: string;
  readonly root: string;
  readonly tool: Tool;
  readonly workspace?: string;
  readonly stack?: string;
  readonly varFiles?: readonly string[];
  readonly state?: string;
}

export interface Initialised {
  readonly workspace: Workspace;
  /** What the files show, whatever the user's own `ack-adopt.yaml` says. */
  readonly deployments: readonly FoundDeployment[];
  readonly questions: readonly string[];
  readonly files: readonly InitFile[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Finds the deployments, writes `ack-adopt.yaml` unless there is one, and writes the script that follows from it. */
export async function initialise(request: InitRequest): Promise<Initialised> {
  const workspace = openWorkspace(request);
  const diagnostics = [...workspace.diagnostics];
  const roots = withNames(await propose(request, workspace, diagnostics));
  if (roots.length === 0) {
    throw new UsageError(
      `No CloudFormation, Terraform, Terragrunt or Pulumi code was found in ${request.directory}. ` +
        'Crossplane, a state file, a deployed stack and tags need no init: start with `generate`.',
    );
  }
  checkInside(workspace, STATE_FOLDER);

  const text = configText(roots);
  const config = create(workspace, workspace.list('.')?.find((file) => CONFIG_NAME.test(file)) ?? CONFIG_FILE, text);
  const files = [config];
  if (config.outcome === 'kept') files.push(refresh(workspace, PROPOSED_CONFIG, text));

  const settings = await Settings.read(request, workspace);
  diagnostics.push(
    ...unknownRoots(
      settings,
      roots.map(({ root }) => root),
    ),
  );
  const pulls = roots.flatMap((root) => pullsOf(root, settings, workspace)).filter(hasWork);
  if (pulls.length > 0) {
    create(workspace, `${STATE_FOLDER}/.gitignore`, '*\n');
    files.push(refresh(workspace, PULL_SCRIPT, pullScript(pulls)));
  }
  const deployments = roots.flatMap(({ root, tool, deployments: own }) =>
    own.map(({ id, workspace, stack, varFiles, state }) => ({
      deployment: id,
      root,
      tool,
      workspace,
      stack,
      varFiles,
      state,
    })),
  );
  const questions = [ACCOUNT_QUESTION, ...roots.flatMap((root) => root.questions)];
  return { workspace, deployments, questions, files, diagnostics };
}

/** The roots are those that `generate` finds. */
async function propose(request: InitRequest, workspace: Workspace, diagnostics: Diagnostic[]): Promise<ProposedRoot[]> {
  const settings = await Settings.read(request, workspace);
  const input: FrontendInput & DeploymentInput = {
    workspace,
    discovery: NO_DISCOVERY,
    stateFiles: [],
    settingsFor: (id) => ({ ...settings.forDeployment(id), stateFiles: [] }),
    isNamed: (root) => settings.hasOptionsFor(root),
    startReading: async (name) => request.onProgress?.(`Reading ${name}`),
  };
  const proposed: ProposedRoot[] = [];
  for (const [load, proposeFor] of FLAVOURS) {
    const found = await (await load(input))?.find((roots) => defineDeployments(roots, {}, input).deployments);
    diagnostics.push(...(found?.diagnostics ?? []));
    if (found?.roots.length) proposed.push(...(await proposeFor(found.roots, input)));
  }
  return proposed;
}

/** From the file and not from the proposal, so that the user's answers count. */
function pullsOf({ root, tool }: ProposedRoot, settings: Settings, workspace: Workspace): Pull[] {
  const names = settings.namesFor(root);
  const isSelected = tool !== 'terraform' || selectsWorkspace(workspace, root);
  return (names.length > 0 ? names : [root]).map((id) => {
    const chosen = settings.get(tool === 'pulumi' ? 'stack' : 'workspace', id);
    return {
      id,
      root,
      tool,
      state: settings.pulledState(id),
      selects: isSelected ? chosen : undefined,
      backendConfig: settings.get('backendConfig', id) ?? [],
      env: settings.get('env', id) ?? {},
      profile: own(settings.get('accounts'), settings.get('account', id) ?? '')?.profile,
    };
  });
}
