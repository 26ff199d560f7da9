import path from 'node:path';
import type { Deployment } from '../../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../../model/diagnostic.js';
import type { Estate } from '../../model/estate.js';
import { InternalError } from '../../model/internal-error.js';
import { type DeploymentsOf, type Found, type Frontend, type FrontendInput, notRoot } from '../frontend.js';
import { type Detected, isProgramFile, nearest, usesAws } from './detect.js';
import { type Evaluated, evaluateDeployment, type Prepared, parserFor } from './evaluate.js';
import { stackFiles } from './project/configuration.js';
import { ExportFiles } from './project/export-files.js';
import { type Project, projectOfFile, readProject } from './project/project.js';
import type { Peers, StackName } from './sdk/stack.js';
import { Stacks, stackNameOf } from './stacks.js';

const { basename, dirname } = path.posix;
const USUAL_ENTRY = /^(index\.[mc]?[jt]s|__main__\.py)$/;

/** A root is a project, a program without one, or a stack export alone. A deployment is one of its stacks. */
export class PulumiFrontend implements Frontend {
  readonly states: ExportFiles;
  /** Those with a `Pulumi.yaml`, by that file. */
  readonly #projects = new Map<string, Project>();
  /** What `find` had to evaluate already, by the deployment's JSON. */
  readonly #evaluated = new Map<string, Evaluated>();
  #linked: readonly Deployment[] = [];
  #stacks: Stacks | undefined;

  constructor(
    private readonly input: FrontendInput,
    private readonly detected: Detected,
  ) {
    this.states = new ExportFiles(input.workspace, this.#projects);
  }

  async find(deploymentsOf: DeploymentsOf): Promise<Found> {
    const { projectFiles, exportFiles } = this.detected;
    this.states.readLoose(exportFiles);
    const diagnostics: Diagnostic[] = [];
    for (const file of projectFiles) {
      const project = unlessUnreadable(() => readProject(this.input.workspace, file), diagnostics);
      const unread = { unreadable: 'the project cannot be read', error: diagnostics.at(-1) };
      this.#projects.set(file, project ?? projectOfFile(file, unread));
    }
    const entries = await this.#entriesOf(await this.#filesOfNoProject(deploymentsOf), deploymentsOf);
    const lenders = projectFiles.filter((file) => this.#onlyLendsFiles(file));
    diagnostics.push(...lenders.map((file) => notRoot(file, 'other folders link to it')));
    return { roots: [...projectFiles.filter((file) => !lenders.includes(file)), ...entries], diagnostics };
  }

  /** Other projects are links to it, and it has no stack of its own. */
  #onlyLendsFiles(file: string): boolean {
    const { workspace, isNamed } = this.input;
    const project = this.#projects.get(file);
    const isLent = workspace.linksTo(file).some((link) => this.#projects.has(link));
    return isLent && !isNamed(file) && project !== undefined && stackFiles(workspace, project).size === 0;
  }

  link(deployments: readonly Deployment[]): void {
    this.#linked = deployments;
  }

  async evaluate({ id }: Deployment): Promise<Estate> {
    this.#stacks ??= await this.#stacksOf(this.#linked);
    const evaluated = this.#stacks.evaluate(id);
    if (!evaluated) throw new InternalError('A Pulumi stack was evaluated twice at once.');
    return evaluated.estate;
  }

  async #stacksOf(deployments: readonly Deployment[]): Promise<Stacks> {
    const prepared = new Map<string, Prepared>();
    const names = new Map<string, StackName>();
    for (const deployment of deployments) {
      const one = await this.#prepare(deployment);
      prepared.set(deployment.id, one);
      names.set(deployment.id, stackNameOf(this.input.workspace, deployment, one.project, one.stackExport));
    }
    return new Stacks(names, (id, peers) => {
      const one = prepared.get(id);
      if (!one) throw new InternalError('A Pulumi deployment was used before it was linked.');
      return this.#evaluated.get(JSON.stringify(one.deployment)) ?? evaluateDeployment(this.input, one, peers);
    });
  }

  async #prepare(deployment: Deployment): Promise<Prepared> {
    const { root, state } = deployment;
    const project = this.#projects.get(root) ?? projectOfFile(root, root === state ? {} : { entry: root });
    const stackExport = state === undefined ? undefined : this.states.read(state);
    const parse = project.entry ? await parserFor(this.input, project.entry) : undefined;
    return { deployment, project, stackExport, parse };
  }

