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

type Client = Awaited<ReturnType<typeof connect>>;

/** The cache in Redis 6.2 or later. A space is one hash, so it is counted and removed by its key, with no scan. */
export function redisCache(address: Address, clock: Clock): Cache {
  const prefix = address.url.searchParams.get('prefix') ?? 'memveil:';
  const hashOf = (space: SpaceId): string => prefix + space;
  let connection: { ready: Promise<Client>; ending: AbortController } | undefined;
  let isClosed = false;

  async function connected(): Promise<Client> {
    if (isClosed) throw new RangeError('The cache is closed');
    const ending = new AbortController();
    const mine = (connection ??= { ready: connect(address.url, ending.signal), ending });
    try {
      const client = await mine.ready;
      if (client.isReady) return client;
    } catch (error) {
      if (connection === mine) disconnect();
      throw error;
    }
    if (connection === mine) disconnect();
    return connected();
  }

  /** By a signal, since the client's own `destroy` leaves a socket that is still connecting. */
  function disconnect(): void {
    connection?.ending.abort();
    connection = undefined;
  }

  const remote = new Remote(address, {
    name: 'Redis',
    explain: (error) => explain(error instanceof Error ? error.message : '', address.variable),
    async probe() {
      // The old connection may lead nowhere.
      disconnect();
      await (await connected()).ping();
    },
  });

  /** Connecting has the ordinary deadline. */
  async function ask<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const client = await remote.call(connected);
    return remote.call(() => work(client), DEADLINE);
  }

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

    async close() {
      isClosed = true;
      remote.close();
      disconnect();
    },
  };
}

/** It does not reconnect or queue by itself: while Redis is down, a call must fail and not wait. */
async function connect(url: URL, signal: AbortSignal) {
  const { createClient, RESP_TYPES } = await import('@redis/client');
  signal.throwIfAborted();
  const client = createClient({
    url: url.href,
    disableOfflineQueue: true,
    disableClientInfo: true,
    socket: { reconnectStrategy: false, signal },
    RESP: 2,
  }).on('error', () => {});
  return (await client.connect()).withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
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
