import { get } from 'node:https';
import { once } from 'node:events';
import { Client } from 'pg';
import { expect, it } from 'vitest';
import { STORE_NAMES } from '../../src/stores/store.js';
import { variableOf } from '../../src/stores/stores.js';
import { storesWith } from '../stores/adapters.js';
import { loopbackServer } from '../support/loopback.js';
import { eventually } from '../support/process.js';
import { installationOn, introduce, recalled, WHOLE } from './installation.js';
import { runSql } from './places.js';
import { certificate, relayTo } from './relay.js';
import { freePort } from './servers/server.js';
import { newStack } from './stacks.js';

const changed = (environment: Record<string, string>, change: (url: URL) => void) =>
  Object.fromEntries(
    Object.entries(environment).map(([variable, text]) => {
      const url = new URL(text);
      change(url);
      return [variable, url.href];
    }),
  );

async function findings(run, settings) {
  const { code, stdout, stderr } = await run(['doctor', '--json'], settings);
  expect(stdout + stderr).not.toMatch(/hunter2|wrong-secret/);
  return { code, stores: JSON.parse(stdout).parts.slice(0, STORE_NAMES.length) };
}

it.each(['ledger', 'graph', 'vector', 'cache'] as const)(
  'a %s store that hangs fails at its deadline, then at once, and is used again when it answers',
  async (name) => {
    const relay = await relayTo((await newStack('services', name))[variableOf(name)]);
    const store = storesWith({ [variableOf(name)]: relay.url, MEMVEIL_STORE_TIMEOUT_SECONDS: '1' })[name];
    const ask = () => ('inspect' in store ? store.inspect() : store.ping());
    await eventually(ask);

    relay.frozen = true;
    const first = await ask().catch((error) => error);
    expect(first).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('did not answer within 1 s'),
    });
    // The very same error shows that the call was not tried.
    await expect(ask()).rejects.toBe(first);
    relay.frozen = false;
    await eventually(ask);
  },
);

it('PostgreSQL gives up a statement that waits for a lock, so that it does not commit later', async () => {
  const environment = await newStack('services', 'ledger');
  const { ledger } = storesWith({ ...environment, MEMVEIL_STORE_TIMEOUT_SECONDS: '1' });
  await eventually(() => ledger.prepare('installation-1'));
  const other = new Client(environment.MEMVEIL_LEDGER_URL);
  await other.connect();
  await other.query('begin; lock table state');
  await expect(ledger.state.set('name', 'late')).rejects.toMatchObject({ code: 'unavailable' });
  await eventually(async () =>
    expect(
      (
        await other.query(
          'select 1 from pg_locks where not granted and database = (select oid from pg_database where datname = current_database())',
        )
      ).rows,
    ).toEqual([]),
  );
  await other.end();
  expect(await eventually(() => ledger.state.get('name'))).toBeNull();
});

it('a command ends though Redis hangs, and a server starts though a proxy answers for Qdrant', async () => {
  const stores = await newStack('services');
  const { run, replica } = await installationOn(stores);
  await (await replica()).stop();
  const relay = Object.assign(await relayTo(stores.MEMVEIL_CACHE_URL), { frozen: true });
  const { stores: found } = await findings(run, {
    MEMVEIL_CACHE_URL: relay.url,
    MEMVEIL_STORE_TIMEOUT_SECONDS: '2',
  });
  expect(found.at(-1).state).toBe('down');

  const proxy = await loopbackServer((_body, _request, response) => response.writeHead(503).end());
  expect((await (await replica({ MEMVEIL_VECTOR_URL: proxy.url })).ok('GET', '/readyz')).degraded).toEqual([
    'vector',
  ]);
});

it('says that Qdrant is out of space', async () => {
  const { url } = await loopbackServer((_body, _request, response) => response.writeHead(507).end());
  await expect(storesWith({ MEMVEIL_VECTOR_URL: url }).vector.ping()).rejects.toThrow(
    'Qdrant is out of space',
  );
});

