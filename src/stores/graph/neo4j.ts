import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver } from 'neo4j-driver';
import { codeOf } from '../../platform/errors.js';
import { chunks } from '../../platform/lists.js';
import { BULK_DEADLINE, credentialsIn, Outage, Remote, type Address } from '../remote.js';
import { checkVersion } from '../store.js';
import { cypherFor } from './cypher.js';
import type { GraphStore, Step } from './port.js';

const LAYOUT_VERSION = 1;
const PER_STATEMENT = 500;
const MAX_ATTEMPTS = 6;

/** The errors of a lost race or a change of cluster leader. Every statement is idempotent, so a retry is safe. */
const RETRYABLE =
  /^Neo\.TransientError|EntityNotFound|ConstraintValidationFailed|EquivalentSchemaRule|SessionExpired/;

type Parameters = Record<string, unknown>;

/** The graph in Neo4j 5.7 or later. */
export function neo4jGraph(address: Address): GraphStore {
  const { url, variable } = address;
  const cypher = cypherFor(url.searchParams.get('prefix') ?? 'Memveil');
  let driver: Promise<Driver> | undefined;

  async function disconnect(): Promise<void> {
    const closing = driver;
    driver = undefined;
    await (await closing)?.close();
  }

  /** One statement in a transaction of its own. Reads go to the leader too, so that every replica sees each write at once. */
  async function send<Row>(statement: string, parameters: Parameters, timeout: number): Promise<Row[]> {
    const session = (await (driver ??= connect(address))).session({
      database: url.pathname.slice(1) || undefined,
    });
    try {
      return (await session.run(statement, parameters, { timeout })).records.map(
        (row) => row.toObject() as Row,
      );
    } finally {
      await session.close();
    }
  }

  const remote = new Remote(address, {
    name: 'Neo4j',
    explain: (error) => explain(codeOf(error) ?? '', variable),
    probe() {
      // The old connections may be dead.
      disconnect().catch(() => {});
      return send('RETURN 1', {}, address.deadline).catch((error: unknown) => {
        throw asConnectionFailure(error, variable);
      });
    },
  });

  function run<Row>(
    statement: string,
    parameters: Parameters = {},
    deadline = address.deadline,
  ): Promise<Row[]> {
    return remote.call(async (signal) => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await send<Row>(statement, parameters, deadline);
        } catch (error) {
          if (attempt === MAX_ATTEMPTS || !RETRYABLE.test(codeOf(error) ?? ''))
            throw asConnectionFailure(error, variable);
          await sleep(Math.random() * 10 * 2 ** attempt, null, { signal });
        }
      }
    }, deadline);
  }

  async function countBy(statement: string, parameters: Parameters): Promise<number> {
    return (await run<{ count: number }>(statement, parameters))[0]?.count ?? 0;
  }

  /** A batch at a time, so that no transaction outgrows the server's memory or the deadline. */
  async function removeAll(statement: string, parameters: Parameters = {}): Promise<void> {
    while ((await countBy(statement, { ...parameters, limit: BigInt(PER_STATEMENT) })) > 0);
  }

  async function inspect(): Promise<string | null> {
    const [found] = await run<{ stamp: string; version: number }>(cypher.readStamp);
    checkVersion(remote.location, found?.version ?? 0, LAYOUT_VERSION);
    return found?.stamp ?? null;
  }

  return {
    adapter: 'neo4j',
    location: remote.location,
    inspect,

    async prepare(stamp) {
      if ((await inspect()) !== null) return;
      for (const statement of cypher.schema) await run(statement, {}, BULK_DEADLINE);
      await run(cypher.stamp, { stamp, version: BigInt(LAYOUT_VERSION) }, BULK_DEADLINE);
    },

    async put(space, edges) {
      const rows = edges.map(({ version, validFrom, validUntil, expiresAt, ...keys }) => ({
        ...keys,
        state: {
          version: BigInt(version),
          validFrom: BigInt(validFrom),
          validUntil: validUntil === null ? null : BigInt(validUntil),
          expiresAt: expiresAt === null ? null : BigInt(expiresAt),
        },
      }));
      for (const batch of chunks(rows, PER_STATEMENT)) await run(cypher.put, { space, edges: batch });
    },

    walk: (space, { depth, predicates = null, limit, ...walk }) =>
      run<Step>(cypher.walk(depth), { ...walk, space, predicates, limit: BigInt(limit) }),

    async remove(space, ids) {
      for (const batch of chunks(ids, PER_STATEMENT)) await run(cypher.remove, { space, ids: batch });
    },

    async removeSpace(space) {
      await removeAll(cypher.removeEntities, { space });
      await run(cypher.removeSpace, { space });
    },

    count: (space) => countBy(cypher.count, { space }),

    async clear() {
      for (const statement of cypher.clear) await removeAll(statement);
    },

    async ping() {
      await run('RETURN 1');
    },

    close() {
      remote.close();
      return disconnect();
    },
  };
}

async function connect({ url, deadline }: Address): Promise<Driver> {
  const { default: neo4j } = await import('neo4j-driver');
  const { username, password } = credentialsIn(url);
  const auth = password ? neo4j.auth.basic(username || 'neo4j', password) : undefined;
  return neo4j.driver(`${url.protocol}//${url.host}`, auth, {
    telemetryDisabled: true,
    disableLosslessIntegers: true,
    maxConnectionPoolSize: 25,
    connectionTimeout: deadline,
    connectionAcquisitionTimeout: 2 * deadline,
  });
}

/** The driver has one code for every failure to connect, and names a certificate only in its text. */
function asConnectionFailure(cause: unknown, variable: string): unknown {
  if (
    !(cause instanceof Error) ||
    !/^(?:ServiceUnavailable|SessionExpired|N\/A|.*DatabaseUnavailable)$/.test(codeOf(cause) ?? '')
  )
    return cause;
  if (/certificate/i.test(cause.message))
    return Object.assign(new Error('The certificate was refused', { cause }), {
      code: 'CERTIFICATE_REFUSED',
    });
  return new Outage(
    `Neo4j cannot be reached, or closed the connection. Start it, or correct the host, the port and the scheme ("+s" for TLS) in ${variable}.`,
    cause,
  );
}

function explain(code: string, variable: string): string | undefined {
  if (code.endsWith('Security.Forbidden'))
    return `The user in ${variable} lacks a privilege. It must read, write, and create constraints.`;
  if (code.includes('.Security.'))
    return `Neo4j refused the login. Correct the user and password in ${variable}.`;
  if (code.endsWith('DatabaseNotFound')) return `The database that ${variable} names does not exist.`;
  return undefined;
}
