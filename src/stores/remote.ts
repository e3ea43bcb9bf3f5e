import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, MemveilError, safeMessage } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import { HOUR, SECOND } from '../platform/time.js';

/** How to reach a remote store. */
export interface Address {
  url: URL;
  /** The setting that holds the URL, for messages. */
  variable: string;
  /** The timeout of one call, in milliseconds. */
  deadline: number;
  log: Log;
}

/** The service-specific parts that an adapter gives to `Remote`. */
export interface Service {
  name: string;
  /** Extra advice for the error about an untrusted certificate. */
  onCertificates?: string;
  /** The cheapest call that needs an answer. */
  probe(signal: AbortSignal): Promise<unknown>;
  /** Describes the cause and the fix of a service-specific error. The text must not quote the error's message. */
  explain(error: unknown): string | Outage | undefined;
}

/** The deadline of work that grows with what is stored: a migration, a rebuild, the purge of a whole space. */
export const BULK_DEADLINE = HOUR;

const PAUSE_BETWEEN_PROBES = SECOND / 2;

const UNREACHABLE =
  /^(?:ECONNREFUSED|ECONNRESET|UND_ERR_SOCKET|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** The service does not answer, or answers only that it is unavailable. */
export class Outage extends MemveilError {
  /** When the service was first found to be down. */
  since = Date.now();

  constructor(message: string, cause?: unknown) {
    super('unavailable', message, { cause });
  }
}

/**
 * A circuit breaker for a remote store. It gives each call a deadline, and each failure a message that is safe to
 * show. After an outage, calls fail at once until a background probe succeeds, so no request waits for a dead
 * store.
 */
export class Remote {
  /** The URL without credentials and options. */
  readonly location: string;
  #outage: Outage | null = null;
  readonly #closed = new AbortController();

  constructor(
    private readonly address: Address,
    private readonly service: Service,
  ) {
    const { protocol, host, pathname } = address.url;
    this.location = `${protocol}//${host}${pathname === '/' ? '' : pathname}`;
  }

  /** `signal` is aborted at the deadline, whether or not `work` heeds it. */
  async call<T>(work: (signal: AbortSignal) => Promise<T>, deadline = this.address.deadline): Promise<T> {
    if (this.#outage) throw this.#outage;
    if (this.#closed.signal.aborted) throw new MemveilError('unavailable', 'memveil is stopping.');
    try {
      return await this.#attempt(work, deadline);
    } catch (error) {
      if (error instanceof Outage && !this.#outage) void this.#probeUntilBack(error);
      throw error;
    }
  }

  close(): void {
    this.#closed.abort();
  }

  async #attempt<T>(work: (signal: AbortSignal) => Promise<T>, deadline: number): Promise<T> {
    const late = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        const { service, address } = this;
        const advice = `Check that it runs and is not overloaded, and ${address.variable}.`;
        reject(new Outage(`${service.name} did not answer within ${deadline / SECOND} s. ${advice}`));
        late.abort();
      }, deadline);
    });
    try {
      return await Promise.race([work(late.signal), overdue]);
    } catch (error) {
      throw this.#translate(error);
    } finally {
      clearTimeout(timer);
    }
  }

  #translate(cause: unknown): Error {
    if (cause instanceof MemveilError || isBug(cause)) return cause;
    const { name, onCertificates = '' } = this.service;
    const { variable } = this.address;
    const code = safeMessage(cause);
    if (UNREACHABLE.test(code))
      return new Outage(`${name} cannot be reached (${code}). Start it, or correct ${variable}.`, cause);
    const message = UNTRUSTED.test(code)
      ? `The certificate of ${name} is not trusted (${code}). Check its host name, or name its CA in NODE_EXTRA_CA_CERTS. ${onCertificates}`.trim()
      : (this.service.explain(cause) ?? `${name} failed (${code}). Check its log, and ${variable}.`);
    return message instanceof Outage ? message : new MemveilError('unavailable', message, { cause });
  }

  async #probeUntilBack(outage: Outage): Promise<void> {
    const { log, deadline } = this.address;
    const store = this.location;
    this.#outage = outage;
    log.warn({ store }, outage.message);
    while (!this.#closed.signal.aborted) {
      const failure = await this.#attempt((signal) => this.service.probe(signal), deadline).then(
        () => null,
        (error: unknown) => error,
      );
      // Any other error means that the service answers. The next call will report that error.
      this.#outage = failure instanceof Outage ? Object.assign(failure, { since: outage.since }) : null;
      if (!this.#outage) return log.info({ store }, `${this.service.name} answers again`);
      await sleep(PAUSE_BETWEEN_PROBES, null, { ref: false });
    }
  }
}

/** Whether an error comes from a bug in the code. A failed `fetch` is a `TypeError` too, but has a cause. */
function isBug(error: unknown): error is Error {
  const isOfLanguage = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
  return isOfLanguage && (error as Error).cause === undefined && codeOf(error) === undefined;
}

/** The user name and password in a URL, decoded. */
export function credentialsIn({ username, password }: URL): { username: string; password: string } {
  return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
}
