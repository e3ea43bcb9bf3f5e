import { defineConfig } from 'vitest/config';

const shared = { isolate: false, maxWorkers: 2, testTimeout: 240_000, hookTimeout: 240_000 };

const CONFORMANCE = ['ledger', 'keys', 'graph', 'vector', 'cache'].map(
  (port) => `test/stores/${port}.test.ts`,
);
const END_TO_END = [
  'test/audit/*.test.ts',
  'test/auth/{access,narrow-scopes,wrong-credentials}.test.ts',
  'test/forget/*.test.ts',
  'test/http/*.test.ts',
  'test/{consolidation,indexing,people,relays,remember,sessions,tasks,teams,traces,webhooks}/*.test.ts',
  'test/facts/{facts,llm-facts}.test.ts',
  'test/masking/mask.test.ts',
  'test/router/{history,recall}.test.ts',
  'test/cli/{at-rest,commands}.test.ts',
];

const onStack = (stack, include) => ({ test: { ...shared, name: stack, provide: { stack }, include } });

/** The tests that need other programs. Their set-up installs what is missing, and starts it on loopback. */
export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts', 'test/services/setup.ts'],
    projects: [
      onStack('services', [...CONFORMANCE, ...END_TO_END, 'test/proxy/requests.test.ts']),
      onStack('aws', ['test/stores/vector.test.ts', ...END_TO_END]),
      onStack('aws-per-tenant', ['test/stores/vector.test.ts', 'test/forget/{erase,sweep,tenant}.test.ts']),
      { test: { ...shared, name: 'operations', include: ['test/services/*.test.ts'] } },
    ],
  },
});
