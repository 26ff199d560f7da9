import { posix } from 'node:path';
import type { Diagnostic } from '../../model/diagnostic.js';
import { compareText } from '../../model/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { isConfigurationFile, type ModuleLoader } from './config/loader.js';

/** The folders with Terraform files that no other folder calls as a module. */
export function findRoots(workspace: Workspace, loader: ModuleLoader): string[] {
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

export function terragruntAdvice(workspace: Workspace): Diagnostic[] {
  const file = workspace.files.find((candidate) => /(^|\/)terragrunt(\.stack)?\.hcl(\.json)?$/i.test(candidate));
  if (file === undefined) return [];
  return [
    {
      severity: 'warning',
      code: 'terragrunt',
      message: 'This is a Terragrunt tree. Its inputs, dependencies and generated providers are not read.',
      remedy:
        'For each unit, scan its Terraform module with --state (from `terragrunt state pull`), --region, ' +
        "and --var-file (a .tfvars.json of the unit's inputs, from `terragrunt render --json`).",
      at: { file, line: 1 },
    },
  ];
}
