import { posix } from 'node:path';
import { unlessUnreadable } from '../../../model/diagnostic.js';
import { type MapValue, mapValue, NULL, printableText, stringValue, type Value } from '../../../model/value.js';
import { backendBlockOf } from '../config/backend.js';
import type { ModuleConfig } from '../config/module.js';
import { constantScope } from '../constant.js';
import { evaluate } from '../expression/evaluate.js';
import { attempt, orUnknown } from '../expression/scope.js';
import type { DeploymentRun } from '../run.js';
import { parseNative } from '../syntax/native.js';
import type { Body } from '../syntax/tree.js';
import { namedWorkspace, selectedFor } from '../workspace-name.js';

/** A `backend` or `cloud` block, or what a `terraform_remote_state` says in its place. */
export interface Backend {
  readonly type: string;
  readonly settings: Value;
}

/** Gives a setting's text, or the fallback if it is left out. Throws `Unsettled` if there is neither. */
type Setting = (path: string, fallback?: string) => string;

/** Spells where a state is kept, the same for all who mean that state. `root` is the folder that Terraform runs in. */
type Locator = (setting: Setting, workspace: () => string, root: string) => string;

const inTerraformCloud: Locator = (setting, workspace) => {
  const name = setting('workspaces.name', '') || setting('workspaces.prefix', '') + workspace();
  return `${setting('organization')}/${name} on ${setting('hostname', 'app.terraform.io')}`;
};

const LOCATORS = new Map<string, Locator>([
  ['cloud', inTerraformCloud],
  ['remote', inTerraformCloud],
  [
    'local',
    (setting, workspace, root) => {
      const inWorkspace = (): string =>
        `${setting('workspace_dir', 'terraform.tfstate.d')}/${workspace()}/terraform.tfstate`;
      const file = workspace() === 'default' ? setting('path', 'terraform.tfstate') : inWorkspace();
      return posix.isAbsolute(file) ? file : posix.join(root, file);
    },
  ],
  [
    's3',
    (setting, workspace) => {
      const folder = workspace() === 'default' ? [] : [setting('workspace_key_prefix', 'env:'), workspace()];
      return `s3://${setting('bucket')}/${posix.join(...folder, setting('key'))}`;
    },
  ],
  ['gcs', (setting, workspace) => `gs://${posix.join(setting('bucket'), setting('prefix', ''), workspace())}.tfstate`],
  [
    'azurerm',
    (setting, workspace) => {
      const blob = setting('key') + (workspace() === 'default' ? '' : `env:${workspace()}`);
      return `azurerm://${setting('storage_account_name')}/${setting('container_name')}/${blob}`;
    },
  ],
]);

/** Why there is no location. `value` is absent if the setting is. */
export class Unsettled extends Error {
  constructor(
    readonly setting: string,
    readonly value?: Value,
  ) {
    super(setting);
  }
}

/** Undefined for a backend whose states we cannot tell apart. */
export function locationOf(
  { type, settings }: Backend,
  workspace: Value,
  root: string,
): string | Unsettled | undefined {
  function text(name: string, value: Value | undefined, fallback?: string): string {
    const given = value?.is === 'null' ? undefined : value;
    const known = given ? printableText(given) : fallback;
    if (known === undefined) throw new Unsettled(name, given);
    return known;
  }
  const setting: Setting = (path, fallback) => text(path, path.split('.').reduce(settingIn, settings), fallback);
  try {
    return LOCATORS.get(type)?.(setting, () => text('workspace', workspace), root);
  } catch (error) {
    if (error instanceof Unsettled) return error;
    throw error;
  }
}

function settingIn(settings: Value | undefined, name: string): Value | undefined {
  // Terraform 0.11 wrote `workspaces` as a list of one.
  const block = settings?.is === 'list' ? settings.items[0] : settings;
  if (block?.is === 'unknown' || block?.secret) return block;
  return block?.is === 'map' ? block.entries.get(name) : undefined;
}

/** Undefined if its code leaves that open, as a partial backend or a `cloud` block with tags and no workspace does. */
export function stateLocationOf(run: DeploymentRun): string | undefined {
  const { config } = run.code;
  if (!config) return undefined;
  // A file that cannot be read leaves it open.
  const location = unlessUnreadable(() => {
    const backend = backendOf(config, run);
    const isInCloud = LOCATORS.get(backend.type) === inTerraformCloud;
    const orDefault = (name = isInCloud ? undefined : 'default'): Value => (name ? stringValue(name) : NULL);
    return locationOf(backend, namedWorkspace(run) ?? orDefault(selectedFor(run)), run.deployment.root);
  });
  return typeof location === 'string' ? location : undefined;
}

/** What a root's `terraform` blocks and backend files say. A setting that is no constant is unknown. Throws an `InputError`. */
function backendOf(config: ModuleConfig, { deployment, workspace }: DeploymentRun): Backend {
  const block = backendBlockOf(config);
  if (!block) return { type: 'local', settings: mapValue() };
  const files = (deployment.backendConfig ?? []).map((file) => parseNative(workspace.readText(file), file));
  const settings = [block.body, ...files].flatMap((body) => [...constantsIn(body).entries]);
  return { type: block.labels[0] ?? block.type, settings: mapValue(settings) };
}

function constantsIn({ attributes, blocks }: Body): MapValue {
  const constants = Array.from(attributes, ([name, { expression, at }]) => {
    const outcome = attempt(() => evaluate(expression, constantScope()));
    return [name, orUnknown(outcome, at)] as const;
  });
  return mapValue([...constants, ...blocks.map(({ type, body }) => [type, constantsIn(body)] as const)]);
}
