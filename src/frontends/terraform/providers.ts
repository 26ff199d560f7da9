import { accountValue, locationIn, regionValue } from '../../model/environment.js';
import type { Environment } from '../../model/estate.js';
import {
  childrenOf,
  type MapValue,
  printableText,
  type Reason,
  stringValue,
  unknownValue,
  type Value,
} from '../../model/value.js';
import { evaluateArgument } from './arguments.js';
import { loopScope, type Site } from './expansion.js';
import { get } from './expression/access.js';
import { evaluate } from './expression/evaluate.js';
import type { DeploymentRun } from './run.js';
import { accountOf } from './state/account.js';
import type { Block, Expression } from './syntax/tree.js';

/** What a provider block says. Each is undefined if it says nothing. */
export interface Provider {
  readonly region: Value | undefined;
  readonly account: Value | undefined;
  readonly defaultTags: Value | undefined;
  readonly ignoredTags?: Value;
  /** Any other argument, evaluated when asked for. */
  readonly setting?: (name: string) => Value | undefined;
}

export const UNCONFIGURED: Provider = { region: undefined, account: undefined, defaultTags: undefined };

const SECRET_ROLE: Reason = {
  cause: 'secret',
  message: 'the provider assumes a role that is a secret',
  remedy: 'Name the account in its allowed_account_ids.',
};

/** `key` picks one instance of an OpenTofu provider that has `for_each`. */
export function readProvider({ body, at }: Block, site: Site, key: Value | undefined): Provider {
  const { run } = site;
  const collection = key && evaluateArgument(body, 'for_each', site.scope, run);
  const itemOf = (source: Value, name: Value): Value =>
    source.is === 'list' ? name : run.guard('The provider instance', at, () => get(source, name));
  const scope = collection ? loopScope(site.scope, 'for_each', key, itemOf(collection, key)) : site.scope;
  const read = (name: string): Value | undefined => present(evaluateArgument(body, name, scope, run));

  const role = inLastBlock(read('assume_role'), 'role_arn');
  const account = declaredAccount(role, read('allowed_account_ids'), body.attributes.has('alias'));
  return {
    region: read('region'),
    account: account ?? (role ? undefined : run.unit?.account),
    defaultTags: inLastBlock(read('default_tags'), 'tags'),
    ignoredTags: read('ignore_tags'),
    setting: read,
  };
}

/** For a provider without a block. The flags speak for the default one, but not for an alias that could not be read. */
export function impliedProvider({ unit }: DeploymentRun, address: string): Provider {
  if (!unit) return UNCONFIGURED;
  const unread = address.split('/').at(-1)?.includes('.') ? unit.unreadProviders : undefined;
  return { region: unread, account: unread ?? unit.account, defaultTags: undefined };
}

function declaredAccount(role: Value | undefined, allowed: Value | undefined, hasAlias: boolean): Value | undefined {
  const [onlyAllowed, another] = allowed && !allowed.secret ? childrenOf(allowed) : [];
  const digits = another ? undefined : /^\d{1,12}$/.exec(printableText(onlyAllowed) ?? '')?.[0];
  const account = locationIn(role).account ?? digits?.padStart(12, '0');
  if (account !== undefined) return stringValue(account);
  // A second provider assumes a role to reach another account than the one that the flag names.
  if (!hasAlias) return undefined;
  if (role?.is === 'unknown') return unknownValue(role.why);
  return role?.secret ? unknownValue(SECRET_ROLE) : undefined;
}

/** The key in `aws.by_region[each.key]`. */
export function providerKey(reference: Expression | undefined, site: Site): Value | undefined {
  const last = reference?.is === 'reference' ? reference.steps.at(-1) : undefined;
  if (last?.is !== 'index') return undefined;
  return site.run.guard('The provider key', last.key.at, () => evaluate(last.key, site.scope));
}

/** The most particular statement wins: a flag speaks for the whole root, which may span regions and accounts. */
export function environmentOf(run: DeploymentRun, provider: Provider, own?: Value, deployed?: MapValue): Environment {
  const inArn = locationIn(deployed?.entries.get('arn'));
  const declared = present(own) ?? provider.region;
  const deployedRegion = printableText(deployed?.entries.get('region')) || inArn.region;

  let region = declared?.is === 'string' || declared?.is === 'unknown' ? declared : regionValue(run.deployment.region);
  if (deployedRegion && deployedRegion !== printableText(declared)) region = stringValue(deployedRegion);
  if (inArn.account) return { region, account: stringValue(inArn.account) };
  const account = provider.account ?? accountValue(run.deployment.account ?? (run.state && accountOf(run.state.tree)));
  return { region, account };
}

function inLastBlock(blocks: Value | undefined, name: string): Value | undefined {
  if (blocks?.is === 'unknown') return blocks;
  const block = blocks?.is === 'list' ? blocks.items.at(-1) : blocks;
  return block?.is === 'map' ? present(block.entries.get(name)) : undefined;
}

function present(value: Value | undefined): Value | undefined {
  return value?.is === 'null' || (value?.is === 'string' && value.value === '') ? undefined : value;
}
