import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

// Few of these run in a test, so a missing file or export would show only when a figure is next measured.
it('has every file and export that the npm scripts need', async () => {
  const { scripts } = JSON.parse(readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'));
  const entryPoints = Object.values<string>(scripts).flatMap((command) => /\btsx (\S+\.ts)/.exec(command)?.[1] ?? []);
  expect(entryPoints).toContain('scripts/coverage/run.ts');

  const { errors } = await build({
    absWorkingDir: REPOSITORY,
    entryPoints,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outdir: 'unused',
    write: false,
    logLevel: 'silent',
  });
  expect(errors).toEqual([]);
});
