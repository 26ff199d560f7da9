import { backendBlockOf } from '../../frontends/terraform/config/backend.js';
import type { ModuleConfig } from '../../frontends/terraform/config/module.js';
import { argumentOf, type Block, blocksOf, literalText } from '../../frontends/terraform/syntax/tree.js';

/** Without these, `terraform init` needs a `-backend-config`. */
const LOCATING_SETTINGS = new Map([
  ['s3', ['bucket', 'key']],
  ['gcs', ['bucket']],
  ['azurerm', ['storage_account_name', 'container_name', 'key']],
  ['remote', ['organization']],
]);

export interface BackendFacts {
  /** False for the default local backend, whose files `generate` finds unasked. */
  readonly isDeclared: boolean;
  readonly isLocal: boolean;
  /** It is HCP Terraform or Terraform Enterprise. */
  readonly isHosted: boolean;
  readonly isPartial: boolean;
  /** It is bound to one workspace, so there is none to select. */
  readonly hasOneWorkspace: boolean;
  /** The name of that one. */
  readonly workspace: string | undefined;
  /** Its settings show that workspaces are in use. */
  readonly expectsWorkspaces: boolean;
  /** What the `remote` backend puts before the name that is selected. */
  readonly prefix: string;
}

export function backendFacts(config: ModuleConfig | undefined): BackendFacts {
  const block = backendBlockOf(config);
  const type = block?.labels[0] ?? block?.type ?? '';
  const has = (where: Block | undefined, name: string): boolean => where?.body.attributes.has(name) ?? false;
  const [workspaces] = block ? blocksOf(block.body, 'workspaces') : [];
  const isHosted = type === 'cloud' || type === 'remote';
  const hasOneWorkspace = has(workspaces, 'name');
  return {
    isDeclared: block !== undefined,
    isLocal: block === undefined || type === 'local',
    isHosted,
    isPartial: LOCATING_SETTINGS.get(type)?.some((name) => !has(block, name)) ?? false,
    hasOneWorkspace,
    workspace: literalText(workspaces && argumentOf(workspaces.body, 'name')),
    expectsWorkspaces: (isHosted && !hasOneWorkspace) || has(block, 'workspace_key_prefix'),
    prefix: literalText(workspaces && argumentOf(workspaces.body, 'prefix')) ?? '',
  };
}
