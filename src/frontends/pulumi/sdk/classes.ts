import { fold } from '../bridge/names.js';
import { tokenOfClass } from '../bridge/table.js';
import type { ResourceClass } from './resources.js';

/** Providers that create nothing in AWS behind the program's back. */
const PLAIN_PROVIDERS = new Set(
  `auth0 aws-native azure azure-native azuread cloudflare cloudinit command datadog digitalocean docker
  docker-build gcp github gitlab kafka kubernetes mysql newrelic null okta pagerduty postgresql random
  snowflake std time tls vault`.split(/\s+/),
);
/** Providers whose tokens have no file name, as `awsx:ec2:Vpc` has none and `random:index/randomId:RandomId` has. */
const NATIVE_PROVIDERS = /^(awsx|eks|kubernetes|command|aws-.*|azure-native|docker-build|synced-folder)$/;

/** The resource class at a path such as `aws.s3.Bucket` or `provider:awsx.ec2.Vpc`. */
export function resourceClassOf(path: string): ResourceClass | undefined {
  const [head = '', ...modules] = path.split('.');
  const className = modules.pop() ?? '';
  if (!/^[A-Z][a-zA-Z\d]*$/.test(className) || /Args(Dict)?$/.test(className)) return undefined;
  const fileName = className.replace(/^./, (letter) => letter.toLowerCase());

  if (head === 'pulumi') {
    return modules[0] === 'dynamic' && className === 'Resource' ? { token: 'pulumi:dynamic:Resource' } : undefined;
  }
  if (head === 'aws') {
    const module = fold(modules[0] ?? 'index');
    if (className === 'Provider' && /^(index|provider)$/.test(module)) return { token: 'pulumi:providers:aws' };
    if (className === 'CallbackFunction') return { token: 'aws:lambda/function:Function', isCallbackFunction: true };
    return { token: tokenOfClass(module, className) ?? `aws:${module}/${fileName}:${className}` };
  }

  const provider = /^provider:(.*)/.exec(head)?.[1];
  if (!provider) return undefined;
  if (className === 'Provider') return { token: `pulumi:providers:${provider}` };
  const module = modules.join('/') || 'index';
  const token = `${provider}:${module}${NATIVE_PROVIDERS.test(provider) ? '' : `/${fileName}`}:${className}`;
  return { token, hidesResources: !isPlainProvider(path) };
}

export function isPlainProvider(path: string): boolean {
  return PLAIN_PROVIDERS.has(/^provider:([^.]*)/.exec(path)?.[1] ?? '');
}
