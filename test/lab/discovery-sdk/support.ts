import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { ackAdopt, run } from '../support/index.js';

export const BY_CLI = { DISCOVER_PYTHON: 'none' };

export async function generate(cwd: string, ...flags: string[]) {
  const { status, stdout, stderr } = await ackAdopt(['generate', '.', '--flat', '--json', ...flags], { cwd });
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout).resources;
}

/** `files` has the text of each saved reply, by its name. */
export async function discover(cwd: string, folder: string, env = {}) {
  const outcome = await run('ack-adoption/discover.sh', [folder], { cwd, env });
  const calls = path.join(cwd, folder, 'calls');
  const names = readdirSync(calls).filter((name) => name.endsWith('.json'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(path.join(calls, name), 'utf8')]));
  return { ...outcome, files };
}
