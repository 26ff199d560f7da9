import { posix } from 'node:path';
import type { Diagnostic } from '../../model/diagnostic.js';
import { compareText } from '../../model/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Found, notRoot } from '../frontend.js';
import { computedSourcePatterns, hasComputedSource } from './config/computed-sources.js';
import { isConfigurationFile, type ModuleLoader } from './config/loader.js';
import type { ModuleConfig } from './config/module.js';
import { blocksOf } from './syntax/tree.js';

/** What only a folder that Terraform runs in has. */
const SIGN_OF_ROOT = /^\.terraform$|\.tfvars(\.json)?$|\.tfstate/i;

interface RootSearch {
  readonly workspace: Workspace;
  readonly loader: ModuleLoader;
  /** Whether the user gave options for this very folder. */
  isNamed(root: string): boolean;
  /** The files that evaluating each of these roots reads. */
  filesReadBy(roots: readonly string[]): ReadonlyMap<string, readonly string[]>;
}

/** The folders that Terraform runs in: not modules, and not those that only lend their files to others. */
export function findRoots(search: RootSearch): Found {
  const { workspace, loader, isNamed } = search;
  const uncalled = uncalledFolders(workspace, loader);
  const diagnostics: Diagnostic[] = [];
  function setAside(folder: string, because: string): void {
    diagnostics.push(notRoot(folder, because, loader.load(folder).files[0]));
  }

  const deployed = uncalled.filter((folder) => {
    const isLender = !isNamed(folder) && onlyLendsFiles(folder, search);
    if (isLender) setAside(folder, 'other folders link to its files');
    return !isLender;
  });

  const computing = new Map(deployed.map((root) => [root, modulesBelow(root, loader).filter(hasComputedSource)]));
  const read = search.filesReadBy(deployed.filter((root) => computing.get(root)?.length));
  const called = new Set(
    [...read].flatMap(([root, files]) =>
      files
        .filter(isConfigurationFile)
        .map(posix.dirname)
        .filter((to) => to !== root),
    ),
  );
  const patterns = [...new Set([...computing.values()].flat())].flatMap(computedSourcePatterns);
  const roots = deployed.filter((folder) => {
    if (isNamed(folder)) return true;
    // Folders that call each other are both kept, since neither would be read otherwise.
    if (called.has(folder)) return [...(read.get(folder) ?? [])].some((file) => callsBack(file, folder, read));
    const isAlternative =
      patterns.some((pattern) => pattern.test(folder)) && !read.has(folder) && !looksDeployed(folder, search);
    if (isAlternative) setAside(folder, 'the source of a module would name it under other variables');
    const isUnused = !isAlternative && isModuleOfRoot(folder, search);
    if (isUnused) setAside(folder, 'it lies among the modules of another root, and nothing calls it');
    return !isAlternative && !isUnused;
  });
  return { roots, diagnostics };
}

/** It is, or lies below, the `modules` folder of a deployed root, and shows no sign of being deployed itself. */
function isModuleOfRoot(folder: string, search: RootSearch): boolean {
  const parts = folder.split('/');
  const owners = parts.flatMap((part, index) => (part === 'modules' ? posix.join(...parts.slice(0, index)) : []));
  const isRoot = (owner: string): boolean =>
    (search.workspace.list(owner) ?? []).some(isConfigurationFile) && looksDeployed(owner, search);
  return owners.some(isRoot) && !looksDeployed(folder, search);
}

function callsBack(file: string, folder: string, read: ReadonlyMap<string, readonly string[]>): boolean {
  const other = posix.dirname(file);
  return other !== folder && Boolean(read.get(other)?.some((each) => posix.dirname(each) === folder));
}

/** Its own configuration, and that of the modules that it names literally. */
function modulesBelow(root: string, loader: ModuleLoader): ModuleConfig[] {
  const folders = new Set([root]);
  for (const folder of folders) for (const callee of loader.load(folder).callees) folders.add(callee);
  return [...folders].flatMap((folder) => loader.load(folder).config ?? []);
}

function onlyLendsFiles(folder: string, search: RootSearch): boolean {
  const { files, config } = search.loader.load(folder);
  const isLent = (file: string): boolean => search.workspace.linksTo(file).length > 0;
  if (!config || !files.some(isLent)) return false;
  const blocks = [...config.resources.values(), ...config.calls.values()];
  return blocks.every(({ at }) => isLent(at.file)) && !looksDeployed(folder, search);
}

/** By a backend, a provider or files of its own, which no other folder links to. */
export function looksDeployed(
  folder: string,
  { workspace, loader }: Pick<RootSearch, 'workspace' | 'loader'>,
): boolean {
  const { config } = loader.load(folder);
  const backends = config?.settings.flatMap(({ body }) => [...blocksOf(body, 'backend'), ...blocksOf(body, 'cloud')]);
  const signs = [
    ...[...(backends ?? []), ...(config?.providers.values() ?? [])].map(({ at }) => at.file),
    ...(workspace.list(folder) ?? []).filter((name) => SIGN_OF_ROOT.test(name)).map((name) => posix.join(folder, name)),
  ];
  return signs.some((file) => workspace.linksTo(file).length === 0);
}

/** The folders with Terraform files that no other folder calls as a module by a literal source. */
function uncalledFolders(workspace: Workspace, loader: ModuleLoader): string[] {
  const folders = [...new Set(workspace.files.filter(isConfigurationFile).map(posix.dirname))].sort(compareText);
  const called = new Set<string>();
  function markCallees(folder: string): void {
    for (const callee of loader.load(folder).callees) {
      if (called.has(callee)) continue;
      called.add(callee);
      markCallees(callee);
    }
  }

  for (const folder of folders) markCallees(folder);
  const roots = folders.filter((folder) => !called.has(folder));

  // Folders that only call each other would otherwise go unmentioned.
  called.clear();
  for (const root of roots) markCallees(root);
  const uncalled = new Set(roots);
  for (const folder of folders) {
    if (called.has(folder) || uncalled.has(folder)) continue;
    roots.push(folder);
    markCallees(folder);
  }
  return roots.sort(compareText);
}
