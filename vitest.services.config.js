import { defineConfig } from 'vitest/config';

/** The tests that need other programs. Their set-up installs what is missing, and starts it on loopback. */
export default defineConfig({
  test: {
    include: ['test/services/**/*.test.ts'],
    globalSetup: 'test/services/setup.ts',
    testTimeout: 120_000,
  },
});
