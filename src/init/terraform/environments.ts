import { firstOf } from '../../text/first-of.js';
import type { Proposed, ProposedRoot } from '../proposal.js';
import type { BackendFacts } from './backend.js';
import type { EnvironmentFiles } from './environment-files.js';

export interface FoundWorkspace {
  readonly name: string;
  readonly source: string;
  /** Those that its declaration names. */
  readonly varFiles?: readonly string[];
}

/** What the files show of one Terraform root. */
export interface RootSigns {
  readonly root: string;
  readonly backend: BackendFacts;
  readonly workspaces: readonly FoundWorkspace[];
  /** Its code reads `terraform.workspace`, or its backend expects workspaces. */
  readonly usesWorkspaces: boolean;
  readonly files: EnvironmentFiles;
  readonly questions: readonly string[];
}

/** `app-prod` is the workspace of the environment `prod`. */
export function isWorkspaceOf(workspace: string, environment: string): boolean {
  return workspace === environment || ['-', '_'].some((joint) => workspace.endsWith(joint + environment));
}

/** Pairs workspaces, variable files and backend files by name. No two deployments are given one state. */
export function environmentsOf(signs: RootSigns): ProposedRoot {
  const { root, backend, workspaces, usesWorkspaces, files } = signs;
  const questions = [...signs.questions];
  const environments = [...new Set([...files.variables.keys(), ...files.backends.keys()])];
  const claimed = new Set<string>();

  function filesFor(environment: string | undefined): Required<Pick<Proposed, 'varFiles' | 'backendConfig'>> {
    const own = (groups: ReadonlyMap<string, readonly string[]>): readonly string[] =>
      (environment !== undefined && groups.get(environment)) || [];
    return {
      varFiles: [...files.sharedVariables, ...own(files.variables)],
      backendConfig: backend.isDeclared ? [...files.sharedBackends, ...own(files.backends)] : [],
    };
  }
  const isLocated = ({ backendConfig }: Pick<Proposed, 'backendConfig'>): boolean =>
    backend.isDeclared && (!backend.isPartial || Boolean(backendConfig?.length));

  const byWorkspace = workspaces.map(({ name, source, varFiles }): Proposed => {
    const [environment] = environments.filter((each) => isWorkspaceOf(name, each)).sort((a, b) => b.length - a.length);
    if (environment !== undefined) claimed.add(environment);
    const own = filesFor(environment);
    const chosen = varFiles?.length ? varFiles : own.varFiles;
    return { environment: name, workspace: name, ...own, varFiles: chosen, pullsState: isLocated(own), source };
  });

  const unclaimed = environments.filter((environment) => !claimed.has(environment));
  const isAlone = workspaces.length === 0 && unclaimed.length === 1 && !usesWorkspaces;
  const byFiles = unclaimed.map((environment): Proposed => {
    const own = filesFor(environment);
    const source = firstOf(
      [...(files.variables.get(environment) ?? []), ...(files.backends.get(environment) ?? [])],
      ', ',
    );
    const hasOwnState = files.backends.has(environment) ? !usesWorkspaces : isAlone;
    // A named deployment is given the local backend's file only by its workspace.
    const workspace = isAlone && !backend.isDeclared ? 'default' : undefined;
    return { environment, workspace, ...own, pullsState: hasOwnState && isLocated(own), source };
  });

  const deployments = [...byWorkspace, ...byFiles];
  if (deployments.length === 0) {
    const own = filesFor(undefined);
    deployments.push({ ...own, pullsState: isLocated(own) && !usesWorkspaces });
    if (usesWorkspaces) {
      questions.push(
        `In which workspaces is ${root} deployed? \`terraform workspace list\` says. ` +
          'Give each an entry under `deployments:`, with `root:`, `workspace:` and `state:`.',
      );
    }
  }
  const stateless = byFiles
    .filter(({ pullsState, workspace }) => !pullsState && !workspace)
    .map(({ environment = '' }) => environment);
  if (stateless.length > 0) {
    questions.push(
      `Is ${root} deployed as ${stateless.join(', ')}, and where is the state of each? ` +
        'Give each its `workspace:` or `backendConfig:`, and a `state:`.',
    );
  } else if (backend.isDeclared && !deployments.every(isLocated)) {
    questions.push(`Which file completes the backend of ${root}? Give it as \`backendConfig:\`, and add a \`state:\`.`);
  }
  const unused = files.unplaced.filter((file) => !deployments.some(({ varFiles }) => varFiles?.includes(file)));
  if (unused.length > 0) {
    questions.push(`Is ${root} deployed with ${unused.join(' or ')}? If so, add that to \`varFiles:\`.`);
  }
  return { root, tool: 'terraform', deployments, questions };
}