  /** Evaluates a candidate by itself. The result is kept, unless it would differ once other stacks can be read. */
  async #try(deployment: Deployment): Promise<Estate> {
    let isAlone = true;
    const nobody: Peers = {
      named() {
        isAlone = false;
        return [];
      },
      outputsOf: () => undefined,
    };
    const evaluated = evaluateDeployment(this.input, await this.#prepare(deployment), nobody);
    if (isAlone) this.#evaluated.set(JSON.stringify(deployment), evaluated);
    return evaluated.estate;
  }

  /** Notes the files in a project's folder that no project imports. */
  finish(estate: Estate): Estate {
    const { workspace } = this.input;
    const folders = new Set(this.detected.projectFiles.map(dirname));
    const reached = new Set(estate.deployments.flatMap(({ root, files }) => (this.#projects.has(root) ? files : [])));
    const unimported = workspace.files.filter(
      (file) =>
        isProgramFile(file) &&
        ![file, ...workspace.linksTo(file)].some((each) => reached.has(each)) &&
        nearest(folders, file) &&
        usesAws(workspace, file),
    );
    return { ...estate, diagnostics: [...unimported.map(notImported), ...estate.diagnostics] };
  }

  /** A project may import files from outside its folder. */
  async #filesOfNoProject(deploymentsOf: DeploymentsOf): Promise<string[]> {
    const files = new Set(this.detected.looseFiles);
    for (const deployment of deploymentsOf(this.detected.projectFiles)) {
      if (files.size === 0) break;
      await this.input.startReading(deployment.id);
      const estate = await this.#try(deployment);
      const read = new Set(filesOf(estate));
      for (const file of files) {
        if (read.has(file) || this.input.workspace.linksTo(file).some((link) => read.has(link))) files.delete(file);
      }
    }
    return [...files];
  }

  /** Without a `Pulumi.yaml`, a program is a file that no other imports. Only reading them tells. */
  async #entriesOf(files: readonly string[], deploymentsOf: DeploymentsOf): Promise<string[]> {
    const folders = new Set(files.flatMap((file) => [dirname(file), dirname(dirname(file))]));
    const usual = this.input.workspace.files.filter(
      (file) => USUAL_ENTRY.test(basename(file)) && folders.has(dirname(file)),
    );
    const candidates = new Set([...usual, ...files]);
    if (candidates.size <= 1) return [...candidates];

    const loose = new Set(files);
    const entries = new Set<string>();
    const imported = new Set<string>();
    for (const deployment of deploymentsOf([...candidates])) {
      const entry = deployment.root;
      if (!candidates.has(entry) || imported.has(entry)) continue;
      await this.input.startReading(entry);
      const reached = filesOf(await this.#try({ ...deployment, state: undefined }));
      if (!reached.some((file) => loose.has(file))) continue;
      entries.add(entry);
      for (const file of reached) if (file !== entry) imported.add(file);
    }
    return [...entries].filter((entry) => !imported.has(entry));
  }
}

function filesOf({ deployments }: Estate): string[] {
  return deployments.flatMap(({ files }) => files);
}

function notImported(file: string): Diagnostic {
  return {
    severity: 'note',
    code: 'not-imported',
    message: `No Pulumi program imports ${file}, so any resources in it are not in the inventory.`,
    at: { file, line: 1 },
  };
}
