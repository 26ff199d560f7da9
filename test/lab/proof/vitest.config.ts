import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/lab/proof/**/*.proof.ts'],
    exclude: ['**/fixtures/**'],
    globalSetup: ['test/lab/support/require-lab.ts', 'test/lab/proof/harness/table.ts'],
    reporters: ['verbose'],
    // There is one moto and one API server.
    fileParallelism: false,
    testTimeout: 1_800_000,
    hookTimeout: 600_000,
  },
});
