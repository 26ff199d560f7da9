import type { Deployment } from '../../model/deployment.js';
import { agree } from '../../model/environment.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Evaluated } from './evaluate.js';
import { stackFiles } from './project/configuration.js';
import type { Project } from './project/project.js';
import type { StackExport } from './project/stack-export.js';
import type { Peers, StackName, StackOutputs } from './sdk/stack.js';

/** The stacks of a run. One that another refers to is evaluated there and then, once. */
export class Stacks implements Peers {
  readonly #evaluated = new Map<string, Evaluated | undefined>();

  constructor(
    private readonly names: ReadonlyMap<string, StackName>,
    private readonly run: (id: string, peers: Peers) => Evaluated,
  ) {}

  /** Undefined while it is being evaluated. */
  evaluate(id: string): Evaluated | undefined {
    if (!this.#evaluated.has(id)) {
      this.#evaluated.set(id, undefined);
      this.#evaluated.set(id, this.run(id, this));
    }
    return this.#evaluated.get(id);
  }

  named({ organization, project, stack }: StackName): string[] {
    const isWanted = (name: StackName): boolean =>
      project !== undefined &&
      name.project === project &&
      name.stack === stack &&
      agree(name.organization, organization);
    return [...this.names].flatMap(([id, name]) => (isWanted(name) ? id : []));
  }

  outputsOf(id: string): StackOutputs | undefined {
    return this.evaluate(id)?.outputs;
  }
}

/** The stack is chosen as `Configuration` chooses it. */
export function stackNameOf(
  workspace: Workspace,
  deployment: Deployment,
  project: Project,
  stackExport: StackExport | undefined,
): StackName {
  const parts = deployment.stack?.split('/') ?? [];
  const [only, another] = stackFiles(workspace, project).keys();
  return {
    organization: parts.length > 1 ? parts[0] : undefined,
    project: project.name ?? stackExport?.project,
    stack: stackExport?.stack ?? parts.at(-1) ?? (another ? undefined : only),
  };
}
