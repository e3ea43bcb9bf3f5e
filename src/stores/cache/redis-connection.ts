import { credentialsIn } from '../remote.js';

/** One server, or a cluster. */
export interface Connection {
  isReady(): boolean;
  hGet(key: string, field: string): Promise<Buffer | null>;
  eval(script: string, input: { keys: [string]; arguments?: (string | Buffer)[] }): Promise<unknown>;
  unlink(key: Buffer): Promise<unknown>;
  /** Each server that takes writes. */
  primaries(): Promise<Primary[]>;
}

interface Primary {
  ping(): Promise<unknown>;
  scan(
    cursor: string,
    options: { MATCH: string; COUNT: number },
  ): Promise<{ cursor: Buffer; keys: Buffer[] }>;
}

/**
 * The connection never reconnects or queues: while Redis is down, a call must fail and not wait. `signal` ends the
 * connection, because the client's own `destroy` leaks a socket that is still connecting.
 */
export async function connect(url: URL, signal: AbortSignal): Promise<Connection> {
  const { createClient, createCluster, RESP_TYPES } = await import('./redis-driver.js');
  signal.throwIfAborted();
  const asBytes = { [RESP_TYPES.BLOB_STRING]: Buffer };
  const socket = { reconnectStrategy: false, signal } as const;
  const options = { disableOfflineQueue: true, disableClientInfo: true, socket };

  if (url.searchParams.get('cluster') !== 'true') {
    const plain = createClient({ ...options, url: url.href, RESP: 2 }).on('error', () => {});
    const client = (await plain.connect()).withTypeMapping(asBytes);
    return { ...commandsOf(client), isReady: () => client.isReady, primaries: async () => [client] };
  }

  // The URL serves only to find the other nodes, and they need its login and its TLS too.
  const { username, password } = credentialsIn(url);
  const defaults = {
    ...options,
    ...(username && { username }),
    ...(password && { password }),
    ...(url.protocol === 'rediss:' && { socket: { ...socket, tls: true as const } }),
  };
  const cluster = createCluster({ rootNodes: [{ url: url.href }], defaults, RESP: 2 });
  let hasLostNode = false;
  await cluster
    .on('error', () => {})
    .on('node-error', () => (hasLostNode = true))
    .connect();
  return {
    ...commandsOf(cluster.withTypeMapping(asBytes)),
    isReady: () => !hasLostNode,
    primaries: () =>
      Promise.all(
        cluster.masters.map(async (node) => (await cluster.nodeClient(node)).withTypeMapping(asBytes)),
      ),
  };
}

type Commands = Pick<Connection, 'hGet' | 'eval' | 'unlink'>;

function commandsOf(client: Commands): Commands {
  return {
    hGet: (key, field) => client.hGet(key, field),
    eval: (script, input) => client.eval(script, input),
    unlink: (key) => client.unlink(key),
  };
}
