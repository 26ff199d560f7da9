import { posix } from 'node:path';
import type { Diagnostic } from '../../../model/diagnostic.js';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import type { FrontendInput } from '../../frontend.js';
import { isStackExport, unusedState } from '../../state-files.js';
import { localFolder, type ModuleLoader, sourceOf } from '../config/loader.js';
import { selectedWorkspace } from '../workspace-name.js';
import { parseState, type State } from './read.js';
import type { StateNode } from './tree.js';

interface Assignment {
  readonly byRoot: ReadonlyMap<string, State>;
  readonly diagnostics: readonly Diagnostic[];
}

/** A root's state is the one given for it, else the `--state` that fits it best, else the one beside it. */
export function assignStates(input: FrontendInput, roots: readonly string[], loader: ModuleLoader): Assignment {
  const byRoot = new Map<string, State>();
  const diagnostics: Diagnostic[] = [];

  function read(file: string): State | undefined {
    return unlessUnreadable(() => {
      const json = input.workspace.readJson(file);
      return isStackExport(json) ? undefined : parseState(json, file);
    }, diagnostics);
  }

  function refuse({ file }: State, problem: string): void {
    diagnostics.push(unusedState(file, problem));
  }

  function give(root: string, state: State): void {
    const earlier = byRoot.get(root);
    if (earlier) refuse(state, `the root ${root} already has ${earlier.file}`);
    else byRoot.set(root, state);
  }

  const taken = new Set<string>();
  for (const root of roots) {
    for (const file of input.settingsFor(root).stateFiles) {
      const state = read(file);
      taken.add(file);
      if (state) give(root, state);
    }
  }
  for (const file of new Set(input.stateFiles)) {
    const state = taken.has(file) ? undefined : read(file);
    if (!state) continue;
    const [best, rival] = bestRoots(state, roots, loader);
    if (best === undefined) refuse(state, 'it matches no Terraform root');
    else if (rival !== undefined) refuse(state, `it matches the roots ${best} and ${rival} equally`);
    else give(best, state);
  }
  for (const root of roots) {
    const file = byRoot.has(root) ? undefined : localStateOf(input, root);
    const state = file === undefined ? undefined : read(file);
    if (state) give(root, state);
  }
  return { byRoot, diagnostics };
}

function localStateOf({ workspace }: FrontendInput, root: string): string | undefined {
  const selected = selectedWorkspace(workspace, root) ?? 'default';
  const folder = selected === 'default' ? root : posix.join(root, 'terraform.tfstate.d', selected);
  const name = workspace.list(folder)?.find((candidate) => candidate.toLowerCase() === 'terraform.tfstate');
  if (name === undefined) return undefined;
  // Moving to a remote backend leaves an empty file behind.
  const file = posix.join(folder, name);
  return workspace.isEmpty(file) ? undefined : file;
}

function bestRoots({ tree, file }: State, roots: readonly string[], loader: ModuleLoader): readonly string[] {
  if (roots.length <= 1) return roots;
  const scores = roots.map((root) => overlap(tree, root, loader));
  const highest = Math.max(1, ...scores);
  const best = roots.filter((_, index) => scores[index] === highest);
  return best.includes(posix.dirname(file)) ? [posix.dirname(file)] : best;
}

/** How many of the state's declarations the module and its local modules also make. */
function overlap(node: StateNode, directory: string, loader: ModuleLoader): number {
  const { config } = loader.load(directory);
  let score = 0;
  for (const name of node.names()) {
    const call = config?.calls.get(name.replace(/^module\./, ''));
    if (call || config?.resources.has(name)) score++;
    const folder = call && localFolder(directory, sourceOf(call));
    const [first] = node.instancesOf(name)?.values() ?? [];
    if (folder && first) score += overlap(first, folder, loader);
  }
  return score;
}
