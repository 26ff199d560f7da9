import { posix, sep } from 'node:path';
import type { FrontendInput } from '../../frontends/frontend.js';
import { isConfigurationFile, ModuleLoader } from '../../frontends/terraform/config/loader.js';
import { looksDeployed } from '../../frontends/terraform/roots.js';
import { UNIT_FILES } from '../../frontends/terraform/terragrunt/reading.js';
import { selectedWorkspace } from '../../frontends/terraform/workspace-name.js';
import { unlessUnreadable } from '../../model/diagnostic.js';
import { OPTIONS } from '../../request/options.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ProposedRoot } from '../proposal.js';
import { type BackendFacts, backendFacts } from './backend.js';
import { type DeclaredWorkspace, declaredWorkspaces, runsIn } from './declared-workspaces.js';
import { EnvironmentFileIndex } from './environment-files.js';
import { environmentsOf, type FoundWorkspace, isWorkspaceOf } from './environments.js';
import { evaluatorOf, withoutUnworkable } from './trials.js';
import { workspacesInCode } from './workspaces-in-code.js';

interface Search {
  readonly input: FrontendInput;
  readonly loader: ModuleLoader;
  readonly index: EnvironmentFileIndex;
  readonly declared: readonly DeclaredWorkspace[];
}

export async function proposeTerraform(roots: readonly string[], input: FrontendInput): Promise<ProposedRoot[]> {
  const { workspace } = input;
  const loader = new ModuleLoader(workspace);
  const units = new Set(workspace.files.filter((file) => UNIT_FILES.includes(posix.basename(file))).map(posix.dirname));
  const plain = roots.filter((root) => !units.has(root));
  const codeFolders = new Set([...workspace.files.filter(isConfigurationFile).map(posix.dirname), ...units]);
  const index = new EnvironmentFileIndex(workspace.files, plain, codeFolders);
  const declared = plain.flatMap((root) => loader.load(root).config ?? []).flatMap(declaredWorkspaces);

  const proposed: ProposedRoot[] = [];
  for (const root of roots) {
    await input.startReading(root);
    proposed.push(
      units.has(root)
        ? { root, tool: 'terragrunt', deployments: [{ pullsState: true }], questions: [] }
        : proposeRoot(root, { input, loader, index, declared }),
    );
  }
  return proposed;
}

/** The `workspace` option is what `terraform.workspace` gives, which is not always a name to select. */
export function selectsWorkspace(workspace: Workspace, root: string): boolean {
  return !backendFacts(new ModuleLoader(workspace).load(root).config).hasOneWorkspace;
}

function proposeRoot(root: string, search: Search): ProposedRoot {
  const { config, errors } = search.loader.load(root);
  const backend = backendFacts(config);
  const questions = errors
    .slice(0, 1)
    .map(({ message }) => `How is ${root} deployed? Its code cannot be read: ${message}`);
  const inCode =
    config && !backend.hasOneWorkspace
      ? workspacesInCode(config, evaluatorOf(root, search.input, search.loader))
      : undefined;

  const declared = backend.isHosted ? hostedWorkspaces(root, backend, search, questions) : [];
  const local = backend.isHosted ? [] : localWorkspaces(root, backend, search.input.workspace, inCode?.names ?? []);
  const isListed = declared.length + local.length > 0;
  const hinted = isListed || backend.hasOneWorkspace ? [] : hintedWorkspaces(root, inCode?.names ?? [], search);
  const all = [...declared, ...local, ...hinted].filter(({ name }) => OPTIONS.workspace.format.pattern.test(name));
  const workspaces = all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
  if (!isListed && workspaces.length > 0) {
    questions.push(`Are these the workspaces of ${root}? Only its backend knows: \`terraform workspace list\` says.`);
  }
  if (/(^|\/)modules(\/|$)/.test(root) && !looksDeployed(root, { ...search.input, loader: search.loader })) {
    questions.push(
      `Is ${root} deployed by itself? It looks like a module that nothing calls. If not, add it to \`exclude:\`.`,
    );
  }
  if (backend.isHosted) {
    questions.push(`Does HCP Terraform set variables for ${root}? Give them under \`vars:\`, or defaults stand in.`);
  }

  const files = search.index.of(root, (environment) => workspaces.some(({ name }) => isWorkspaceOf(name, environment)));
  const usesWorkspaces = backend.expectsWorkspaces || (inCode?.readsWorkspace ?? false);
  const proposed = environmentsOf({ root, backend, workspaces, usesWorkspaces, files, questions });
  return hinted.length > 1 ? withoutUnworkable(proposed, search.input, search.loader) : proposed;
}

function hostedWorkspaces(root: string, backend: BackendFacts, search: Search, questions: string[]): FoundWorkspace[] {
  const folder = search.input.workspace.absolute(root).split(sep).join('/');
  const own = search.declared.filter((each) => runsIn(each, folder) && each.name.startsWith(backend.prefix));
  return own
    .filter(({ name }) => backend.workspace === undefined || name === backend.workspace)
    .map(({ name, varFiles, place }) => {
      for (const file of varFiles.filter((each) => search.index.endingIn(each) === undefined)) {
        questions.push(`Which file is ${file}, which ${place} gives to ${name}? Add it to \`varFiles:\`.`);
      }
      const found = varFiles.flatMap((file) => search.index.endingIn(file) ?? []);
      return { name: name.slice(backend.prefix.length), varFiles: found, source: `the workspace at ${place}` };
    });
}

/** The local backend's folders. Those beside another backend are left over from before it. */
function localWorkspaces(
  root: string,
  backend: BackendFacts,
  workspace: Workspace,
  inCode: readonly string[],
): FoundWorkspace[] {
  if (!backend.isLocal) return [];
  const folder = posix.join(root, 'terraform.tfstate.d');
  const named = (workspace.list(folder) ?? []).map((name) => ({ name, source: `${folder}/${name}/terraform.tfstate` }));
  const hasState = ({ source }: FoundWorkspace): boolean => workspace.hasFile(source) && !workspace.isEmpty(source);
  const others = named.filter(hasState);
  const unnamed = { name: 'default', source: posix.join(root, 'terraform.tfstate') };
  return others.length + inCode.length > 0 && hasState(unnamed) ? [unnamed, ...others] : others;
}

function hintedWorkspaces(root: string, inCode: readonly string[], { input }: Search): FoundWorkspace[] {
  const selected = unlessUnreadable(() => selectedWorkspace(input.workspace, root)) ?? 'default';
  return [
    ...inCode.map((name) => ({ name, source: "the code's use of terraform.workspace" })),
    ...(selected === 'default' ? [] : [{ name: selected, source: 'the workspace that is selected' }]),
  ];
}
