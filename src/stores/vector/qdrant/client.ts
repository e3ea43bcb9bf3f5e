import type { QdrantClient } from '@qdrant/js-client-rest';
import { MemveilError } from '../../../platform/errors.js';
import { isObject } from '../../../platform/json.js';
import { credentialsIn, Outage, Remote, type Address } from '../../remote.js';
import { wrongSize } from '../container.js';

type Api = ReturnType<QdrantClient['api']>;
type Call<T> = (api: Api, init: RequestInit) => Promise<{ data: { result?: T } }>;

/** Calls to one Qdrant collection, each with a deadline. */
export class Qdrant {
  readonly remote: Remote;
  /** The collection's name, in the form that API calls take. */
  readonly collection: { collection_name: string };
  readonly described: string;
  #api: Promise<Api> | undefined;

  constructor(private readonly address: Address) {
    this.collection = { collection_name: address.url.searchParams.get('collection') ?? 'memveil' };
    this.described = `The Qdrant collection "${this.collection.collection_name}"`;
    this.remote = new Remote(address, {
      name: 'Qdrant',
      probe: (signal) => this.#send((api, init) => api.collectionExists(this.collection, init), signal),
      explain: (error) => explain(error, this.described, address.variable),
    });
  }

  ask<T>(call: Call<T>, deadline?: number): Promise<T> {
    return this.remote.call((signal) => this.#send(call, signal), deadline);
  }

  /** Runs a write, and succeeds only once Qdrant reports it as completed and so readable. */
  async change(call: Call<{ status: string }>, deadline?: number): Promise<void> {
    if ((await this.ask(call, deadline)).status !== 'completed')
      throw new MemveilError('unavailable', 'Qdrant has not completed a write in time. Check its load.');
  }

  async #send<T>(call: Call<T>, signal: AbortSignal): Promise<T> {
    // The client would hand `fetch` a dispatcher of its own, from an undici that is too old for Node 26.
    const init = { signal, dispatcher: undefined };
    const { result } = (await call(await (this.#api ??= connect(this.address.url)), init)).data;
    if (result !== undefined) return result;
    throw new MemveilError('unavailable', `The reply is not Qdrant's. Check ${this.address.variable}.`);
  }
}

async function connect(url: URL): Promise<Api> {
  const { QdrantClient } = await import('@qdrant/js-client-rest');
  const { username, password } = credentialsIn(url);
  const isTls = url.protocol === 'https:';
  return new QdrantClient({
    url: `${isTls ? 'https' : 'http'}://${url.host}`,
    // With no port in the URL, the client would take 6333 even for https.
    port: url.protocol === 'qdrant:' ? 6333 : isTls ? 443 : 80,
    prefix: url.pathname.replace(/\/+$/, ''),
    headers: { 'api-key': password || username },
    timeout: Infinity,
    checkCompatibility: false,
  }).api();
}

/** Whether the API key is valid but lacks the permission. */
export function isForbidden(error: unknown): boolean {
  return error instanceof Error && isObject(error.cause) && error.cause['status'] === 403;
}

function explain(error: unknown, described: string, variable: string): string | Outage | undefined {
  if (!isObject(error)) return undefined;
  const { status, data } = error;
  if ('retry_after' in error || status === 429)
    return 'Qdrant is limiting the rate of requests. Raise its limits.';
  if (status === 401 || status === 403)
    return `Qdrant refused the API key. Give it as the password in ${variable}.`;
  if (status === 502 || status === 503 || status === 504)
    return new Outage(`Qdrant, or a proxy before it, answered HTTP ${status}. Check that it runs.`, error);
  if (status === 507) return 'Qdrant is out of space. Give it more disk or memory, or raise its quota.';
  if (status === 404)
    return `${described} is missing. Check ${variable}, or run "memveil reindex" to rebuild it.`;
  if (status === 400 && /dimension/i.test(JSON.stringify(data))) return wrongSize(described).message;
  return typeof status === 'number' ? `Qdrant answered HTTP ${status}. Check its log.` : undefined;
}
