import { posix } from 'node:path';
import type { ModuleConfig } from '../../frontends/terraform/config/module.js';
import { argumentOf, type Block, literalText } from '../../frontends/terraform/syntax/tree.js';
import { formatSpan } from '../../model/span.js';
import { isVariableFile } from './environment-files.js';

/** An HCP Terraform workspace that the scanned code itself manages. */
export interface DeclaredWorkspace {
  readonly name: string;
  /** From the top of its repository. */
  readonly directory: string;
  /** As written, from a folder that only its module knows. */
  readonly varFiles: readonly string[];
  readonly place: string;
}

/** `tfe_workspace` resources, and calls of modules that wrap one, as far as their arguments are literal. */
export function declaredWorkspaces({ resources, calls }: ModuleConfig): DeclaredWorkspace[] {
  const own = [...resources].flatMap(([address, block]) => (address.startsWith('tfe_workspace.') ? block : []));
  return [...own, ...calls.values()].flatMap((block) => {
    const text = (name: string): string | undefined => literalText(argumentOf(block.body, name));
    const name = text('workspace_name') ?? text('name');
    const directory = text('working_directory');
    if (name === undefined || directory === undefined) return [];
    const folder = posix.join('.', directory, '.').replace(/\/$/, '');
    return { name, directory: folder, varFiles: varFilesIn(block), place: formatSpan(block.at) };
  });
}

/** The scanned folder may be above or below the top of the repository. `absoluteRoot` has forward slashes. */
export function runsIn({ directory }: DeclaredWorkspace, absoluteRoot: string): boolean {
  return absoluteRoot.endsWith(`/${directory}`);
}

function varFilesIn({ body }: Block): string[] {
  return [...body.attributes]
    .filter(([name]) => /var.*file/.test(name))
    .flatMap(([, { expression }]) => (expression.is === 'tuple' ? expression.items : [expression]))
    .flatMap((item) => literalText(item) ?? [])
    .filter(isVariableFile);
}
