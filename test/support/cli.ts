import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(REPOSITORY, 'dist/cli.js');

/** Runs the built command line. */
export function ackAdopt(args: string[], options = {}) {
  const env = { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined, ...options.env };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
    env,
  });
  return { status, stdout, stderr, output: stdout + stderr };
}

/** Generates into the default folder. */
export function generate(directory: string, ...flags: string[]) {
  const result = ackAdopt(['generate', directory, '--json', ...flags]);
  const out = path.join(directory, 'ack-adoption');
  const text = (file) => readFileSync(path.join(out, file), 'utf8');
  const json = JSON.parse(result.stdout);
  const verdicts = Object.fromEntries(json.resources.map(({ address, verdict }) => [address, verdict]));
  return { ...result, ...json, verdicts, out, text, yaml: (file) => parse(text(file)) };
}

/** Every file below a folder, with its text. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    files
      .filter((file) => statSync(path.join(folder, file)).isFile())
      .map((file) => [file, readFileSync(path.join(folder, file), 'utf8')]),
  );
}
