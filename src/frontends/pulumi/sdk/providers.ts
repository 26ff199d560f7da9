import type { Deployment } from '../../../model/deployment.js';
import { accountValue, locationIn, regionValue } from '../../../model/environment.js';
import { fromJson, type Json } from '../../../model/json.js';
import type { ProviderOutline } from '../../../model/stack-outline.js';
import {
  asSecret,
  listValue,
  printableText,
  stringValue,
  type UnknownValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { entryNamed } from '../bridge/names.js';
import { type Configuration, FROM_ESC } from '../project/configuration.js';
import type { Provider } from './stack.js';

/** Reads a provider's setting by its TypeScript name. */
type ProviderSettings = (name: string) => Value | undefined;

/** A field in either language's spelling; unknown if the object is. Config and exports hold objects as JSON text. */
export function fieldIn(object: Value | undefined, name: string): Value | undefined {
  const parsed = object?.is === 'string' && !object.secret ? parseSetting(object.value) : object;
  if (parsed?.is === 'unknown') return { is: 'unknown', why: parsed.why, secret: parsed.secret };
  if (parsed?.is !== 'map') return undefined;
  const found = entryNamed(parsed.entries, name);
  if (!found || found.is === 'null') return undefined;
  return parsed.secret ? { ...found, secret: true } : found;
}

function parseSetting(text: string): Value {
  try {
    return fromJson(JSON.parse(text) as Json);
  } catch {
    return unknownValue({ cause: 'error', message: 'a setting of the provider is not valid JSON' });
  }
}

export interface DefaultProviders {
  readonly aws: Provider;
  native(): Provider;
}

/** The provider of the resources that name none. */
export function defaultProviderOf(configuration: Configuration, given: Deployment, namespace = 'aws'): Provider {
  const provider = providerOf((name) => configuration.get(`${namespace}:${name}`), given);
  // Config that cannot be read here names no region, so the flag speaks for it.
  const isUnset = provider.region.is === 'unknown' && provider.region.why.cause === 'input';
  return isUnset && given.region !== undefined ? { ...provider, region: stringValue(given.region) } : provider;
}

export function providerOf(setting: ProviderSettings, given: Deployment, name?: string): Provider {
  const defaultTags = setting('defaultTags');
  const isEncrypted = defaultTags?.is === 'string' && defaultTags.secret;
  return {
    region: setting('region') ?? regionValue(given.region),
    account: accountOf(setting, given),
    defaultTags: isEncrypted
      ? asSecret(unknownValue({ cause: 'secret', message: 'the default tags are a secret' }))
      : fieldIn(defaultTags, 'tags'),
    ignoredTags: listValue(['keys', 'keyPrefixes'].flatMap((list) => fieldIn(setting('ignoreTags'), list) ?? [])),
    outline: { name, ignoreTags: ignoreTagsIn(setting('ignoreTags')) },
  };
}

function ignoreTagsIn(setting: Value | undefined): ProviderOutline['ignoreTags'] {
  const [keys, keyPrefixes] = ['keys', 'keyPrefixes'].map((name) => {
    const list = fieldIn(setting, name) ?? listValue([]);
    const texts = list.is === 'list' && !list.secret ? list.items.map(printableText) : [undefined];
    return texts.every((text) => text !== undefined) ? texts : undefined;
  });
  return keys && keyPrefixes && !setting?.secret ? { keys, keyPrefixes } : undefined;
}

/** An ESC environment may set anything. The flags speak for it, as they do for the shell's. */
function isLeftToEnvironment(setting: Value): boolean {
  return setting.is === 'unknown' && setting.why === FROM_ESC.why;
}

function accountOf(setting: ProviderSettings, given: Deployment): Value {
  const roles = setting('assumeRoles') ?? setting('assumeRole');
  const listed = roles?.is === 'string' && !roles.secret ? parseSetting(roles.value) : roles;
  const role = fieldIn(listed?.is === 'list' ? listed.items.at(-1) : listed, 'roleArn');
  if (role && !(roles && isLeftToEnvironment(roles))) {
    const { account } = locationIn(role);
    return account
      ? stringValue(account)
      : unknownValue({ cause: 'environment', message: 'the provider assumes a role that is not known' });
  }
  const allowed = setting('allowedAccountIds');
  const [only, another] = allowed?.is === 'list' ? allowed.items : [];
  return accountValue((another ? undefined : printableText(only)) ?? given.account);
}

export function unknownProvider({ why }: UnknownValue): Provider {
  const unknown = unknownValue(why);
  return {
    region: unknown,
    account: unknown,
    defaultTags: unknown,
    outline: { name: '(not known)', ignoreTags: undefined },
  };
}
