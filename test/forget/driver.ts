/** The product as a simulation meets it: its keys and clock, the dice, and the outages and crashes on the way. */
import { Faker, base } from '@faker-js/faker';
import { expect } from 'vitest';
import { temporaryFolder } from '../support/files.js';
import { holdNext, outage, START, startService } from '../support/service.js';

export const AGENTS = ['alpha', 'beta'];
const FAULTS = ['graph', 'vector', 'cache'];

/** The calls that wait for a store's write lock, and fail while another process has it. */
const WRITES = {
  ledger:
    /^ledger\.(?:commit|(?:erasures|cases)\.begin|holds\.(?:place|lift)|suppressions\.(?:suppress|closeSession))$/,
  keys: /^keys\.journal\.(?:append|checkWritable)$/,
};

const LONG_REQUESTS = ['/erasures', '/deletions', '/people/merge'];

export const markersIn = (value: unknown): string[] => JSON.stringify(value).match(/zq[a-j]+x/g) ?? [];

interface Party {
  tenant: string;
  userId?: string;
}

export class Driver {
  readonly random: Faker;
  readonly time = { now: START };
  /** How often each thing has happened. */
  readonly tally: Record<string, number> = {};
  /** Another after each restart. */
  service;
  readonly #dataDir = temporaryFolder();
  readonly #keys = new Map<string, string>();
  #serial = 0;
  #mayCrash = true;

  constructor(seed: number) {
    this.random = new Faker({ locale: base, seed });
  }

  async start() {
    await this.restart();
    for (const tenant of ['default', 'acme']) {
      for (const agent of [...AGENTS, 'crm']) {
        const scopes = ['memory:read', 'memory:write', 'pii:reveal', 'erase'];
        this.#keys.set(
          `${tenant}/${agent}`,
          (await this.service.ok('POST', '/keys', { tenant, agent, scopes, teams: { desk: 'write' } })).key,
        );
      }
    }
  }

  /** Now and then the process dies on the way, at any of its calls to a store. The caller then repeats the request. */
  async change(user: Party, agent: string, method: string, url: string, body?: object) {
    const headers = { 'idempotency-key': this.marker() };
    const send = () => this.#send(user, agent, method, url, body, headers);
    if (!this.#mayCrash || this.random.number.int(url === '/memories' ? 60 : 8) > 0) return send();

    this.service.crashAfter(this.random.number.int({ min: 1, max: LONG_REQUESTS.includes(url) ? 70 : 25 }));
    const first = await send();
    await this.restart();
    this.count(first.status < 500 ? 'crash after the reply' : 'crash before the reply');
    const reply = first.status < 500 ? first : { ...(await send()), wasRepeated: true };
    await this.service.sweep();
    return reply;
  }

  /** Sends a request while the ledger or the key store is locked, and does not repeat it. */
  async whileLocked(user: Party, method: string, url: string, body?: object) {
    const locked = this.pick(Object.values(WRITES));
    this.service.hooks.beforeCall = (call) => locked.test(call) && Promise.reject(outage());
    return this.#send(user, 'crm', method, url, body).finally(
      () => (this.service.hooks.beforeCall = undefined),
    );
  }

  /** Recalls while `work` goes on. The recall's call to one store is slow, and lasts until the work is done. */
  async duringRecall(user: Party, work: () => Promise<void>) {
    const { service } = this;
    const slow = this.pick(['cache.set', 'cache.get', 'vector.search', 'ledger.records.changedSince']);
    const { reached, release } = holdNext(service, slow);
    const query = { query: this.marker(), intent: 'historical_context', sessionId: 's1' };
    const recalling = this.#send(user, 'alpha', 'POST', '/recall', query);
    if (await Promise.race([reached.then(() => true), recalling.then(() => false)]))
      this.count('slow recall');
    service.hooks.beforeCall = undefined;
    this.#mayCrash = false;
    await work().finally(release);
    this.#mayCrash = true;
    expect((await recalling).status).toBe(200);
  }

  async read(user: Party, method: string, url: string, body?: object) {
    const reply = await this.#send(user, this.pick(AGENTS), method, url, body);
    expect(reply.status, reply.text).toBe(200);
    return reply.body;
  }

  #send({ tenant, userId }: Party, agent: string, method: string, url: string, body?: object, headers = {}) {
    const client = this.service.as(this.#keys.get(`${tenant}/${agent}`));
    return body
      ? client.call(method, url, { userId, ...body }, headers)
      : client.call(method, url, undefined, userId === undefined ? {} : { 'memveil-user': userId });
  }

  async restart() {
    const down = [...(this.service?.down ?? [])];
    await this.service?.close().catch(() => {});
    this.service = await startService({ dataDir: this.#dataDir, time: this.time, logging: false });
    for (const store of down) this.service.down.add(store);
  }

  async spaceOf({ tenant, userId }: Party) {
    return this.service.stores.ledger.spaces.find(await this.service.services.tenants.user(tenant, userId));
  }

  /** A word that nothing else in the run has. */
  marker() {
    return `zq${String(this.#serial++).replace(/\d/g, (digit) => 'abcdefghij'[digit])}x`;
  }

  toggleFault() {
    const { down, embedder } = this.service;
    const part = this.pick([...FAULTS, 'embedder']);
    if (part === 'embedder') embedder.down = !embedder.down;
    else if (!down.delete(part)) down.add(part);
  }

  pick<T>(items: readonly T[]): T {
    return this.random.helpers.arrayElement(items);
  }

  count(name: string) {
    this.tally[name] = (this.tally[name] ?? 0) + 1;
  }
}
