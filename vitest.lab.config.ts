import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/lab/**/*.test.ts'],
    exclude: ['**/fixtures/**'],
    globalSetup: 'test/lab/support/require-lab.ts',
    // There is one moto and one API server.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 90_000, interval: 500 } },
  },
});
