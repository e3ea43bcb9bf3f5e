import { Memveil, type ClientOptions } from '../../src/client/index.js';
import { inProcessFetch } from '../../src/http/in-process.js';
import { ROOT_KEY } from './client.js';
import { startService } from './service.js';

/** The real client on the whole product. `sent` has each request's method and path. */
export async function startWithClient(options: ClientOptions = {}) {
  const service = await startService();
  const [sent, reach] = [[] as string[], inProcessFetch(service.api)];
  const fetch = (url: string, init: RequestInit) => {
    sent.push(`${init.method} ${url.replace('http://memveil', '')}`);
    return reach(url, init);
  };
  return {
    service,
    sent,
    reach,
    memveil: new Memveil({ url: 'http://memveil', apiKey: ROOT_KEY, retries: 0, fetch, ...options }),
  };
}
