import { realpathSync } from 'node:fs';
import path from 'node:path';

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
  const relative = path.relative(realPath(directory), realPath(target));
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
