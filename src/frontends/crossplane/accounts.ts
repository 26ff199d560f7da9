import { groupBy } from '../../model/collections.js';
import { accountValue, locationIn } from '../../model/environment.js';
import type { Hold } from '../../model/estate.js';
import { stringValue, unknownValue, type Value } from '../../model/value.js';
import type { Managed } from './managed.js';
import { fieldIn, itemsIn, type KubeObject, textIn } from './objects.js';
import type { Scan } from './scan.js';

const TELL_ACCOUNTS =
  'Pass the export, which has the ARNs, or give the code of each account its own entry under `roots:`.';

interface ConfigName {
  /** Its kind and group, as kubectl takes them. */
  readonly type: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

/** Which account each managed resource is in: by its own ARN, its ProviderConfig's role, or its neighbours' ARNs. */
export class Accounts {
  readonly #byConfig = new Map<string, Value>();

  constructor(all: readonly Managed[], scan: Scan, given: string | undefined) {
    const unsettled: string[] = [];
    for (const [key, users] of groupBy(all, configKey)) {
      const seen = new Set(users.flatMap((user) => ownAccount(user) ?? []));
      const [only, another] = seen;
      const account = only && !another ? stringValue(only) : users[0] && configuredAccount(users[0], scan);
      if (account) this.#byConfig.set(key, account);
      else unsettled.push(key);
    }
    // One account cannot speak for several sets of credentials.
    const several = unknownValue({
      cause: 'environment',
      message: `${unsettled.length} ProviderConfigs name no account, so --account cannot speak for them`,
      remedy: TELL_ACCOUNTS,
    });
    for (const key of unsettled) this.#byConfig.set(key, unsettled.length > 1 ? several : accountValue(given));
  }

  of(managed: Managed): Value {
    const own = ownAccount(managed);
    return own ? stringValue(own) : (this.#byConfig.get(configKey(managed)) ?? accountValue(undefined));
  }

  /** Objects whose account is not known share a namespace, and discovery may have read a namesake in another account. */
  holdOf(managed: Managed): Hold | undefined {
    const account = this.of(managed);
    if (account.is !== 'unknown' || this.#byConfig.size < 2) return undefined;
    const reason = `Its root uses several ProviderConfigs, and ${account.why.message}. In the wrong account ACK would create it.`;
    return { reason, remedy: account.why.remedy ?? TELL_ACCOUNTS };
  }
}

function ownAccount({ exported }: Managed): string | undefined {
  return locationIn(fieldIn(exported?.body, 'status', 'atProvider', 'arn')).account;
}

function configKey(managed: Managed): string {
  return JSON.stringify(configOf(managed));
}

function configOf({ object, exported }: Managed): ConfigName {
  const { group, namespace, body } = exported ?? object;
  const reference = fieldIn(body, 'spec', 'providerConfigRef');
  const byDefault = group.endsWith('.m.upbound.io') ? 'ClusterProviderConfig' : 'ProviderConfig';
  const kind = textIn(reference, 'kind') ?? byDefault;
  return {
    type: `${kind.toLowerCase()}.${group.slice(group.indexOf('.') + 1)}`,
    namespace: kind === 'ProviderConfig' ? namespace : undefined,
    name: fieldIn(reference, 'name') ? textIn(reference, 'name') : 'default',
  };
}

/** Undefined if the config acts with the provider's own credentials, or was not read. */
function configuredAccount(managed: Managed, { library, kustomized }: Scan): Value | undefined {
  const { type, namespace, name } = configOf(managed);
  const unknown = (message: string): Value => unknownValue({ cause: 'environment', message });
  if (name === undefined) return unknown('the name of its ProviderConfig is unknown');
  const configs = library
    .named(managed.object.at.file, type, name)
    .filter((config) => config.namespace === undefined || config.namespace === namespace);
  const roles = configs.map(roleOf);
  if (roles.every((role) => role === undefined)) return undefined;
  const [kustomization] = configs.flatMap(({ at }) => kustomized.changedBy.get(at.file) ?? []);
  if (kustomization !== undefined) return unknown(`${kustomization} may change the ProviderConfig ${name}`);
  const [account, another] = new Set(roles.map((role) => locationIn(role).account));
  const isSure = account !== undefined && roles.every((role) => locationIn(role).account) && another === undefined;
  return isSure ? stringValue(account) : unknown(`the role that the ProviderConfig ${name} assumes is not known`);
}

function roleOf({ body }: KubeObject): Value | undefined {
  const spec = fieldIn(body, 'spec');
  return [
    fieldIn(itemsIn(spec, 'assumeRoleChain').at(-1), 'roleARN'),
    // The community's provider has these two instead.
    fieldIn(spec, 'assumeRole', 'roleARN'),
    fieldIn(spec, 'assumeRoleARN'),
    fieldIn(spec, 'credentials', 'webIdentity', 'roleARN'),
    fieldIn(spec, 'credentials', 'upbound', 'webIdentity', 'roleARN'),
    fieldIn(spec, 'assumeRoleWithWebIdentity', 'roleARN'),
  ].find((role) => role !== undefined);
}
