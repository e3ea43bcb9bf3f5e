import { Kysely, PostgresDialect, sql, type PostgresPool } from 'kysely';
import type { Pool, PoolClient } from 'pg';
import { codeOf, type MemveilError } from '../../platform/errors.js';
import { SECOND } from '../../platform/time.js';
import { BULK_DEADLINE, Remote, type Address } from '../remote.js';
import type { SqlDatabase } from './database.js';
import { createPool, guard, hangUp, sharingSelects } from './postgres-connection.js';

/** Bulk work has connections of its own, so that it cannot keep requests waiting. */
const BULK_CONNECTIONS = 2;
/** PostgreSQL does not report free space, so its disk counts as full for this long after a disk-full error. */
const FULL_FOR = 30 * SECOND;

/** A PostgreSQL database. The driver is neither loaded nor connected until the first query. */
export function postgresDatabase<Schema>(address: Address, connections: number): SqlDatabase<Schema> {
  const pools = new Map<number, Promise<Pool>>();
  async function connect(deadline: number): Promise<PoolClient> {
    const pool =
      pools.get(deadline) ??
      createPool(address.url, deadline, deadline === BULK_DEADLINE ? BULK_CONNECTIONS : connections);
    pools.set(deadline, pool);
    return (await pool).connect();
  }

  const remote = new Remote(address, {
    name: 'PostgreSQL',
    onCertificates: 'Unlike in libpq, sslmode=require checks it too; sslmode=no-verify does not.',
    explain: (error) => explain(error, address.variable),
    async probe(signal) {
      const client = await connect(address.deadline);
      signal.addEventListener('abort', () => hangUp(client));
      await client.query('select 1').finally(() => client.release(signal.aborted));
    },
  });

  let full: { error: MemveilError; until: number } | undefined;
  const onFull = (error: MemveilError): void => void (full = { error, until: performance.now() + FULL_FOR });

  function withDeadline(deadline: number, { sendsAhead = false } = {}): Kysely<Schema> {
    const guarded: PostgresPool['connect'] = () =>
      remote.call(async (signal) => {
        const client = await connect(deadline);
        if (signal.aborted) client.release();
        return guard(client, remote, { deadline, onFull, sendsAhead });
      }, deadline);
    const pool = {
      end: async () => {},
      connect: deadline === BULK_DEADLINE ? guarded : sharingSelects(guarded),
    };
    return new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) });
  }

  const db = withDeadline(address.deadline);
  const inOneTrip = withDeadline(address.deadline, { sendsAhead: true });
  return {
    adapter: 'postgres',
    location: remote.location,
    db,
    bulk: withDeadline(BULK_DEADLINE),
    transact: (work) => inOneTrip.transaction().execute(work),
    write: (work) => work(db),
    skippingLocked: sql`for update skip locked`,
    exists: () => true,
    // Not `to_regclass`, whose cache may lack a table that was made while this transaction waited for its lock.
    async hasTable(connection, name) {
      const found = sql`select 1 from pg_tables where tablename = ${name} and schemaname = any(current_schemas(false))`;
      return (await found.execute(connection)).rows.length > 0;
    },
    async checkRoom() {
      if (full && performance.now() < full.until) throw full.error;
    },
    scrub: async () => true,
    remnantsNote:
      'PostgreSQL may keep the old bytes in its table and its write-ahead log until it reuses that space.',
    async close() {
      remote.close();
      const closing = await Promise.all(pools.values());
      await Promise.all(closing.filter((pool) => !pool.ending).map((pool) => pool.end()));
    },
  };
}

function explain(error: unknown, variable: string): string | undefined {
  const code = codeOf(error) ?? '';
  const message = error instanceof Error ? error.message : '';
  if (code.startsWith('28') || message.includes('SASL'))
    return `PostgreSQL refused the login. Correct the user, the password or sslmode in ${variable}.`;
  if (message.includes('does not support SSL'))
    return `PostgreSQL does not offer TLS. Turn it on there, or change sslmode in ${variable}.`;
  if (/^(?:08|57P|EPIPE)/.test(code) || /terminated|not queryable/.test(message))
    return 'PostgreSQL closed the connection, or is starting or stopping. Check its log.';
  return {
    '3D000': `The database that ${variable} names does not exist. Create it.`,
    '42501': `The user in ${variable} lacks a privilege. Make it the owner of the database.`,
    '42P01': `The database that ${variable} names has lost memveil's tables. Restore it from its backup.`,
    '57014': 'PostgreSQL cancelled a statement at its deadline. Check its load and its locks.',
    '25006': `The database that ${variable} names is read-only. Name the primary.`,
    '53300':
      'PostgreSQL has no connection left. Raise its max_connections, or lower MEMVEIL_POSTGRES_CONNECTIONS.',
    ENOENT: `A certificate or key file that ${variable} names does not exist.`,
  }[code];
}
