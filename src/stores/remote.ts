import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, MemveilError, safeMessage } from '../platform/errors.js';
import type { Log } from '../platform/log.js';
import { HOUR, SECOND } from '../platform/time.js';

/** How to reach a store that is a service. */
export interface Address {
  url: URL;
  /** The setting that holds the URL, for messages. */
  variable: string;
  /** For one call, in milliseconds. */
  deadline: number;
  log: Log;
}

/** What an adapter knows of its service. */
export interface Service {
  name: string;
  /** What else to say of a certificate that is not trusted. */
  onCertificates?: string;
  /** The cheapest call that needs an answer. */
  probe(signal: AbortSignal): Promise<unknown>;
  /** The cause and the fix of an error that is the service's own, in words that quote nothing of it. */
  explain(error: unknown): string | Outage | undefined;
}

/** The deadline of work that grows with what is stored: a migration, a rebuild, the purge of a whole space. */
export const BULK_DEADLINE = HOUR;

const PAUSE_BETWEEN_PROBES = SECOND / 2;

const UNREACHABLE =
  /^(?:ECONNREFUSED|ECONNRESET|UND_ERR_SOCKET|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** The service does not answer at all, or only that it cannot serve. */
export class Outage extends MemveilError {
  constructor(message: string, cause?: unknown) {
    super('unavailable', message, { cause });
  }
}

/**
 * Gives each call to a service a deadline, and each failure words that are safe to show. Once the service has not
 * answered, calls fail at once until a probe in the background gets through, so no request waits for a dead store.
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
      if (error instanceof Outage && !this.#outage) void this.#waitOut(error);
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

  async #waitOut(outage: Outage): Promise<void> {
    const { log, deadline } = this.address;
    const store = this.location;
    this.#outage = outage;
    log.warn({ store }, outage.message);
    while (!this.#closed.signal.aborted) {
      const failure = await this.#attempt((signal) => this.service.probe(signal), deadline).then(
        () => null,
        (error: unknown) => error,
      );
      // A refusal is an answer too, and the next call will report it.
      this.#outage = failure instanceof Outage ? failure : null;
      if (!this.#outage) return log.info({ store }, `${this.service.name} answers again`);
      await sleep(PAUSE_BETWEEN_PROBES, null, { ref: false });
    }
  }
}

/** What the language throws at faulty code. A failed `fetch` is a `TypeError` too, and has a cause. */
function isBug(error: unknown): error is Error {
  const isOfLanguage = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
  return isOfLanguage && (error as Error).cause === undefined && codeOf(error) === undefined;
}

/** The user name and password in a URL, decoded. */
export function credentialsIn({ username, password }: URL): { username: string; password: string } {
  return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
}
