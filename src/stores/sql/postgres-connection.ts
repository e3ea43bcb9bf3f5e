/** Connections to PostgreSQL, direct or through a pooler in transaction mode. */
import type { PostgresPoolClient } from 'kysely';
import type { ClientBase, Pool, PoolClient } from 'pg';
import { codeOf, MemveilError } from '../../platform/errors.js';
import { SECOND } from '../../platform/time.js';
import type { Remote } from '../remote.js';
import { Conflict } from './database.js';

/** SQLSTATE classes that mean a fault in the statement, and not in the server: data, constraints, syntax. */
const STATEMENT_ERROR = /^(?:2[123]|42(?!501|P01))/;
const DISK_FULL = '53100';
const DIVISION_BY_ZERO = '22012';

const MUST_MATCH = /returning 1 as "must_match"$/;
const IS_SELECT = /^\s*select\b/;
const NEEDS_ANSWER = /^\s*select\b|\breturning\b|^commit$|^rollback$/;

/** The longest wait for a connection, and between the statements of a transaction, even in bulk work. */
const MAX_WAIT = 30 * SECOND;

/** Clients with their own server session. Behind a pooler, a client borrows a session for each transaction. */
const direct = new WeakSet<ClientBase>();

export async function createPool(url: URL, deadline: number, connections: number): Promise<Pool> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  // Times and counts, all far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);

  async function setUp(client: ClientBase): Promise<void> {
    // A pooler announces a fake process id, which is how it is detected.
    const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
    if (!('processID' in client) || client.processID !== rows[0]?.pid) return;
    await client.query(
      `${timeouts('session', deadline)}; set default_transaction_isolation = 'read committed'`,
    );
    direct.add(client);
  }

  const pool = new pg.Pool({
    connectionString: withVerifiedTls(url).href,
    fallback_application_name: 'memveil',
    max: connections,
    pipeline: true,
    connectionTimeoutMillis: Math.min(deadline, MAX_WAIT) + SECOND,
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool does wait for it, though its types say void.
    onConnect: setUp,
    idleTimeoutMillis: 60 * SECOND,
    allowExitOnIdle: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    types,
  });
  // A lost connection fails its query, and leaves the pool. With no listener it would also end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}

/**
 * Keeps these SSL modes checking the certificate and its host name. The driver does so today, unlike libpq, but
 * its next major version will not.
 */
function withVerifiedTls(url: URL): URL {
  const { searchParams: options } = url;
  if (options.has('uselibpqcompat') || !/^(?:prefer|require|verify-ca)$/.test(options.get('sslmode') ?? ''))
    return url;
  const strict = new URL(url);
  strict.searchParams.set('sslmode', 'verify-full');
  return strict;
}

/**
 * The server enforces the deadlines too. It cancels a statement just before the client gives up, so no slow
 * statement commits late. A frozen replica also cannot keep a lock for long.
 */
function timeouts(scope: 'session' | 'local', deadline: number): string {
  return `set ${scope} statement_timeout = ${deadline - 100};
    set ${scope} idle_in_transaction_session_timeout = ${Math.min(deadline, MAX_WAIT)}`;
}

/** Closing politely would wait for the answers to all that was sent, which a frozen server never gives. */
export function hangUp(client: PoolClient): void {
  client.connection.stream.destroy();
}

export interface Guarding {
  deadline: number;
  onFull: (error: MemveilError) => void;
  /** Statements that need no answer resolve at once, so that a whole transaction goes in one round trip. */
  sendsAhead?: boolean;
}

