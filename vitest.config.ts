import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/lab/**', '**/fixtures/**'],
    setupFiles: ['test/kinds/holds.setup.ts'],
    testTimeout: 180_000,
    // Tests share no module state, and loading every Kind once per file would dominate the run.
    isolate: false,
    // Transforming the source takes longer than most test files do.
    experimental: { fsModuleCache: true },
  },
});
