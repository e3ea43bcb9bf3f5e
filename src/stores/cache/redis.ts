import type { Sealed, SpaceId } from '../../domain/brands.js';
import { SECOND, type Clock } from '../../domain/time.js';
import { Remote, type Address } from '../remote.js';
import type { Cache } from './port.js';

/** A cache that takes longer than this saves nothing. */
const DEADLINE = SECOND;

/** An entry begins with its expiry, in this many decimal digits. */
const EXPIRY_DIGITS = 15;

/**
 * Stores an entry, and lets the hash live as long as its last entry. Each write also drops the expired among a few
 * random entries, as Redis does with keys, so the hash of a space that is never idle does not grow.
 */
const SET = `
  local hash, field, value, now, lifetime = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
  local sample = redis.call('HRANDFIELD', hash, 8, 'WITHVALUES')
  for i = 1, #sample, 2 do
    if tonumber(string.sub(sample[i + 1], 1, ${EXPIRY_DIGITS})) <= now then redis.call('HDEL', hash, sample[i]) end
  end
  redis.call('HSET', hash, field, value)
  if redis.call('PTTL', hash) < lifetime then redis.call('PEXPIRE', hash, lifetime) end`;

type Connection = Awaited<ReturnType<typeof createConnection>>;

/** The cache in Redis 6.2 or later. A space is one hash, so it is counted and removed by its key, with no scan. */
export function redisCache(address: Address, clock: Clock): Cache {
  const prefix = address.url.searchParams.get('prefix') ?? 'memveil:';
  const hashOf = (space: SpaceId): string => prefix + space;
  let connection: Promise<Connection> | undefined;

  async function connected(): Promise<Connection['client']> {
    const mine = (connection ??= createConnection(address.url));
    const { client, ready } = await mine;
    await ready.catch((error: unknown) => {
      if (connection === mine) connection = undefined;
      throw error;
    });
    if (client.isReady) return client;
    if (connection === mine) connection = undefined;
    return connected();
  }

  async function disconnect(): Promise<void> {
    const closing = connection;
    connection = undefined;
    const client = (await closing)?.client;
    if (client?.isOpen) client.destroy();
  }

  const remote = new Remote(
    { ...address, deadline: Math.min(address.deadline, DEADLINE) },
    {
      name: 'Redis',
      explain: (error) => explain(error instanceof Error ? error.message : '', address.variable),
      async probe() {
        // The old connection may lead nowhere.
        await disconnect();
        await (await connected()).ping();
      },
    },
  );
  const ask = <T>(work: (client: Connection['client']) => Promise<T>): Promise<T> =>
    remote.call(async () => work(await connected()));

  return {
    adapter: 'redis',
    location: remote.location,

    async get(space, key) {
      const entry = await ask((client) => client.hGet(hashOf(space), key));
      const isLive = entry !== null && Number(entry.toString('latin1', 0, EXPIRY_DIGITS)) > clock();
      return isLive ? (entry.subarray(EXPIRY_DIGITS) as Sealed) : null;
    },

    async set(space, key, value, lifetimeMs) {
      const now = clock();
      const entry = Buffer.concat([
        Buffer.from(String(now + lifetimeMs).padStart(EXPIRY_DIGITS, '0')),
        value,
      ]);
      const input = { keys: [hashOf(space)], arguments: [key, entry, String(now), String(lifetimeMs)] };
      await ask((client) => client.eval(SET, input));
    },

    async removeSpace(space) {
      await ask((client) => client.unlink(hashOf(space)));
    },

    count: (space) => ask((client) => client.hLen(hashOf(space))),

    async clear() {
      // A space's id is a UUID, so the keys of a longer prefix do not match.
      const MATCH = `${prefix}????????-????-????-????-????????????`;
      for (let cursor: string | undefined; cursor !== '0';) {
        const page = await ask((client) => client.scan(cursor ?? '0', { MATCH, COUNT: 1000 }));
        if (page.keys.length > 0) await ask((client) => client.unlink(page.keys));
        cursor = page.cursor.toString();
      }
    },

    async ping() {
      await ask((client) => client.ping());
    },

    close() {
      remote.close();
      return disconnect();
    },
  };
}

/** It does not reconnect or queue by itself: while Redis is down, a call must fail and not wait. */
async function createConnection(url: URL) {
  const { createClient, RESP_TYPES } = await import('@redis/client');
  const client = createClient({
    url: url.href,
    disableOfflineQueue: true,
    disableClientInfo: true,
    socket: { reconnectStrategy: false },
    RESP: 2,
  }).on('error', () => {});
  return { client: client.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer }), ready: client.connect() };
}

function explain(message: string, variable: string): string | undefined {
  if (/^(?:NOAUTH|WRONGPASS|ERR AUTH)/.test(message))
    return `Redis refused the login. Correct the user and password in ${variable}.`;
  if (message.startsWith('NOPERM'))
    return `The user in ${variable} lacks a permission for hashes, scripts or its keys.`;
  if (message.includes('OOM')) return 'Redis is out of memory. Set its maxmemory-policy to allkeys-lru.';
  if (/^(?:MOVED|READONLY)/.test(message))
    return `${variable} must name one primary server, not a replica or a node of a cluster.`;
  if (/closed|offline/i.test(message))
    return `Redis closed the connection. Check its log, and the scheme ("rediss" for TLS) in ${variable}.`;
  return undefined;
}
