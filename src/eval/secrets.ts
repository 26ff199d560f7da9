import { isJsonObject, type Json } from '../model/json.js';
import { asSecret, type MapValue, printableText, type Value } from '../model/value.js';

const SECRET_WORDS = [
  'password',
  'passphrase',
  'secret',
  'plaintext',
  '(auth|access|oauth|session)_token',
  '(private|secret|secret_access|preshared)_key',
  'secret_(string|binary)',
];
const SECRET_NAME = new RegExp(`(^|_)(${SECRET_WORDS.join('|')})(_pem|_pem_pkcs8|_openssh|_v4|_wo)?$`);
const SECRETS_BY_TYPE = new Map([
  ['random_password', ['result', 'bcrypt_hash']],
  ['random_bytes', ['base64', 'hex']],
  ['aws_eks_cluster_auth', ['token']],
  ['aws_api_gateway_api_key', ['value']],
  ['aws_ssm_parameters_by_path', ['values']],
]);
/** Their keys are the user's, so they say nothing of what a provider keeps secret. */
const USER_KEYED = new Set(['tags', 'tags_all', 'variables']);

/** Older state files mark only what the configuration made sensitive, not what the provider did. */
export function isSecretAttribute(type: string, name: string): boolean {
  return SECRETS_BY_TYPE.get(type)?.includes(name) || (SECRET_NAME.test(name) && !name.startsWith('manage_'));
}

export function withEvidentSecrets(type: string, attributes: MapValue): MapValue {
  const isSecureString =
    type === 'aws_ssm_parameter' && printableText(attributes.entries.get('type')) === 'SecureString';

  function marked(name: string, value: Value): Value {
    if (USER_KEYED.has(name)) return value;
    if (value.is === 'map') return withEvidentSecrets('', value);
    if (value.is === 'list') return { ...value, items: value.items.map((item) => marked(name, item)) };
    const holdsText = value.is === 'string' && value.value !== '';
    return holdsText && (isSecretAttribute(type, name) || (isSecureString && name === 'value'))
      ? asSecret(value)
      : value;
  }

  return { ...attributes, entries: new Map(Array.from(attributes.entries, ([key, v]) => [key, marked(key, v)])) };
}

/** Marks the end of one path from `sensitive_attributes`, or as much of the path as can be followed. */
export function withSecretAt(value: Value, [step, ...rest]: readonly Json[], isTop = true): Value {
  const selector = isJsonObject(step) ? step.value : undefined;
  const key = isJsonObject(selector) ? selector.value : selector;
  if (value.is === 'map' && typeof key === 'string') {
    const child = value.entries.get(key);
    return child ? { ...value, entries: new Map(value.entries).set(key, withSecretAt(child, rest, false)) } : value;
  }
  const item = value.is === 'list' && typeof key === 'number' ? value.items[key] : undefined;
  if (value.is !== 'list' || !item) return isTop || value.is === 'null' ? value : asSecret(value);
  return { ...value, items: value.items.with(Number(key), withSecretAt(item, rest, false)) };
}

/** Marks what is `true` in `sensitive_values`, which mirrors the attributes. */
export function withSecretsOf(value: Value, mask: Json | undefined): Value {
  if (mask === true) return value.is === 'null' ? value : asSecret(value);
  if (value.is === 'list' && Array.isArray(mask)) {
    return { ...value, items: value.items.map((item, index) => withSecretsOf(item, mask[index])) };
  }
  if (value.is !== 'map' || !isJsonObject(mask)) return value;
  const entries = Array.from(value.entries, ([key, child]) => [key, withSecretsOf(child, mask[key])] as const);
  return { ...value, entries: new Map(entries) };
}
