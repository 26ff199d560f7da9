import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../model/diagnostic.js';
import { uninterrupted } from './signals.js';

const PATIENCE_MS = 120_000;
const POLL_MS = 25;

/** In a container every run may have the same process id, so the id alone does not show that a lock is this process's. */
const held = new Set<string>();

/** Runs `work` while no other process or call holds the lock file. A lock whose owner was killed is taken over. */
export async function withLock<T>(lockFile: string, work: () => Promise<T>): Promise<T> {
  for (let waited = 0; !tryToLock(lockFile); waited += POLL_MS) {
    if (waited >= PATIENCE_MS) {
      throw new UsageError(`Another run is writing this output folder. If none is, remove ${lockFile}.`);
    }
    await sleep(POLL_MS);
  }
  return uninterrupted(async () => {
    try {
      return await work();
    } finally {
      rmSync(lockFile, { force: true });
      held.delete(lockFile);
    }
  });
}

function tryToLock(lockFile: string): boolean {
  try {
    writeFileSync(lockFile, String(process.pid), { flag: 'wx' });
    held.add(lockFile);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') {
      rmSync(lockFile, { force: true });
      throw error;
    }
  }
  if (isAbandoned(lockFile)) rmSync(lockFile, { force: true });
  return false;
}

function isAbandoned(lockFile: string): boolean {
  try {
    const owner = Number(readFileSync(lockFile, 'utf8'));
    // An empty file is one that its owner is still writing, unless it has stayed empty.
    if (!(owner > 0)) return Date.now() - statSync(lockFile).mtimeMs > 5000;
    if (owner === process.pid) return !held.has(lockFile);
    process.kill(owner, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
