import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UsageError, WriteError } from '../model/diagnostic.js';
import { sealed, sealState } from '../workspace/seal.js';
import type { Workspace } from '../workspace/workspace.js';

export interface InitFile {
  readonly path: string;
  /** `kept`: it is the user's, or they have edited it. */
  readonly outcome: 'written' | 'kept';
}

/** Never replaces anything, not even a link that leads nowhere. */
export function create(workspace: Workspace, file: string, content: string): InitFile {
  return exists(workspace, file) ? { path: file, outcome: 'kept' } : write(workspace, file, content, 'wx');
}

/** Replaces only what an earlier `init` wrote, and nobody has edited. */
export function refresh(workspace: Workspace, file: string, content: string): InitFile {
  if (!exists(workspace, file)) return write(workspace, file, sealed(file, content), 'wx');
  const isOurs =
    lstatSync(workspace.absolute(file)).isFile() &&
    sealState(workspace.skimText(file).replaceAll('\r\n', '\n')) === 'intact';
  return isOurs ? write(workspace, file, sealed(file, content), 'w') : { path: file, outcome: 'kept' };
}

export function checkInside(workspace: Workspace, folder: string): void {
  if (!workspace.isInside(folder)) throw new UsageError(`${folder} leads out of the scanned folder. Remove the link.`);
}

function exists(workspace: Workspace, file: string): boolean {
  try {
    return lstatSync(workspace.absolute(file)) !== undefined;
  } catch {
    return false;
  }
}

function write(workspace: Workspace, file: string, content: string, flag: 'w' | 'wx'): InitFile {
  const target = workspace.absolute(file);
  try {
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, content, { flag, mode: file.endsWith('.sh') ? 0o755 : 0o644 });
  } catch (error) {
    throw new WriteError(`${target} cannot be written (${(error as NodeJS.ErrnoException).code}). Check its folder.`);
  }
  return { path: file, outcome: 'written' };
}
