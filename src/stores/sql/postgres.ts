import { Kysely, PostgresDialect, sql, type PostgresPool, type PostgresPoolClient } from 'kysely';
import type { Pool, PoolClient } from 'pg';
import { codeOf, MemveilError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import { BULK_DEADLINE, Remote, type Address } from '../remote.js';
import type { SqlDatabase } from './database.js';

/** SQLSTATE classes that mean a fault in the statement, and not in the server: data, constraints, syntax. */
const OWN_FAULT = /^(?:2[123]|42(?!501|P01))/;
const DISK_FULL = '53100';

/** Bulk work has connections of its own, so that it cannot keep requests waiting. */
const BULK_CONNECTIONS = 2;
/** For a connection, and between the statements of a transaction, even in bulk work. */
const LONGEST_WAIT = 30 * SECOND;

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
    explain: (error) => explain(error, address.variable),
    async probe(signal) {
      const client = await connect(address.deadline);
      signal.addEventListener('abort', () => void client.end());
      await client.query('select 1').finally(() => client.release(signal.aborted));
    },
  });

  function withDeadline(deadline: number): Kysely<Schema> {
    const guarded: PostgresPool = {
      end: async () => {},
      connect: () =>
        remote.call(async (signal) => {
          const client = await connect(deadline);
          if (signal.aborted) client.release();
          return guard(client, remote, deadline);
        }, deadline),
    };
    return new Kysely<Schema>({ dialect: new PostgresDialect({ pool: guarded }) });
  }

  const db = withDeadline(address.deadline);
  return {
    adapter: 'postgres',
    location: remote.location,
    db,
    bulk: withDeadline(BULK_DEADLINE),
    transact: (work) => db.transaction().execute(work),
    write: (work) => work(db),
    exists: () => true,
    // Not `to_regclass`, whose cache may lack a table that was made while this transaction waited for its lock.
    async hasTable(connection, name) {
      const found = sql`select 1 from pg_tables where tablename = ${name} and schemaname = any(current_schemas(false))`;
      return (await found.execute(connection)).rows.length > 0;
    },
    scrub: async () => true,
    whatLingers:
      'PostgreSQL may keep the old bytes in its table and its write-ahead log until it reuses that space.',
    async close() {
      remote.close();
      const closing = await Promise.all(pools.values());
      await Promise.all(closing.filter((pool) => !pool.ending).map((pool) => pool.end()));
    },
  };
}

async function createPool(url: URL, deadline: number, connections: number): Promise<Pool> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  // Times and counts, all far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const wait = Math.min(deadline, LONGEST_WAIT);
  // The server keeps the deadlines too. It gives a statement up just before we do, so none waits on and commits late,
  // and a replica that freezes cannot hold a lock for long.
  const settings = `set statement_timeout = ${deadline - 100}; set idle_in_transaction_session_timeout = ${wait};
    set default_transaction_isolation = 'read committed'`;
  const pool = new pg.Pool({
    connectionString: url.href,
    fallback_application_name: 'memveil',
    max: connections,
    connectionTimeoutMillis: wait + SECOND,
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool does wait for it, though its types say void.
    onConnect: (client) => client.query(settings),
    idleTimeoutMillis: 60 * SECOND,
    allowExitOnIdle: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    types,
  });
  // A lost connection fails its query, and leaves the pool. With no listener it would also end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}

/** A connection whose statements have a deadline. After a failure it is closed, which rolls back what it had begun. */
function guard(client: PoolClient, remote: Remote, deadline: number): PostgresPoolClient {
  let broken = false;

  async function query(text: string, parameters: readonly unknown[]): Promise<unknown> {
    if (broken && text === 'rollback') return {};
    try {
      return await remote.call(() => client.query(text, parameters.map(storable)), deadline);
    } catch (error) {
      broken = true;
      const { cause } = error as MemveilError;
      const code = codeOf(cause) ?? '';
      if (code === DISK_FULL)
        throw new MemveilError('storage_full', "PostgreSQL's disk is full. Free some space.", { cause });
      throw OWN_FAULT.test(code) ? cause : error;
    }
  }
  return { query: query as PostgresPoolClient['query'], release: () => client.release(broken) };
}

/** PostgreSQL's text cannot hold NUL. No stored text does, so an id with one must simply match nothing. */
function storable(parameter: unknown): unknown {
  return typeof parameter === 'string' ? parameter.replaceAll('\0', '\uFFFD') : parameter;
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
    '57014': 'PostgreSQL gave up a statement at its deadline. Check its load and its locks.',
    '25006': `The database that ${variable} names is read-only. Name the primary.`,
    '53300':
      'PostgreSQL has no connection left. Raise its max_connections, or lower MEMVEIL_POSTGRES_CONNECTIONS.',
    ENOENT: `A certificate or key file that ${variable} names does not exist.`,
  }[code];
}