/** Gives a connection's statements a deadline. After a failure the connection is closed, which rolls it back. */
export function guard(
  client: PoolClient,
  remote: Remote,
  { deadline, onFull, sendsAhead }: Guarding,
): PostgresPoolClient {
  let broken = false;
  let inTransaction = false;
  /** Settles when all that was sent is answered. A statement's deadline starts then. */
  let answered: Promise<unknown> = Promise.resolve();

  function send(text: string, parameters: readonly unknown[] = []): Promise<unknown> {
    // Only a statement that was sent ahead has to fail the later ones, since nobody waits for its own answer.
    if (text === 'rollback' || !sendsAhead) answered = answered.catch(() => {});
    if (!sendsAhead || (NEEDS_ANSWER.test(text) && !MUST_MATCH.test(text))) return exchange(text, parameters);
    // With no row, the division fails. That aborts the transaction, and so the commit that follows it on the wire.
    const checked = MUST_MATCH.test(text)
      ? `with matched as (${text}) select 1 / count(*) from matched`
      : text;
    exchange(checked, parameters).catch(() => {});
    return Promise.resolve({ rows: checked === text ? [] : [{ must_match: 1 }] });
  }

  function exchange(text: string, parameters: readonly unknown[]): Promise<unknown> {
    if (broken && text === 'rollback') return Promise.resolve({});
    // What is sent before the process next waits goes in one write.
    const { stream } = client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const answer = client.query(text, parameters.map(storable));
    answer.catch(() => {});
    return (answered = answered.then(() => remote.call(() => answer, deadline).catch(fail)));
  }

  function fail(error: unknown): never {
    const { cause } = error as MemveilError;
    const code = codeOf(cause) ?? '';
    if (sendsAhead && code === DIVISION_BY_ZERO) throw new Conflict();
    broken = true;
    if (code !== DISK_FULL) throw STATEMENT_ERROR.test(code) ? cause : error;
    const full = new MemveilError('storage_full', "PostgreSQL's disk is full. Free some space.", { cause });
    onFull(full);
    throw full;
  }

  /**
   * Behind a pooler, settings last only for a transaction. So each transaction sets them, and each write runs in
   * one.
   */
  async function sendPooled(text: string, parameters: readonly unknown[] = []): Promise<unknown> {
    if (text === 'begin') {
      inTransaction = true;
      await send(`begin isolation level read committed; ${timeouts('local', deadline)}`);
      return {};
    }
    if (inTransaction || IS_SELECT.test(text)) {
      inTransaction &&= text !== 'commit' && text !== 'rollback';
      return send(text, parameters);
    }
    await sendPooled('begin');
    const result = await send(text, parameters);
    await sendPooled('commit');
    return result;
  }

  const query = direct.has(client) ? send : sendPooled;
  return {
    query: query as PostgresPoolClient['query'],
    release() {
      if (broken) hangUp(client);
      client.release(broken);
    },
  };
}

/**
 * Lets selects that are started together, as with `Promise.all`, share a connection, and so a round trip. Whatever
 * starts with another statement gets a connection of its own.
 */
export function sharingSelects(
  connect: () => Promise<PostgresPoolClient>,
): () => Promise<PostgresPoolClient> {
  let open: Borrowed | undefined;

  function borrow(text: string): Borrowed {
    if (!IS_SELECT.test(text)) return { client: connect(), users: 0 };
    if (open?.users === 0) open = undefined;
    if (!open) process.nextTick(() => (open = undefined));
    return (open ??= { client: connect(), users: 0 });
  }

  return async () => {
    let own: Borrowed | undefined;
    async function query(text: string, parameters: readonly unknown[]): Promise<unknown> {
      if (!own) (own = borrow(text)).users++;
      return (await own.client).query(text, parameters);
    }
    function release(): void {
      if (own && --own.users === 0)
        own.client.then(
          (client) => client.release(),
          () => {},
        );
    }
    return { query: query as PostgresPoolClient['query'], release };
  };
}

interface Borrowed {
  client: Promise<PostgresPoolClient>;
  users: number;
}

/** PostgreSQL's text cannot hold NUL. No stored text does, so an id with one must simply match nothing. */
function storable(parameter: unknown): unknown {
  return typeof parameter === 'string' ? parameter.replaceAll('\0', '\uFFFD') : parameter;
}
