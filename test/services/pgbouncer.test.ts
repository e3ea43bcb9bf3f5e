import { Client } from 'pg';
import { expect, inject, it, onTestFinished } from 'vitest';
import { storesWith } from '../stores/adapters.js';
import { eventually } from '../support/process.js';
import { installationOn, introduce, NOTHING, recalled, WHOLE } from './installation.js';
import { runSql } from './places.js';
import { startPgBouncer } from './servers/start.js';
import { newStack } from './stacks.js';

async function pooler() {
  const bouncer = await startPgBouncer(inject('servers').postgres);
  onTestFinished(() => bouncer.remove());
  return (url: string) => Object.assign(new URL(url), { port: new URL(bouncer.url).port }).href;
}

it('two replicas work behind PgBouncer in transaction mode, and leave no setting on its connections', async () => {
  const [stores, pooled] = [await newStack('services'), await pooler()];
  const [MEMVEIL_LEDGER_URL, MEMVEIL_KEYS_URL] = [stores.MEMVEIL_LEDGER_URL, stores.MEMVEIL_KEYS_URL].map(
    pooled,
  );
  const { replica, run } = await installationOn({ ...stores, MEMVEIL_LEDGER_URL, MEMVEIL_KEYS_URL });
  const [a, b] = await Promise.all([replica(), replica()]);
  await Promise.all([introduce(a), introduce(b, 'ben')]);
  expect((await b.post('/erasures', {})).status).toBe('completed');
  expect((await run(['reindex'])).code).toBe(0);
  expect([await recalled(a), await recalled(a, 'ben'), (await run(['audit', 'verify'])).code]).toEqual([
    NOTHING,
    WHOLE,
    0,
  ]);
  expect(await runSql(MEMVEIL_LEDGER_URL, 'show statement_timeout')).toEqual([{ statement_timeout: '0' }]);
});

it('there too, a write that waits for a lock is given up by the server, and does not commit later', async () => {
  const [{ MEMVEIL_LEDGER_URL: url }, pooled] = [await newStack('services', 'ledger'), await pooler()];
  const { ledger } = storesWith({ MEMVEIL_LEDGER_URL: pooled(url), MEMVEIL_STORE_TIMEOUT_SECONDS: '1' });
  await eventually(() => ledger.prepare('installation-1'));
  const other = new Client(url);
  await other.connect();
  await other.query('begin; lock table state');
  await expect(ledger.state.set('name', 'late')).rejects.toMatchObject({ code: 'unavailable' });
  const waiting = `select 1 from pg_locks where not granted and relation = 'state'::regclass`;
  await eventually(async () => expect((await other.query(waiting)).rows).toEqual([]));
  await other.end();
  expect(await eventually(() => ledger.state.get('name'))).toBeNull();
});
