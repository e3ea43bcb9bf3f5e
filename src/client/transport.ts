import type { Problem } from '../contract/common.js';
import { isObject, jsonIn } from '../platform/json.js';
import { MemveilError, type MemveilErrorCode } from './errors.js';

export interface ClientOptions {
  /** The default is `MEMVEIL_URL`, or else http://127.0.0.1:7700. */
  url?: string | undefined;
  /** An API key, a JWT, or a function that returns a fresh one. The default is `MEMVEIL_API_KEY`. */
  apiKey?: string | (() => string | Promise<string>) | undefined;
  /** The deadline of a call, with all of its retries. The default is 30 seconds. */
  timeoutMs?: number | undefined;
  /** The default is 3. */
  retries?: number | undefined;
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  /** Replaces the random idempotency key, so that the write is also safe to repeat from another process. */
  idempotencyKey?: string | undefined;
  /** A W3C trace to continue. */
  traceparent?: string | undefined;
}

export interface Request {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  /** The body of a POST or a PATCH, and otherwise the query. */
  input?: object | undefined;
  /** Whether to retry when the outcome is unknown: `safe` always, `keyed` with an idempotency key, or `never`. */
  repeat: 'safe' | 'keyed' | 'never';
}

const FIRST_PAUSE_MS = 200;
const OUTAGES = new Set([502, 503, 504]);

export class Transport {
  readonly #url: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    const { MEMVEIL_URL, MEMVEIL_API_KEY } =
      typeof process === 'undefined' ? ({} as Record<string, undefined>) : process.env;
    this.#url = (options.url ?? (MEMVEIL_URL || 'http://127.0.0.1:7700')).replace(/\/+$/, '');
    this.#options = { ...options, apiKey: options.apiKey ?? MEMVEIL_API_KEY };
    if (!/^https?:\/\/[^@/]+(?:\/|$)/.test(this.#url))
      throw new TypeError('memveil: the URL must be like https://host:port, with no password in it.');
    if (!this.#options.apiKey) throw new TypeError('memveil: give an apiKey, or set MEMVEIL_API_KEY.');
  }

  json<Reply>(request: Request, options?: CallOptions): Promise<Reply> {
    return this.#call(request, options, async (response) => {
      if (response.status === 204 || !response.ok) return undefined as Reply;
      const reply = jsonIn(await response.text());
      if (!isObject(reply)) throw notMemveil(response);
      return reply as Reply;
    });
  }