it("checks PostgreSQL's certificate also under sslmode=require, and says that libpq does not", async () => {
  const { url } = await relayTo((await newStack('services', 'ledger')).MEMVEIL_LEDGER_URL, certificate());
  const inspect = (options: string) =>
    storesWith({ MEMVEIL_LEDGER_URL: `${url}?${options}` }).ledger.inspect();
  await expect(inspect('sslmode=require')).rejects.toThrow(
    /not trusted.*Unlike in libpq, sslmode=require checks it/,
  );
  expect([await inspect('sslmode=no-verify'), await inspect('sslmode=require&uselibpqcompat=true')]).toEqual([
    null,
    null,
  ]);
});

it("is not ready once PostgreSQL's disk has been full", async () => {
  const environment = await newStack('services', 'ledger');
  const { ledger } = storesWith(environment);
  await ledger.prepare('installation-1');
  await runSql(
    environment.MEMVEIL_LEDGER_URL,
    `create function fill() returns trigger language plpgsql as 'begin raise disk_full; end';
    create trigger fill before insert on state execute function fill()`,
  );
  await expect(ledger.state.set('name', 'value')).rejects.toMatchObject({ code: 'storage_full' });
  await expect(ledger.ping()).rejects.toMatchObject({ code: 'storage_full' });
});

it('the doctor names each store, its state and the fix, and prints no password', async () => {
  const stores = await newStack('services');
  const { run, replica } = await installationOn(stores);
  const each = (state: string, fix: (variable: string) => string | null) =>
    STORE_NAMES.map((name) => ({ name, state, fix: fix(variableOf(name)) }));
  expect((await findings(run, {})).stores.map(({ state }) => state)).toEqual([
    'new',
    'new',
    'new',
    'new',
    'up',
  ]);
  await (await replica()).stop();
  expect(await findings(run, {})).toMatchObject({ code: 0, stores: each('up', () => null) });

  const port = String(await freePort());
  expect(
    await findings(
      run,
      changed(stores, (url) => (url.port = port)),
    ),
  ).toMatchObject({
    code: 1,
    stores: each('down', (variable) => expect.stringMatching(`cannot be reached.*Start it.*${variable}`)),
  });

  const refused = changed(stores, (url) => (url.password = 'wrong-secret'));
  expect((await findings(run, refused)).stores.map(({ fix }) => fix)).toEqual(
    STORE_NAMES.map((name) => expect.stringMatching(`refused the (login|API key).*${variableOf(name)}`)),
  );
  const { code, stderr } = await run(['serve'], { MEMVEIL_VECTOR_URL: refused.MEMVEIL_VECTOR_URL });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^memveil: The vector store .*refused the API key[^\n]*\n$/),
  ]);
});

it('speaks TLS to its callers and to each store, and trusts no unknown certificate', async () => {
  const tls = certificate();
  const secure = { 'postgres:': 'postgres:', 'bolt:': 'bolt+s:', 'http:': 'https:', 'redis:': 'rediss:' };
  const stores = await newStack('services');
  for (const [variable, plain] of Object.entries(stores)) {
    const { url } = await relayTo(plain, tls);
    const { protocol } = new URL(url);
    stores[variable] =
      url.replace(protocol, secure[protocol]).replace('127.0.0.1', 'localhost') +
      (protocol === 'postgres:' ? '?sslmode=verify-full' : '');
  }
  const { run, replica } = await installationOn(stores);
  expect((await findings(run, {})).stores.map(({ fix }) => fix)).toEqual(
    STORE_NAMES.map(() => expect.stringContaining('NODE_EXTRA_CA_CERTS')),
  );

  const trusting = { NODE_EXTRA_CA_CERTS: tls.certFile };
  const server = await replica(trusting);
  await introduce(server);
  expect(await recalled(server)).toEqual(WHOLE);

  const files = { MEMVEIL_TLS_CERT_FILE: tls.certFile, MEMVEIL_TLS_KEY_FILE: tls.keyFile };
  const { url } = await replica({ ...trusting, ...files });
  const [response] = await once(get(`${url}/readyz`, { ca: tls.cert, agent: false }), 'response');
  expect(response.resume().statusCode).toBe(200);
  expect((await run(['serve'], { ...files, MEMVEIL_TLS_KEY_FILE: certificate().keyFile })).stderr).toMatch(
    /must name a certificate and its key/,
  );
});
