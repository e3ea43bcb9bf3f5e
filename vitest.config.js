import { defineConfig } from 'vitest/config';

/** These start the built command or the whole service again and again, which takes as long as all the other tests together. */
export const WITH_PROCESSES = [
  'test/{cli,mcp,releases}/*.test.ts',
  'test/examples.test.ts',
  'test/forget/{crash*,model,refusals,restore}.test.ts',
  'test/import/history.test.ts',
  'test/proxy/conversation.test.ts',
];

/** These load the real encoder again and again. */
export const WITH_HEADS = [
  'test/detect/detection-head.test.ts',
  'test/facts/{fact-head,reread}.test.ts',
  'test/models/local.test.ts',
  'test/router/encoder.test.ts',
  'test/tutorial.test.ts',
  'test/understanding/categories.test.ts',
];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/services/**', 'test/outside/**', ...WITH_PROCESSES, ...WITH_HEADS],
    globalSetup: 'test/support/global-setup.ts',
    // No test shares state through a module, and loading the word lists once saves most of the run.
    isolate: false,
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
