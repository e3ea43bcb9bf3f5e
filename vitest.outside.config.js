import { defineConfig } from 'vitest/config';

/** The product as others meet it: as a package, on each Node, in a browser and under a fuzzer. These install what they need. */
export default defineConfig({
  test: {
    include: ['test/outside/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    fileParallelism: false,
    testTimeout: 900_000,
    // Removing an installed package's thousands of files outlasts the default on a slow disk.
    hookTimeout: 300_000,
  },
});
