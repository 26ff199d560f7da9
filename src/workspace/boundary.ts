import { realpathSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../model/diagnostic.js';

/** Where a path really leads, following symbolic links in as much of it as exists. */
export function realPath(target: string): string {
  const absolute = path.resolve(target);
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = path.dirname(absolute);
    return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
  }
}

/** Whether `target` is `directory` or lies below it, once symbolic links are followed. */
export function isWithin(directory: string, target: string): boolean {
  return isAtOrUnder(realPath(directory), realPath(target));
}

/** The same for two real paths. */
export function isAtOrUnder(directory: string, target: string): boolean {
  const relative = path.relative(directory, target);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Without a list of folders, everything is allowed. */
export function isAllowed(target: string, allowedFolders: readonly string[] | undefined): boolean {
  return allowedFolders?.some((folder) => isWithin(folder, target)) ?? true;
}

export function checkAllowed(target: string, allowedFolders: readonly string[] | undefined, name = target): void {
  if (isAllowed(target, allowedFolders)) return;
  throw new UsageError(`${name} is outside the allowed folders: ${allowedFolders?.join(', ')}.`);
}
