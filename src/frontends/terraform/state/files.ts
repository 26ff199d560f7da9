import { posix } from 'node:path';
import type { Deployment } from '../../../model/deployment.js';
import { InputError } from '../../../model/diagnostic.js';
import { printableText } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { StateFiles, StateMatcher } from '../../frontend.js';
import { isClusterExport, isStackExport, unusedState } from '../../state-files.js';
import { localFolder, type ModuleLoader, sourceOf } from '../config/loader.js';
import type { ModuleConfig } from '../config/module.js';
import type { UnitCode } from '../run.js';
import { selectedWorkspace } from '../workspace-name.js';
import { accountOf } from './account.js';
import { parseState, type State } from './read.js';
import type { StateNode } from './tree.js';

/** The state files of a run. */
export class TerraformStates implements StateFiles {
  readonly #parsed = new Map<string, State>();

  constructor(
    private readonly workspace: Workspace,
    private readonly loader: ModuleLoader,
    private readonly unitOf: (deployment: Deployment) => UnitCode | undefined,
  ) {}

  /** Evaluation moves and claims a state's entries, so no two deployments get the same copy. */
  take(file: string): State | undefined {
    const state = this.#read(file);
    this.#parsed.delete(file);
    return state;
  }

  /** Whether a root is a state file, which is then read without code. Any other is a folder. */
  isRoot(root: string): boolean {
    return this.workspace.hasFile(root);
  }

  accepts(file: string): boolean {
    return this.#read(file) !== undefined;
  }

  accountOf(file: string): string | undefined {
    const state = this.#read(file);
    return state && accountOf(state.tree);
  }

  matcher(deployments: readonly Deployment[]): StateMatcher {
    const withCode = deployments.filter(({ root }) => !this.isRoot(root));
    return (file) => {
      const state = this.#read(file);
      if (!state) return undefined;
      const own = deployments.filter(({ root }) => root === file);
      if (own.length > 0 || withCode.length === 0) return own;
      const best = bestMatches(state, withCode, (each) => this.#overlap(state, each));
      if (best.length > 0) return best;
      const remedy =
        'Give it under its root in ack-adopt.yaml. To read it without code, name the file itself under `roots:`.';
      throw new InputError({ ...unusedState(file, 'it matches no Terraform root'), remedy });
    };
  }

  /** The local backend's file for the selected workspace. */
  defaultFor(deployment: Deployment): string | undefined {
    const { id, root, workspace: named } = deployment;
    if (this.isRoot(root)) return root;
    // One of several deployments of a root is known to own that file only by its workspace.
    if (named === undefined && id !== root) return undefined;
    const unit = this.unitOf(deployment);
    const selected =
      named ??
      printableText(unit?.workspace) ??
      selectedWorkspace(this.workspace, unit?.workingFolder ?? root) ??
      'default';
    const configured = selected === 'default' ? unit?.localState : undefined;
    if (configured !== undefined) return this.workspace.hasFile(configured) ? configured : undefined;
    return (unit && this.#localState(unit.workingFolder, selected)) ?? this.#localState(root, selected);
  }

  #overlap({ tree }: State, deployment: Deployment): number {
    const { config } = this.unitOf(deployment)?.module ?? this.loader.load(deployment.root);
    return overlap(tree, config, this.loader);
  }

  #localState(root: string, selected: string): string | undefined {
    const { workspace } = this;
    const folder = selected === 'default' ? root : posix.join(root, 'terraform.tfstate.d', selected);
    const name = workspace.list(folder)?.find((candidate) => candidate.toLowerCase() === 'terraform.tfstate');
    if (name === undefined) return undefined;
    // Moving to a remote backend leaves an empty file behind.
    const file = posix.join(folder, name);
    return workspace.isEmpty(file) ? undefined : file;
  }

  #read(file: string): State | undefined {
    if (!this.#parsed.has(file) && !isClusterExport(this.workspace, file)) {
      const json = this.workspace.readJson(file);
      if (!isStackExport(json)) this.#parsed.set(file, parseState(json, file));
    }
    return this.#parsed.get(file);
  }
}

function bestMatches(
  { file }: State,
  all: readonly Deployment[],
  score: (each: Deployment) => number,
): readonly Deployment[] {
  if (all.length <= 1) return all;
  const scores = all.map(score);
  const highest = Math.max(1, ...scores);
  const best = all.filter((_, index) => scores[index] === highest);
  const beside = best.filter(({ root }) => root === posix.dirname(file));
  return beside.length > 0 ? beside : best;
}

/** How many of the state's declarations the module and its local modules also make. */
function overlap(node: StateNode, config: ModuleConfig | undefined, loader: ModuleLoader): number {
  let score = 0;
  for (const name of node.names()) {
    const call = config?.calls.get(name.replace(/^module\./, ''));
    if (call || config?.resources.has(name)) score++;
    const folder = config && call && localFolder(config.directory, sourceOf(call));
    const [first] = node.instancesOf(name)?.values() ?? [];
    if (folder && first) score += overlap(first, loader.load(folder).config, loader);
  }
  return score;
}
