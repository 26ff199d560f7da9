import { isBuiltin } from 'node:module';
import type { Language } from '../syntax.js';

const PYTHON_STANDARD = new Set(
  `abc argparse asyncio base64 binascii builtins collections configparser contextlib copy csv
  dataclasses datetime decimal enum fnmatch functools getpass glob gzip hashlib hmac http importlib io
  ipaddress itertools json logging math mimetypes operator os pathlib platform pprint random re runpy
  secrets shlex shutil socket ssl string subprocess sys tarfile tempfile textwrap time tomllib
  traceback types typing typing_extensions urllib uuid warnings zipfile zlib`.split(/\s+/),
);

/** Common packages that have nothing to do with Pulumi, so calling them creates no resource of the stack. */
const HELPERS = new Set(
  `aws-sdk axios boto3 botocore dotenv glob handlebars ip-address jinja2 jsbn js-yaml lodash mime
  mime-types mustache netaddr netmask node-fetch pydantic requests toml uuid yaml zod`.split(/\s+/),
);

/**
 * The head of every path in a package: `aws` and `pulumi`; `provider:NAME` for Pulumi's other packages; `js` and `py`
 * for the standard libraries; `helper:NAME` for a package known to be harmless, and `package:NAME` for the rest.
 */
export function pathOfPackage(specifier: string, language: Language): string {
  const isPython = language === 'python';
  const parts = specifier.replace(/^node:/, '').split(isPython ? '.' : '/');
  const name = parts.splice(0, specifier.startsWith('@') ? 2 : 1).join('/');
  return [headOf(name, isPython), ...parts].join('.');
}

function headOf(name: string, isPython: boolean): string {
  const provider = /^(?:@pulumi(?:verse)?\/|pulumi(?:verse)?_)(.+)$/.exec(name)?.[1]?.replaceAll('_', '-');
  if (name === 'pulumi' || provider === 'pulumi') return 'pulumi';
  if (provider) return provider === 'aws' ? 'aws' : `provider:${provider}`;
  if (isPython ? PYTHON_STANDARD.has(name) : isBuiltin(name)) return `${isPython ? 'py' : 'js'}.${name}`;
  return `${HELPERS.has(name) || name.startsWith('@aws-sdk/') ? 'helper' : 'package'}:${name}`;
}
