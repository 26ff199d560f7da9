import { readFileSync } from 'node:fs';

/** A file that ships with the product. This module lies one folder below the package's root, in source and when built. */
export function packageFile(path: string): URL {
  return new URL(`../${path}`, import.meta.url);
}

export function readPackageText(path: string): string {
  return readFileSync(packageFile(path), 'utf8');
}

/** The caller names the type: these files are our own. */
export function readPackageJson<T>(path: string): T {
  return JSON.parse(readPackageText(path)) as T;
}

export function productVersion(): string {
  return readPackageJson<{ version: string }>('package.json').version;
}
