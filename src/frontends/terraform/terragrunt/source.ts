import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Reading } from './reading.js';

/** A `terraform.source`. It may hold credentials, so it is never printed. */
export interface Source {
  /** What is copied or downloaded as a whole. */
  readonly address: string;
  /** The part after `//`, where Terraform runs. */
  readonly subfolder: string;
  readonly query: URLSearchParams;
  readonly isLocal: boolean;
}

const REMOTE =
  /^[a-z\d]+::|^(?!file:)[a-z][a-z\d+]+:\/\/|^[^/]+@[\w.-]+(:|\.[a-z]+\/)|^(github\.com|gitlab\.com|bitbucket\.org|[\w.-]+\.(amazonaws|googleapis)\.com)\//i;
const VERSION_FILE = '.terragrunt-source-version';

export function parseSource(text: string): Source {
  const [, location = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(text) ?? [];
  const split = location.indexOf('//', location.includes('://') ? location.indexOf('://') + 3 : 0);
  const address = split < 0 ? location : location.slice(0, split);
  return {
    address: address.replace(/^file:\/\//, ''),
    subfolder: posix.join('.', split < 0 ? '' : location.slice(split + 2)).replace(/\/$/, ''),
    query: new URLSearchParams(query),
    isLocal: !REMOTE.test(address),
  };
}

/** The folder on this machine that a source names, also where git is to take another version of it. */
export function folderOf({ address, subfolder, isLocal }: Source, reading: Reading): string | undefined {
  const path = isLocal ? address : /^git::(?:file:\/\/)?([./].*)$/.exec(address)?.[1];
  return path === undefined
    ? undefined
    : reading.paths.located(reading.run.deployment.root, posix.join(path, subfolder));
}

interface Copy {
  /** Where Terraform ran. */
  readonly folder: string;
  /** Terragrunt's name for it shows that it came from this very address. */
  readonly isOfAddress: boolean;
}

/**
 * Terragrunt's copy of the source, in `<cache>/<digest of the unit's path>/<digest of the address>`. A download of
 * another version does not count, and neither do several that cannot be told apart.
 */
export function copyOf(source: Source, downloadDir: string | undefined, reading: Reading): Copy | undefined {
  const { paths, run } = reading;
  const { workspace } = run;
  const { root } = run.deployment;
  const cache = paths.located(root, downloadDir ?? '.terragrunt-cache');
  const own = digest(paths.absolute(root));
  const owners = workspace.list(cache) ?? [];
  // A checkout may have moved since, but a cache that is shared also holds the copies of other units.
  const usable = owners.includes(own) || downloadDir !== undefined ? [own] : owners;
  const name = digest(canonicalAddress(source, reading));

  const copies = usable.flatMap((owner) =>
    (workspace.list(posix.join(cache, owner)) ?? []).flatMap((each) => {
      const version = posix.join(cache, owner, each, VERSION_FILE);
      const folder = posix.join(cache, owner, each, source.subfolder);
      if (!workspace.hasFile(version) || !workspace.list(folder)) return [];
      const isCurrent = source.isLocal || workspace.readText(version).trim() === digest(encoded(source.query));
      return isCurrent ? { folder, isOfAddress: each === name } : [];
    }),
  );
  const exact = copies.filter(({ isOfAddress }) => isOfAddress);
  const [only, rival] = exact.length > 0 ? exact : copies;
  return rival ? undefined : only;
}

/** The URL that Terragrunt makes of the common shorthands. */
function canonicalAddress(source: Source, reading: Reading): string {
  const { address, isLocal } = source;
  const folder = folderOf({ ...source, subfolder: '.' }, reading);
  if (folder !== undefined) return `${isLocal ? '' : 'git::'}file://${reading.paths.absolute(folder)}`;
  return address
    .replace(/^(?:git::)?([\w.-]+@[\w.-]+):/, 'git::ssh://$1/')
    .replace(/^(github\.com\/.*?)(\.git)?$/, 'git::https://$1.git');
}

/** As Go writes a query. */
function encoded(query: URLSearchParams): string {
  const sorted = new URLSearchParams(query);
  sorted.sort();
  return sorted.toString().replaceAll('%7E', '~').replaceAll('*', '%2A');
}

function digest(text: string): string {
  return createHash('sha1').update(text).digest('base64url');
}