  /** For a file that is small enough to be read whole. */
  file(request: Request, options?: CallOptions): Promise<{ text: string; headers: Headers }> {
    return this.#call(request, options, async (response) => ({
      text: await response.text(),
      headers: response.headers,
    }));
  }

  /** The deadline covers only the start of the download. After that, only `signal` can stop it. */
  async *lines<Line>(request: Request, options?: CallOptions): AsyncIterable<Line> {
    const { body } = await this.#call(request, options, async (response) => response);
    const reader = body?.pipeThrough(new TextDecoderStream(), { signal: options?.signal }).getReader();
    try {
      for (let rest = ''; reader;) {
        const { done, value = '' } = await reader.read().catch((cause: unknown) => {
          options?.signal?.throwIfAborted();
          throw new MemveilError('unreachable', 'The download was interrupted.', { cause });
        });
        const lines = (rest + value).split('\n');
        rest = lines.pop() ?? '';
        for (const line of lines) yield JSON.parse(line) as Line;
        if (done) return;
      }
    } finally {
      await reader?.cancel().catch(() => {});
    }
  }

  async #call<T>(
    request: Request,
    options: CallOptions = {},
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const { timeoutMs = this.#options.timeoutMs ?? 30_000, signal } = options;
    signal?.throwIfAborted();
    const ending = new AbortController();
    const timer = setTimeout(
      () => ending.abort(new MemveilError('timeout', `memveil did not answer within ${timeoutMs} ms.`)),
      timeoutMs,
    );
    const abort = (): void => ending.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      const aborted = new Promise<never>((_, reject) =>
        ending.signal.addEventListener('abort', () => reject(ending.signal.reason)),
      );
      return await Promise.race([
        aborted,
        this.#attempts(request, { ...options, signal: ending.signal }, Date.now() + timeoutMs, read),
      ]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  async #attempts<T>(
    request: Request,
    options: CallOptions,
    deadline: number,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const { fetch: send = fetch, retries = 3 } = this.#options;
    const { url, init } = await this.#prepare(request, options);
    let mayHaveRun = false;

    for (let attempt = 0; ; attempt++) {
      let error: MemveilError;
      let pause = FIRST_PAUSE_MS * 2 ** attempt * (0.5 + Math.random());
      try {
        const response = await send(url, init);
        // A 404 on a retried DELETE counts as success, because the earlier attempt may have deleted the record.
        if (response.ok || (mayHaveRun && request.method === 'DELETE' && response.status === 404))
          return await read(response);
        error = await problemIn(response);
        pause = Math.max(pause, 1000 * (Number(response.headers.get('retry-after')) || 0));
      } catch (cause) {
        if (cause instanceof MemveilError) throw cause;
        error = new MemveilError('unreachable', `memveil cannot be reached at ${this.#url}.`, { cause });
      }

      const wasNotBegun = error.status === 429 || error.code === 'overloaded';
      const isOutage = !wasNotBegun && (error.status === undefined || OUTAGES.has(error.status));
      const mayRepeat = wasNotBegun || (isOutage && request.repeat !== 'never');
      if (!mayRepeat || attempt >= retries || Date.now() + pause >= deadline || options.signal?.aborted)
        throw error;
      mayHaveRun ||= isOutage;
      await new Promise((resolve) => setTimeout(resolve, pause));
      options.signal?.throwIfAborted();
    }
  }

  async #prepare(
    { method, path, input = {}, repeat }: Request,
    options: CallOptions,
  ): Promise<{ url: string; init: RequestInit }> {
    const { apiKey } = this.#options;
    const key = (typeof apiKey === 'function' ? await apiKey() : apiKey)?.trim() ?? '';
    // Checked here, because the error from `fetch` would quote the key.
    if (!/^[!-~]+$/.test(key))
      throw new TypeError('memveil: the apiKey must be printable ASCII with no spaces.');
    const headers: Record<string, string> = { authorization: `Bearer ${key}` };
    if (options.traceparent) headers['traceparent'] = options.traceparent;
    if (repeat === 'keyed')
      headers['idempotency-key'] = encodeURIComponent(options.idempotencyKey ?? randomKey());
    // A redirect is not followed: it would take the body to a host that nobody configured.
    const init = { method, headers, signal: options.signal, redirect: 'manual' } as const;
    if (method === 'POST' || method === 'PATCH') {
      headers['content-type'] = 'application/json';
      return { url: this.#url + path, init: { ...init, body: JSON.stringify(input) } };
    }

    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(input) as [string, string | number | boolean | undefined][]) {
      if (value === undefined) continue;
      // The user id goes in a header, because proxies log URLs.
      if (name === 'userId') headers['memveil-user'] = encodeURIComponent(value);
      else query.set(name, String(value));
    }
    return { url: this.#url + path + (query.size > 0 ? `?${query.toString()}` : ''), init };
  }
}

/** Not `randomUUID`, which a page that is served without TLS lacks. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

async function problemIn(response: Response): Promise<MemveilError> {
  const body = jsonIn(await response.text());
  if (!isObject(body) || typeof body['code'] !== 'string' || typeof body['detail'] !== 'string')
    return notMemveil(response);
  const problem = body as Problem;
  return new MemveilError(problem.code as MemveilErrorCode, problem.detail, problem);
}

function notMemveil({ status }: Response): MemveilError {
  return new MemveilError(
    'bad_reply',
    `The reply (HTTP ${status}) did not come from memveil. Check the URL, and any proxy.`,
    { status },
  );
}
