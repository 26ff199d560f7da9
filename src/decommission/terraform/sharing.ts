import { posix } from 'node:path';
import {
  isConfigurationFile,
  localFolder,
  type ModuleLoader,
  sourceOf,
} from '../../frontends/terraform/config/loader.js';
import { AUTOMATIC_FILES, VARIABLE_FILE } from '../../frontends/terraform/config/root-inputs.js';
import type { DeploymentRun } from '../../frontends/terraform/run.js';
import { blocksOf } from '../../frontends/terraform/syntax/tree.js';
import { expectsWorkspaces, selectedFor } from '../../frontends/terraform/workspace-name.js';
import { addTo, groupBy } from '../../model/collections.js';
import type { EvaluatedDeployment } from '../../model/estate.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Repository } from '../patch/repository.js';

const LIST_THEM =
  'A patch would change those too. List every deployment of this root under `deployments:` in ack-adopt.yaml, and ' +
  'promote the same resources in each. To release this one alone, first give it a copy of the root, with the same ' +
  'backend and workspace.';

/** Who else uses each file and folder. No patch may change what another root plans. */
export class Sharing {
  /** By file, with links followed: the roots that read it. */
  readonly #readers = new Map<string, string[]>();
  #callCounts: Map<string, number> | undefined;
  /** By the nearest folder that has Terraform code: the variable files that no deployment reads. */
  #unreadVariables: ReadonlyMap<string, readonly string[]> | undefined;

  constructor(
    deployments: readonly EvaluatedDeployment[],
    private readonly workspace: Workspace,
    private readonly repository: Repository,
  ) {
    const rootsByFile = new Map<string, string[]>();
    for (const { root, files } of deployments) for (const file of files) addTo(rootsByFile, file, root);
    for (const [file, roots] of rootsByFile) {
      const target = repository.targetOf(file);
      this.#readers.set(target, [...new Set([...(this.#readers.get(target) ?? []), ...roots])]);
    }
  }

  /** Why this root's patch may not change the file where it is. */
  whyShared(file: string, root: string): string | undefined {
    const other = this.#readers.get(file)?.find((reader) => reader !== root);
    const isLinked = this.repository.targetOf(file) !== file || this.workspace.linksTo(file).length > 0;
    if (other === undefined && !isLinked && this.repository.holds(file)) return undefined;
    const how =
      other === undefined ? 'is shared through a link, or lies outside the repository' : `is read by ${other} too`;
    return `${file} would have to change, and ${how}. Give this root a copy of its own first.`;
  }

  /** Only a module inside the root's folder is, since the scan may have missed the other callers of any other. */
  isOwnModule(folder: string, root: string, loader: ModuleLoader): boolean {
    const isInside = this.workspace.isInside(folder, root);
    this.#callCounts ??= this.#countCalls(loader);
    const { files } = loader.load(folder);
    return isInside && this.#callCounts.get(folder) === 1 && files.every((file) => !this.whyShared(file, root));
  }

  /** The sign that a root has deployments besides these, with the remedy. */
  whyUnlisted(runs: readonly DeploymentRun[]): string | undefined {
    const known = new Set(runs.map((run) => run.deployment.workspace ?? selectedFor(run) ?? 'default'));
    for (const run of runs) {
      const { root, isListed, workspace = selectedFor(run) } = run.deployment;
      const other = this.workspace.list(posix.join(root, 'terraform.tfstate.d'))?.find((name) => !known.has(name));
      if (other !== undefined) return `Its root also has the workspace ${other}. ${LIST_THEM}`;
      if (isListed) continue;
      if (workspace !== undefined) return `Its root may have workspaces besides ${workspace}. ${LIST_THEM}`;
      if (expectsWorkspaces(run)) return `Its root is written for several workspaces. ${LIST_THEM}`;
    }
    const unused = this.#unusedSettings(runs);
    return unused && `${unused} suggests that its root has other deployments. ${LIST_THEM}`;
  }

  /** A variable or backend file that no deployment is given. If the user has listed them, it must be like one that is. */
  #unusedSettings(runs: readonly DeploymentRun[]): string | undefined {
    const given = runs.flatMap(({ deployment: { variables, backendConfig = [] } }) => [
      ...variables.flatMap((source) => ('file' in source ? source.file : [])),
      ...backendConfig,
    ]);
    const alike = given.flatMap((file) =>
      (this.workspace.list(posix.dirname(file)) ?? [])
        .filter((name) => posix.extname(name) === posix.extname(file) && /\.tfvars(\.json)?$|backend/.test(name))
        .filter((name) => !isConfigurationFile(name) && !AUTOMATIC_FILES.some((pattern) => pattern.test(name)))
        .map((name) => posix.join(posix.dirname(file), name)),
    );
    const names = new Set(given.map((file) => posix.basename(file)));
    const { root = '', isListed } = runs[0]?.deployment ?? {};
    const unread = this.#unreadVariablesOf(root).filter((file) => !isListed || names.has(posix.basename(file)));
    return [...alike, ...unread].find((file) => !given.includes(file) && !this.#readers.has(file));
  }

  #unreadVariablesOf(root: string): readonly string[] {
    const { workspace, repository } = this;
    const codeAround = (path: string): string => {
      const folder = posix.dirname(path);
      return folder === path || workspace.list(folder)?.some(isConfigurationFile) ? folder : codeAround(folder);
    };
    this.#unreadVariables ??= groupBy(
      workspace.files.filter((file) => VARIABLE_FILE.test(file) && !this.#readers.has(repository.targetOf(file))),
      codeAround,
    );
    return this.#unreadVariables.get(root) ?? [];
  }

  #countCalls(loader: ModuleLoader): Map<string, number> {
    const counts = new Map<string, number>();
    for (const caller of new Set(this.workspace.files.filter(isConfigurationFile).map(posix.dirname))) {
      for (const call of loader.load(caller).bodies?.flatMap(({ body }) => blocksOf(body, 'module')) ?? []) {
        const folder = localFolder(caller, sourceOf(call));
        if (folder === undefined) continue;
        counts.set(loader.canonical(folder), (counts.get(loader.canonical(folder)) ?? 0) + 1);
      }
    }
    return counts;
  }
}
