import path from 'node:path';
import type { Deployment } from '../../../model/deployment.js';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { StateFiles, StateMatcher } from '../../frontend.js';
import { isClusterExport, isStackExport, isTerraformState, notState } from '../../state-files.js';
import type { Project } from './project.js';
import { parseStackExport, type StackExport } from './stack-export.js';

/** The stack exports of a run, each parsed once. */
export class ExportFiles implements StateFiles {
  readonly #parsed = new Map<string, StackExport | undefined>();
  /** Given by `--state`, by file. */
  readonly #loose = new Map<string, StackExport>();

  constructor(
    private readonly workspace: Workspace,
    /** Those with a `Pulumi.yaml`, by that file. */
    private readonly projects: ReadonlyMap<string, Project>,
  ) {}

  /** Undefined for another tool's state. Throws an `InputError`. */
  read(file: string): StackExport | undefined {
    if (!this.#parsed.has(file) && !isClusterExport(this.workspace, file)) {
      const json = this.workspace.readJson(file);
      if (!isStackExport(json) && !isTerraformState(json)) throw notState(file);
      this.#parsed.set(file, parseStackExport(json, file));
    }
    return this.#parsed.get(file);
  }

  /** One that cannot be read is reported when it is matched. */
  readLoose(files: readonly string[]): void {
    for (const file of files) {
      const stackExport = unlessUnreadable(() => this.read(file));
      if (stackExport) this.#loose.set(file, stackExport);
    }
  }

  accepts(file: string): boolean {
    return this.read(file) !== undefined;
  }

  /** Each deployment in turn takes one export of its project: that of its stack, or else the first. */
  matcher(deployments: readonly Deployment[]): StateMatcher {
    const named = new Set(deployments.map(({ state }) => state));
    const programs = new Set(deployments.flatMap(({ root }) => (this.projects.has(root) ? [] : [root])));
    const owners = new Map<string, Deployment>();
    for (const deployment of deployments.filter(({ state }) => state === undefined)) {
      const { root, stack } = deployment;
      const isOnlyProgram = programs.size === 1 && programs.has(root);
      const fitting = this.#exportsOf(root, isOnlyProgram).filter(({ file }) => !named.has(file) && !owners.has(file));
      const chosen = fitting.find((each) => each.stack === stack?.split('/').at(-1)) ?? fitting[0];
      if (chosen) owners.set(chosen.file, deployment);
    }
    return (file) => {
      const owner = owners.get(file);
      if (owner) return [owner];
      return this.accepts(file) ? [] : undefined;
    };
  }

  /** Projects that share a name each take only the exports in their own folder. */
  #exportsOf(root: string, isOnlyProgram: boolean): StackExport[] {
    const name = this.projects.get(root)?.name;
    const namesakes = [...this.projects.values()].filter((project) => project.name === name);
    return [...this.#loose.values()].filter(({ file, project }) => {
      const isOfProject = name === undefined ? isOnlyProgram : project === name;
      return isOfProject && (namesakes.length <= 1 || this.workspace.isInside(file, path.posix.dirname(root)));
    });
  }
}
