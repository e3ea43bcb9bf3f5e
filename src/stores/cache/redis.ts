import type { Sealed, SpaceId } from '../../domain/brands.js';
import { MemveilError } from '../../platform/errors.js';
import { SECOND, type Clock } from '../../platform/time.js';
import { Remote, type Address } from '../remote.js';
import { REMOVAL_LIFETIME, type Cache } from './port.js';
import { connect, type Connection } from './redis-connection.js';

/** A cache that takes longer than this saves nothing. */
const DEADLINE = SECOND;

/** An entry begins with its expiry, in this many decimal digits. */
const EXPIRY_DIGITS = 15;

/** The hash field for the version at which a space was last removed. Entry keys are longer, so none can collide. */
const REMOVED = 'removed';

/**
 * Stores an entry, and extends the hash's TTL to cover it. Each write also samples a few entries and drops the
 * expired ones, as Redis does with keys. So the hash of a space that is never idle does not grow without bound.
 */
const SET = `
  local hash, field, value, now, lifetime = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
  if tonumber(ARGV[5]) <= tonumber(redis.call('HGET', hash, '${REMOVED}') or -1) then return end
  local sample = redis.call('HRANDFIELD', hash, 8, 'WITHVALUES')
  for i = 1, #sample, 2 do
    local expiry = tonumber(string.sub(sample[i + 1], 1, ${EXPIRY_DIGITS}))
    if sample[i] ~= '${REMOVED}' and expiry <= now then redis.call('HDEL', hash, sample[i]) end
  end
  redis.call('HSET', hash, field, value)
  if redis.call('PTTL', hash) < lifetime then redis.call('PEXPIRE', hash, lifetime) end`;

const REMOVE = `
  local version = math.max(tonumber(ARGV[1]), tonumber(redis.call('HGET', KEYS[1], '${REMOVED}') or 0))
  redis.call('UNLINK', KEYS[1])
  redis.call('HSET', KEYS[1], '${REMOVED}', version)
  redis.call('PEXPIRE', KEYS[1], ${REMOVAL_LIFETIME})`;

const COUNT = `return redis.call('HLEN', KEYS[1]) - redis.call('HEXISTS', KEYS[1], '${REMOVED}')`;

/** The cache in Redis 6.2 or later, or a cluster. A space is one hash, so it is counted and removed by its key, with no scan. */
export function redisCache(address: Address, clock: Clock): Cache {
  const prefix = address.url.searchParams.get('prefix') ?? 'memveil:';
  const hashOf = (space: SpaceId): string => prefix + space;
  let connection: { ready: Promise<Connection>; ending: AbortController } | undefined;
  let isClosed = false;

  async function connected(): Promise<Connection> {
    if (isClosed) throw new MemveilError('unavailable', 'memveil is stopping.');
    const ending = new AbortController();
    const mine = (connection ??= { ready: connect(address.url, ending.signal), ending });
    try {
      const client = await mine.ready;
      if (client.isReady()) return client;
    } catch (error) {
      if (connection === mine) disconnect();
      throw error;
    }
    if (connection === mine) disconnect();
    return connected();
  }

  function disconnect(): void {
    connection?.ending.abort();
    connection = undefined;
  }

  const remote = new Remote(address, {
    name: 'Redis',
    explain: (error) => explain(error instanceof Error ? error.message : '', address.variable),
    async probe() {
      // The old connection may be dead.
      disconnect();
      await pingAll(await connected());
    },
  });

  /** Connecting gets the stores' usual deadline. Only the command gets the short `DEADLINE`. */
  async function ask<T>(work: (client: Connection) => Promise<T>): Promise<T> {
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

    async set({ id, version }, key, value, lifetimeMs) {
      const now = clock();
      const entry = Buffer.concat([
        Buffer.from(String(now + lifetimeMs).padStart(EXPIRY_DIGITS, '0')),
        value,
      ]);
      const values = [key, entry, ...[now, lifetimeMs, version].map(String)];
      await ask((client) => client.eval(SET, { keys: [hashOf(id)], arguments: values }));
    },

    async removeSpace({ id, version }) {
      await ask((client) => client.eval(REMOVE, { keys: [hashOf(id)], arguments: [String(version)] }));
    },

    count: (space) => ask(async (client) => Number(await client.eval(COUNT, { keys: [hashOf(space)] }))),

    async clear() {
      // A space's id is a UUID, so the keys of a longer prefix do not match.
      const MATCH = `${prefix}????????-????-????-????-????????????`;
      for (const primary of await ask((client) => client.primaries())) {
        for (let cursor: string | undefined; cursor !== '0';) {
          const page = await ask(() => primary.scan(cursor ?? '0', { MATCH, COUNT: 1000 }));
          // One at a time, since a cluster refuses a command whose keys are in several slots.
          await ask((client) => Promise.all(page.keys.map((key) => client.unlink(key))));
          cursor = page.cursor.toString();
        }
      }
    },

    async ping() {
      await ask(pingAll);
    },

    async close() {
      isClosed = true;
      remote.close();
      disconnect();
    },
  };
}

async function pingAll(client: Connection): Promise<void> {
  await Promise.all((await client.primaries()).map((primary) => primary.ping()));
}

function explain(message: string, variable: string): string | undefined {
  if (/^(?:NOAUTH|WRONGPASS|ERR AUTH)/.test(message))
    return `Redis refused the login. Correct the user and password in ${variable}.`;
  if (message.startsWith('NOPERM'))
    return `The user in ${variable} lacks a permission for hashes, scripts or its keys.`;
  if (message.includes('OOM')) return 'Redis is out of memory. Set its maxmemory-policy to allkeys-lru.';
  if (message.startsWith('MOVED')) return `${variable} names a node of a cluster. Add "?cluster=true" to it.`;
  if (message.startsWith('READONLY')) return `${variable} must name a primary server, not a replica.`;
  if (/closed|offline/i.test(message))
    return `Redis closed the connection. Check its log, and the scheme ("rediss" for TLS) in ${variable}.`;
  return undefined;
}
