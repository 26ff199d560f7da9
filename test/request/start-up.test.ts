import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

it('loads zod and yaml only for an ack-adopt.yaml', async () => {
  const { metafile } = await build({
    absWorkingDir: REPOSITORY,
    entryPoints: ['src/cli/program.ts'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    metafile: true,
    write: false,
  });
  const librariesLoadedBy = (...files) => {
    const loaded = new Set(files);
    for (const file of loaded) {
      for (const { kind, path } of metafile.inputs[file]?.imports ?? [])
        if (kind !== 'dynamic-import') loaded.add(path);
    }
    return ['yaml', 'zod'].filter((library) => loaded.has(library));
  };

  expect(librariesLoadedBy('src/cli/program.ts', 'src/cli/run-generate.ts')).toEqual([]);
  expect(librariesLoadedBy('src/request/config-file.ts')).toEqual(['yaml', 'zod']);
});
