import { posix } from 'node:path';
import type { Deployment } from '../../../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../../../model/diagnostic.js';
import { compareText } from '../../../model/json.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { type DeploymentsOf, type Found, notRoot } from '../../frontend.js';
import type { DeploymentRun, UnitCode } from '../run.js';
import type { Body } from '../syntax/tree.js';
import { Reading, UNIT_FILES } from './reading.js';
import { readStack, STACK_FILE } from './stacks.js';
import { type Outline, TerragruntUnit } from './unit.js';

interface UnitSearch {
  readonly deploymentsOf: DeploymentsOf;
  isNamed(root: string): boolean;
  /** Whether a folder has a backend, a provider or variable files of its own. */
  looksDeployed(folder: string): boolean;
}

/** The Terragrunt units of a scanned folder. */
export class TerragruntTree {
  readonly #workspace: Workspace;
  /** Makes a run whose findings are dropped, and which sees no other deployment. */
  readonly #trial: (deployment: Deployment) => DeploymentRun;
  /** By folder. */
  readonly #files = new Map<string, string>();
  readonly #stackFiles: readonly string[];
  readonly #bodies = new Map<string, Body>();
  readonly #tried = new Map<string, TerragruntUnit | undefined>();

  constructor(workspace: Workspace, trial: (deployment: Deployment) => DeploymentRun) {
    this.#workspace = workspace;
    this.#trial = trial;
    // What `terragrunt scaffold` fills in is not yet HCL.
    const files = workspace.files.filter((file) => !file.split('/').includes('.boilerplate'));
    for (const file of files) if (UNIT_FILES.includes(posix.basename(file))) this.#files.set(posix.dirname(file), file);
    this.#stackFiles = files.filter((file) => posix.basename(file) === STACK_FILE);
  }

  /** Undefined if the run's root is no unit. */
  unitOf(run: DeploymentRun): TerragruntUnit | undefined {
    const file = this.#files.get(run.deployment.root);
    return file === undefined ? undefined : new TerragruntUnit(file, new Reading(run, this.#bodies));
  }

  /** The unit as far as it can be read without its dependencies. */
  alone(deployment: Deployment): UnitCode | undefined {
    return this.#alone(deployment);
  }

  /** Takes the roots that Terraform's files alone suggest, adds the units, and removes the modules of those. */
  withUnits(found: Found, search: UnitSearch): Found {
    const diagnostics = [...found.diagnostics, ...this.#workspace.files.flatMap(misspeltName)];
    if (this.#files.size + this.#stackFiles.length === 0) return { ...found, diagnostics };
    const outlines = search.deploymentsOf([...this.#files.keys()]).flatMap((deployment) => {
      const outline = this.#files.has(deployment.root) ? this.#alone(deployment)?.outline : undefined;
      return outline ? [{ root: deployment.root, ...outline }] : [];
    });
    const isTemplate = this.#readStacks(search, diagnostics);
    const included = new Set(outlines.flatMap(({ includes }) => includes));

    const units = outlines.filter(({ root, hasOwnFiles, isEmpty }) => {
      const file = this.#files.get(root) ?? root;
      if (search.isNamed(root)) return true;
      if (isTemplate(root, file) || (included.has(file) && !hasOwnFiles)) return false;
      if (isEmpty) diagnostics.push(notRoot(root, 'it has no Terraform files and no source', file));
      return !isEmpty;
    });
    const plain = found.roots.filter((root) => {
      if (this.#files.has(root)) return false;
      if (search.isNamed(root)) return true;
      if (outlines.some(({ moduleFolder, callees }) => moduleFolder === root || callees.includes(root))) return false;
      const because = whyModule(root, outlines, search);
      if (because) diagnostics.push(notRoot(root, because));
      return !because;
    });
    return { roots: [...new Set([...plain, ...units.map(({ root }) => root)])].sort(compareText), diagnostics };
  }

  #alone(deployment: Deployment): TerragruntUnit | undefined {
    const { id, root } = deployment;
    if (!this.#files.has(root)) return undefined;
    if (!this.#tried.has(id)) this.#tried.set(id, this.unitOf(this.#trial(deployment)));
    return this.#tried.get(id);
  }

  /** Gives the test of whether a unit or stack is only what stacks copy. */
  #readStacks({ deploymentsOf }: UnitSearch, diagnostics: Diagnostic[]): (folder: string, file: string) => boolean {
    const workspace = this.#workspace;
    const stacks = this.#stackFiles.flatMap((file) => {
      const folder = posix.dirname(file);
      const deployment = deploymentsOf([folder]).find(({ root }) => root === folder);
      return deployment ? { file, folder, ...readStack(file, new Reading(this.#trial(deployment), this.#bodies)) } : [];
    });
    const templates = stacks.flatMap((stack) => stack.templates);
    const isTemplate = (folder: string, file: string): boolean => {
      if (stacks.length === 0 || workspace.hasFile(posix.join(folder, 'terragrunt.values.hcl'))) return false;
      if (templates.some((template) => `${folder}/`.startsWith(`${template}/`))) return true;
      // A stack may name its own repository by URL.
      return /^[^#\n]*(?<![\w.])values\.[a-z_]/im.test(unlessUnreadable(() => workspace.skimText(file)) ?? '');
    };
    for (const stack of stacks) if (!isTemplate(stack.folder, stack.file)) diagnostics.push(...stack.diagnostics);
    return isTemplate;
  }
}

/** Terragrunt finds such a file only where the disk ignores case. */
function misspeltName(file: string): Diagnostic[] {
  const name = posix.basename(file);
  const right = name.toLowerCase();
  if (name === right || ![...UNIT_FILES, STACK_FILE].includes(right)) return [];
  const message = `${file} was not read, because its name is not in lower case.`;
  return [
    { severity: 'warning', code: 'misspelt-unit', message, remedy: `Rename it to ${right}.`, at: { file, line: 1 } },
  ];
}

/** Why a folder that no unit names by path is a module all the same. */
function whyModule(folder: string, outlines: readonly Outline[], { looksDeployed }: UnitSearch): string | undefined {
  const subfolders = outlines.flatMap(({ remoteSubfolder }) => remoteSubfolder ?? []);
  const isDownloaded = "a Terragrunt unit's source names a folder of that path";
  if (subfolders.some((subfolder) => subfolder === folder && subfolder.includes('/'))) return isDownloaded;
  if (looksDeployed(folder)) return undefined;
  if (subfolders.some((subfolder) => `/${folder}`.endsWith(`/${subfolder}`))) return isDownloaded;
  const modules = [...outlines.flatMap(({ moduleFolder }) => moduleFolder ?? []), ...subfolders];
  const shelves = modules.map(posix.dirname).filter((shelf) => shelf !== '.' && !shelf.endsWith('..'));
  const isShelved = /(^|\/)modules\//.test(folder) || shelves.some((shelf) => folder.startsWith(`${shelf}/`));
  return isShelved ? 'it lies among the modules of a Terragrunt tree, and has no backend or provider' : undefined;
}
