import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { cpus } from 'node:os';
import { json } from 'node:stream/consumers';
import { Client } from 'pg';
import type { CreatedKey } from '../../dist/contract/keys.js';
import type { RememberReply } from '../../dist/contract/memories.js';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { mean } from '../../dist/eval/measures.js';
import { percent, table } from '../../dist/eval/report.js';
import { itemAt } from '../../dist/platform/lists.js';
import { inPostgres } from '../../test/services/places.js';
import { startAll } from '../../test/services/servers/server.js';
import { startPostgres } from '../../test/services/servers/start.js';
import { withFolder } from '../support/files.js';
import { withServer, type Server } from '../support/server.js';
import { rateOf } from '../support/timing.js';
import { endless } from './people.js';

const CLIENTS = 32;
const WRITES = 3000;
const SAMPLE_EVERY_MS = 50;
const WAITING_FOR_CHAIN = `select count(*)::int as count from pg_stat_activity
  where wait_event_type = 'Lock' and query like 'insert into "chains"%'`;

/**
 * Writes to replicas that share a PostgreSQL and the embedded indexes, with no model. If the audit chain's lock is
 * the limit, many tenants write faster than one.
 */
export async function run(dialogues: readonly Dialogue[]): Promise<void> {
  const { servers, removeAll } = await startAll({ postgres: startPostgres });
  const embedder = await stubEmbedder();
  try {
    const ledger = (await inPostgres(servers.postgres.url)).url;
    const shared = {
      MEMVEIL_MASTER_KEY: randomBytes(32).toString('hex'),
      MEMVEIL_API_KEY: randomBytes(24).toString('hex'),
      MEMVEIL_LEDGER_URL: ledger,
      MEMVEIL_KEYS_URL: (await inPostgres(servers.postgres.url)).url,
      MEMVEIL_TAGGER: 'none',
      MEMVEIL_EMBEDDER: 'openai',
      MEMVEIL_EMBEDDER_MODEL: 'stub',
      MEMVEIL_EMBEDDER_URL: embedder.url,
    };
    await withFolder((folder) => {
      const settings = { ...shared, MEMVEIL_DATA_DIR: folder };
      return withServer(settings, (one) =>
        withServer(settings, (other) => compare([one, other], ledger, dialogues)),
      );
    });
  } finally {
    embedder.close();
    await removeAll();
  }
}

async function compare(
  replicas: readonly Server[],
  ledger: string,
  dialogues: readonly Dialogue[],
): Promise<void> {
  const nextText = endless(dialogues.flatMap(({ turns }) => turns.map(({ content }) => content)));
  const keys: string[] = [];
  for (let i = 0; i < CLIENTS; i++) {
    const grant = { tenant: `tenant-${i}`, agent: 'benchmark', scopes: ['memory:read', 'memory:write'] };
    keys.push((await itemAt(replicas, 0).post<CreatedKey>('/keys', grant)).key);
  }
  const write = (replicaCount: number, tenants: number): Promise<number> =>
    rateOf(Array.from({ length: WRITES }), CLIENTS, async (_, client) => {
      const body = { userId: `user-${client}`, text: nextText() };
      const replica = itemAt(replicas, client % replicaCount);
      const { pending } = await replica.post<RememberReply>(
        '/memories',
        body,
        itemAt(keys, client % tenants),
      );
      if (pending.length > 0) throw new Error('A write was left to the outbox.');
    });

  await write(replicas.length, CLIENTS);
  const rows: string[][] = [];
  for (const [replicaCount, tenants] of [
    [1, 1],
    [2, 1],
    [2, CLIENTS],
  ] as const) {
    const { rate, busy, waiting } = await watching(ledger, () => write(replicaCount, tenants));
    rows.push([String(replicaCount), String(tenants), rate.toFixed(0), percent(busy), waiting.toFixed(1)]);
  }
  console.log(
    table([
      ['replicas', 'tenants', 'writes a second', 'processors busy, %', 'writes waiting for the chain'],
      ...rows,
    ]),
  );
}

async function watching(
  ledger: string,
  work: () => Promise<number>,
): Promise<{ rate: number; busy: number; waiting: number }> {
  const client = new Client(ledger);
  await client.connect();
  const samples: Promise<number>[] = [];
  const sample = async (): Promise<number> =>
    itemAt((await client.query<{ count: number }>(WAITING_FOR_CHAIN)).rows, 0).count;
  const sampling = setInterval(
    () => samples.push(Promise.resolve(samples.at(-1)).then(sample)),
    SAMPLE_EVERY_MS,
  );
  const idleTime = (): number => mean(cpus().map(({ times }) => times.idle));
  const [start, idleBefore] = [performance.now(), idleTime()];
  const rate = await work().finally(() => clearInterval(sampling));
  const busy = 1 - (idleTime() - idleBefore) / (performance.now() - start);
  const waiting = mean(await Promise.all(samples));
  await client.end();
  return { rate, busy, waiting };
}

/** Answers at once, with the same vector for every text. */
async function stubEmbedder(): Promise<{ url: string; close(): void }> {
  const embedding = Array.from({ length: 384 }, (_, i) => (i % 7) - 3);
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const data = (body as { input: string[] }).input.map((_, index) => ({ index, embedding }));
      return response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => void server.close(),
  };
}
