import { posix } from 'node:path';
import { groupBy } from '../../model/collections.js';
import type { FrontendInput } from '../frontend.js';
import { addressOf } from './objects.js';
import type { Scan } from './scan.js';

const TERRAFORM_FILE = /\.(tf|tofu)(\.json)?$|(^|\/)terragrunt\.hcl$/;

/**
 * The files of each root. A root is what one cluster holds: the largest folder in which no object is declared twice, or
 * one that the user names.
 */
export function findRoots({ code }: Scan, { workspace, isNamed }: FrontendInput): Map<string, readonly string[]> {
  const terraformFolders = new Set(workspace.files.filter((file) => TERRAFORM_FILE.test(file)).map(posix.dirname));
  const roots = new Map<string, readonly string[]>();

  function isOneCluster(files: readonly string[]): boolean {
    const addresses = files.flatMap((file) => [...new Set(code.get(file)?.map(addressOf))]);
    return new Set(addresses).size === addresses.length;
  }

  function add(folder: string, files: readonly string[]): void {
    if (!isOneCluster(files)) for (const file of files) roots.set(file, [file]);
    // The folder's name is taken by its Terraform root.
    else if (files[0]) roots.set(terraformFolders.has(folder) ? files[0] : folder, files);
  }

  function split(folder: string, files: readonly string[]): void {
    if (isOneCluster(files)) {
      add(folder, files);
      return;
    }
    const depth = folder === '.' ? 0 : folder.split('/').length;
    const innerOf = (file: string): string =>
      file
        .split('/')
        .slice(0, depth + 1)
        .join('/');
    const isDirect = (file: string): boolean => innerOf(file) === file;
    add(folder, files.filter(isDirect));
    const deeper = files.filter((file) => !isDirect(file));
    for (const [inner, own] of groupBy(deeper, innerOf)) split(inner, own);
  }

  function namedAbove(path: string): string {
    return path === '.' || (isNamed(path) && !terraformFolders.has(path)) ? path : namedAbove(posix.dirname(path));
  }

  for (const [folder, files] of groupBy(code.keys(), namedAbove)) split(folder, files);
  return roots;
}
