/** `memveil/embedded`: the client's interface, with the whole of memveil in this process. */
import { randomUUID } from 'node:crypto';
import { openApp } from './app.js';
import { ROOT_GRANT } from './auth/api-keys.js';
import type { Authenticate } from './auth/authenticate.js';
import { MemveilError } from './client/errors.js';
import { Memveil } from './client/memveil.js';
import type { ClientOptions } from './client/transport.js';
import { Name } from './contract/common.js';
import { parse } from './contract/parse.js';
import { DEFAULT_TENANT } from './domain/access.js';
import { inProcessFetch } from './http/in-process.js';
import { buildApi } from './http/server.js';
import { createLog } from './settings/log.js';
import { readSettings } from './settings/settings.js';

export interface EmbeddedOptions extends Pick<ClientOptions, 'timeoutMs' | 'retries'> {
  /** The default is `MEMVEIL_DATA_DIR`, or else ./memveil-data. */
  dataDir?: string | undefined;
  /** `MEMVEIL_*` settings that override the environment. */
  settings?: Record<`MEMVEIL_${string}`, string | undefined> | undefined;
  /** The agent name on the records that this client writes. The default is "embedded". */
  agent?: string | undefined;
  tenant?: string | undefined;
}

export interface EmbeddedMemveil extends Memveil {
  /** A client that has only the rights of this key. */
  as(apiKey: string): Memveil;
  /** Waits for the calls in flight, and stops the models and the timers. Until then the process stays alive. */
  close(): Promise<void>;
}

/**
 * Opens or creates an installation, and loads its models. The client has the root key's rights, since the process
 * has the master key anyway.
 */
export async function openMemveil(options: EmbeddedOptions = {}): Promise<EmbeddedMemveil> {
  const { dataDir, agent = 'embedded', tenant = DEFAULT_TENANT, timeoutMs, retries } = options;
  const settings = readSettings({
    MEMVEIL_LOG_LEVEL: 'warn',
    ...process.env,
    ...options.settings,
    ...(dataDir && { MEMVEIL_DATA_DIR: dataDir }),
  });
  const own = {
    ...ROOT_GRANT,
    agent: parse(Name, agent, 'agent'),
    tenant: parse(Name, tenant, 'tenant'),
    credential: 'embedded',
  };
  const log = createLog(settings);
  const app = await openApp(settings, { mode: 'create', log });

  try {
    await app.models.start();
    for (const problem of app.models.problems()) log.warn({}, problem);
    const ownKey = randomUUID();
    const authenticate: Authenticate = async (token) => (token === ownKey ? own : app.authenticate(token));
    // No rate limit and no queue: the only caller is this program, and it has no other replica to retry on.
    const send = inProcessFetch(await buildApi({ ...app, authenticate }, { rateLimit: 0, concurrency: 0 }));
    app.startBackground();

    const inFlight = new Set<Promise<Response>>();
    let closing: Promise<void> | undefined;
    async function fetch(url: string, init: RequestInit): Promise<Response> {
      if (closing) throw new MemveilError('unreachable', 'This memveil has been closed.');
      const sending = send(url, init);
      inFlight.add(sending);
      return sending.finally(() => inFlight.delete(sending));
    }
    const as = (apiKey: string): Memveil =>
      new Memveil({ url: 'http://embedded', apiKey, fetch, timeoutMs, retries });
    return Object.assign(as(ownKey), {
      as,
      close: () => (closing ??= Promise.allSettled(inFlight).then(() => app.close())),
    });
  } catch (error) {
    await app.close();
    throw error;
  }
}
