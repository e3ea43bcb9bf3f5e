import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { readSettings } from '../../src/settings/settings.js';
import { temporaryFolder } from '../support/files.js';
import { fromConda, python } from './servers/install.js';

const SECRETS = [
  'MEMVEIL_API_KEY',
  'MEMVEIL_MASTER_KEY',
  'LEDGER_PASSWORD',
  'KEYS_PASSWORD',
  'NEO4J_PASSWORD',
  'QDRANT_API_KEY',
  'REDIS_PASSWORD',
];

function composeConfig({ without = '', files = ['compose.yaml'] } = {}) {
  const env = Object.fromEntries(
    SECRETS.filter((name) => name !== without).map((name) => [name, randomBytes(32).toString('hex')]),
  );
  const args = [
    '--env-file',
    devNull,
    ...files.flatMap((file) => ['--file', file]),
    'config',
    '--format',
    'json',
  ];
  return JSON.parse(
    execFileSync(fromConda('docker-compose', 'docker-compose'), args, { env, stdio: 'pipe' }).toString(),
  );
}

it("compose.yaml is valid, pins its images, checks every service's health, and publishes only memveil", () => {
  const { memveil, ...stores } = composeConfig().services;
  const { stores: settings, unknown } = readSettings(memveil.environment);
  expect([
    Object.values(settings.urls)
      .map(({ url }) => url.hostname)
      .toSorted(),
    unknown,
  ]).toEqual([Object.keys(stores).toSorted(), []]);
  expect(memveil).toMatchObject({ ports: [{ host_ip: '127.0.0.1', target: 7700 }], healthcheck: {} });
  for (const store of Object.values(stores)) {
    expect(store).toMatchObject({ image: expect.stringMatching(/:v?\d+\.\d+/), healthcheck: {} });
    expect(store).not.toHaveProperty('ports');
  }
  const { services } = composeConfig({ files: ['compose.yaml', 'test/services/compose.loopback.yaml'] });
  expect(services.neo4j.ports).toMatchObject([{ host_ip: '127.0.0.1' }]);
});

it.each(SECRETS)('compose.yaml has no default for %s', (without) => {
  expect(() => composeConfig({ without })).toThrow(without);
});

it("the Kubernetes manifests fit Kubernetes' schemas, and memveil takes their settings", () => {
  const manifests = execFileSync(fromConda('kubectl', 'kubernetes-client'), [
    'kustomize',
    'deploy',
  ]).toString();
  const file = join(temporaryFolder(), 'all.yaml');
  writeFileSync(file, manifests);
  const report = execFileSync(join(dirname(python()), 'kubernetes-validate'), ['--strict', file]).toString();
  const resources = parseAllDocuments(manifests).map((document) => document.toJS());
  expect(report.match(/ passed for /g)).toHaveLength(resources.length);
  expect(readSettings(resources.find(({ kind }) => kind === 'ConfigMap').data)).toMatchObject({
    unknown: [],
    sweepSeconds: 0,
  });
  for (const settings of [
    resources.find(({ kind }) => kind === 'ConfigMap').data,
    composeConfig().services.memveil.environment,
  ])
    expect(settings.MEMVEIL_JWT_REQUIRE_USER).toBe('1');
});
