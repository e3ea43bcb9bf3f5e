import { expect, it } from 'vitest';
import { readSettings } from '../../src/settings/settings.js';

it('has a default for everything, and takes an empty variable as unset', () => {
  expect(readSettings({ MEMVEIL_PORT: '', MEMVEIL_PROT: '1' })).toMatchObject({
    host: '127.0.0.1',
    port: 7700,
    sweepSeconds: 60,
    unknown: ['MEMVEIL_PROT'],
  });
});

it.each([
  [{ MEMVEIL_PORT: '70000' }, /^MEMVEIL_PORT must be a whole number from 0 to 65535/],
  [{ MEMVEIL_SWEEP_SECONDS: '-1' }, /^MEMVEIL_SWEEP_SECONDS/],
  [{ MEMVEIL_OFFLINE: 'perhaps' }, /^MEMVEIL_OFFLINE must be 1 or 0/],
  [{ MEMVEIL_EMBEDDER: 'magic' }, /^MEMVEIL_EMBEDDER must be one of: local/],
  [{ MEMVEIL_EMBEDDER: 'openai' }, /needs MEMVEIL_EMBEDDER_URL/],
  [{ MEMVEIL_EMBEDDER_URL: 'http://localhost/v1' }, /Set MEMVEIL_EMBEDDER=openai/],
  [{ MEMVEIL_EMBEDDER_MODEL: 'unheard-of' }, /must be one of: ibm-granite.*Xenova/],
  [{ MEMVEIL_MASTER_KEY: 'hunter2' }, /^MEMVEIL_MASTER_KEY must be 32 random bytes(?!.*hunter2)/],
  [{ MEMVEIL_JWT_ISSUER: 'https://issuer.test' }, /set all of/],
  [{ MEMVEIL_LEDGER_URL: 'mysql://u:hunter2@db' }, /^MEMVEIL_LEDGER_URL(?!.*hunter2)/],
  [
    { MEMVEIL_KEYS_URL: 'postgres://u:12/hunter2@db/keys' },
    /^MEMVEIL_KEYS_URL(?!.*hunter2).*percent-encoded/,
  ],
  [{ MEMVEIL_CACHE_URL: 'redis://:100%hunter2@cache' }, /^MEMVEIL_CACHE_URL(?!.*hunter2).*percent-encoded/],
  [{ MEMVEIL_LEDGER_URL: 'postgres://db' }, /must be a URL like postgres:.*database/],
  [
    { MEMVEIL_LEDGER_URL: 'postgres://a@db/one', MEMVEIL_KEYS_URL: 'postgresql://b@db:5432/one' },
    /another database/,
  ],
  [{ MEMVEIL_GRAPH_URL: 'neo4j://db?prefix=a`b' }, /has a "prefix" that does not match/],
  [{ MEMVEIL_GRAPH_URL: 'neo4j://db?constructor=hunter2' }, /takes only these options: prefix\.$/],
  [{ MEMVEIL_VECTOR_URL: 's3vectors://bucket' }, /like s3vectors:\/\/bucket\/index/],
  [{ MEMVEIL_OTLP_URL: 'collector:4318' }, /^MEMVEIL_OTLP_URL must be an http or https URL/],
  [{ MEMVEIL_TRACE_RATIO: '1.5' }, /^MEMVEIL_TRACE_RATIO must be a number from 0 to 1/],
  [{ MEMVEIL_METRICS_KEY: 'hunter2' }, /^MEMVEIL_METRICS_KEY must be 24 or more(?!.*hunter2)/],
  [{ MEMVEIL_METRICS_KEY: 'k'.repeat(24), MEMVEIL_API_KEY: 'k'.repeat(24) }, /must differ/],
  [{ MEMVEIL_TLS_CERT_FILE: 'cert.pem' }, /set both/],
  [{ MEMVEIL_EMBEDDER: 'bedrock', MEMVEIL_EMBEDDER_DIMENSIONS: '384' }, /one of 1024, 512, 256/],
])('refuses %j', (environment, message) => {
  expect(() => readSettings(environment)).toThrow(message);
});
