/** Does random things to the product and to the model alike, and compares what they hold. */
import { Faker, base } from '@faker-js/faker';
import { expect } from 'vitest';
import { DEFAULT_LIFETIMES } from '../../src/domain/retention.js';
import { DAY, HOUR, MINUTE, toIso } from '../../src/domain/time.js';
import { temporaryFolder } from '../support/files.js';
import { START, startService } from '../support/service.js';
import { ModelUser } from './model.js';

const [AGENTS, SESSIONS, TAGS] = [
  ['alpha', 'beta'],
  ['s1', 's2', 's3', 's4'],
  ['red', 'green', 'blue'],
];
const EMAILS = ['one@example.org', 'two@example.org'];
const FAULTS = ['graph', 'vector', 'cache'];

const markersIn = (value: unknown): string[] => JSON.stringify(value).match(/zq[a-j]+x/g) ?? [];
const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);

export class Simulation {
  readonly #random: Faker;
  readonly #time = { now: START };
  readonly #dataDir = temporaryFolder();
  readonly #keys = new Map<string, string>();
  readonly #users = [
    ['default', 'anna'],
    ['default', 'Anna'],
    ['default', '*'],
    ['acme', 'anna'],
  ].map(([tenant, userId]) => new ModelUser(tenant, userId, this.#time));
  /** The spaces whose erasure has been asked for, until they have been seen to be empty. */
  readonly #erased = new Map<string, string>();
  #service;
  #serial = 0;
  /** How often each thing has happened. */
  readonly tally: Record<string, number> = {};

  constructor(seed: number) {
    this.#random = new Faker({ locale: base, seed });
  }

  async start() {
    await this.#restart();
    for (const tenant of ['default', 'acme']) {
      for (const agent of [...AGENTS, 'crm']) {
        const scopes = ['memory:read', 'memory:write', 'pii:reveal', 'erase'];
        this.#keys.set(
          `${tenant}/${agent}`,
          (await this.#service.ok('POST', '/keys', { tenant, agent, scopes, teams: { desk: 'write' } })).key,
        );
      }
    }
  }

  async step() {
    const user = this.#pick(this.#users);
    const steps = {
      write: [30, () => this.#write(user)],
      state: [8, () => this.#state(user)],
      aside: [8, () => this.#writeAside(user)],
      consolidate: [2, () => this.#change(user, 'alpha', 'POST', '/consolidations', {})],
      recall: [14, () => this.#recall(user)],
      compare: [12, () => this.#compare(user)],
      deleteOne: [5, () => this.#deleteOne(user)],
      deleteSome: [3, () => this.#deleteSome(user)],
      erase: [2, () => this.#erase(user)],
      hold: [3, () => this.#holdOrLift(user)],
      export: [3, () => this.#export(user)],
      jump: [5, async () => this.#service.pass(this.#pick([MINUTE, MINUTE, HOUR, DAY, 8 * DAY, 40 * DAY]))],
      sweep: [5, () => this.#service.sweep()],
      catchUp: [3, () => this.#service.catchUp()],
      fault: [3, async () => this.#toggleFault()],
      settle: [2, () => this.settle()],
      restart: [0.3, () => this.#restart()],
    } as const;
    const name = this.#random.helpers.weightedArrayElement(
      Object.entries(steps).map(([value, [weight]]) => ({ value, weight })),
    );
    this.#count(name);
    this.#service.pass(1);
    await this.#followErasure(user);
    await steps[name][1]();
  }

  /** With every store back, all work that is left must finish, and the indexes must hold just what the ledger does. */
  async settle() {
    const service = this.#service;
    const { ledger, keys, graph, vector, cache } = service.stores;
    service.down.clear();
    service.embedder.down = false;
    service.pass(MINUTE);
    expect(await service.sweep()).toMatchObject({ failed: 0, erasures: { pending: 0 } });
    expect(await service.catchUp()).toBeNull();

    for (const user of this.#users) {
      await this.#followErasure(user);
      expect(Boolean(user.erasure)).toBe(Boolean(user.erasure && user.hold));
      await this.#compare(user);
      const space = await this.#spaceOf(user);
      if (!space || user.hold) continue;
      const records = await ledger.records.changedSince(space.id, 0, 10_000);
      const present = records.filter(({ kind, deletedAt }) => kind === 'message' || deletedAt === null);
      expect(idsOf(present.filter(({ kind }) => kind === 'message')).toSorted()).toEqual(
        idsOf(user.memories).toSorted(),
      );
      expect([
        await graph.count(space.id),
        await vector.count(
          space.id,
          present.flatMap(({ vectorIds }) => vectorIds),
        ),
      ]).toEqual([
        present.filter(({ kind }) => kind === 'fact').length,
        present.flatMap(({ vectorIds }) => vectorIds).length,
      ]);
    }
    for (const [space, erasure] of this.#erased) {
      if (this.#users.some((user) => user.erasure?.id === erasure)) continue;
      const held = [
        await graph.count(space),
        await vector.count(space, await ledger.erasures.vectorIds(space)),
        await cache.count(space),
      ];
      expect([
        held,
        await ledger.erasures.count(space),
        await ledger.spaces.teamsOf(space),
        await keys.get({ kind: 'space', id: space }),
      ]).toEqual([[0, 0, 0], { records: 0, values: 0, links: 0 }, [], null]);
      this.#erased.delete(space);
    }
  }

  get parts() {
    return this.#service.parts;
  }

  async #write(user: ModelUser) {
    const [marker, sessionId, tag, agent] = [
      this.#marker(),
      this.#pick(SESSIONS),
      this.#pick(TAGS),
      this.#pick(AGENTS),
    ];
    const email = this.#pick([...EMAILS, undefined, undefined]);
    const retention = this.#pick(['transient', 'episode', 'decision'] as const);
    const ttlSeconds = this.#pick([undefined, undefined, 30, 3600, 30 * 86_400]);
    const body = { text: `the note ${marker} ${email ?? ''}`, sessionId, tags: [tag], retention, ttlSeconds };
    const reply = await this.#change(user, agent, 'POST', '/memories', body);
    expect(reply.status, reply.text).toBe(user.answerTo(sessionId));
    if (reply.status !== 201) return this.#count('refused write');

    const [{ id }, at] = [reply.body.memories[0], this.#time.now];
    const expiresAt = at + (ttlSeconds === undefined ? DEFAULT_LIFETIMES[retention] : ttlSeconds * 1000);
    user.said.push({
      id,
      marker,
      email,
      sessionId,
      tag,
      agent,
      at,
      expiresAt,
      explicit: ttlSeconds !== undefined,
    });
    this.#written(user, id);
  }

  async #writeAside(user: ModelUser) {
    const [marker, sessionId, agent, at] = [
      this.#marker(),
      this.#pick(SESSIONS),
      this.#pick(AGENTS),
      this.#time.now,
    ];
    const [route, body, lifetime] = this.#pick([
      ['/memories', { team: 'desk', text: `the finding ${marker}` }, DEFAULT_LIFETIMES.episode],
      ['/tasks', { goal: `the goal ${marker}` }, DEFAULT_LIFETIMES.task],
    ] as const);
    const reply = await this.#change(user, agent, 'POST', route, { ...body, sessionId });
    expect(reply.status, reply.text).toBe(user.answerTo(sessionId));
    if (reply.status !== 201) return;
    const { id } = reply.body.memories?.[0] ?? reply.body;
    user.aside.push({
      route,
      id,
      marker,
      sessionId,
      agent,
      at,
      expiresAt: at + lifetime,
      explicit: false,
      email: undefined,
      tag: '',
    });
    this.#written(user, id);
  }

  async #state(user: ModelUser) {
    const marker = this.#marker();
    // Whether a source that has aged out still holds its address depends on the sweeper, so such messages are no sources.
    const sources = this.#random.helpers.arrayElements(
      user.memories.filter(({ email }) => !email),
      { min: 0, max: 2 },
    );
    const reply = await this.#change(user, 'crm', 'POST', '/facts', {
      facts: [{ predicate: 'plan', value: marker, sources: idsOf(sources) }],
    });
    expect(reply.status, reply.text).toBe(user.answerTo());
    if (reply.status !== 201) return;
    for (const fact of user.stated) fact.superseded = true;
    user.stated.push({ id: reply.body.facts[0].id, marker, at: this.#time.now, sources });
    this.#written(user, reply.body.facts[0].id);
  }

  #written(user: ModelUser, id: string) {
    user.exists = true;
    user.kept.add(id);
  }

  /** Asks for something that somebody once said, whatever has become of it. */
  async #recall(user: ModelUser) {
    const everything = this.#pick([user, user, this.#pick(this.#users)]).said;
    if (everything.length === 0) return;
    const wanted = this.#pick(everything);
    const reply = await this.#read(user, 'POST', '/recall', {
      query: `${wanted.marker} plan`,
      intent: 'factual_recall',
      topK: 100,
      reveal: true,
    });
    const history = await this.#read(user, 'POST', '/recall', {
      query: wanted.marker,
      intent: 'historical_context',
      sessionId: wanted.sessionId,
    });
    for (const found of [reply, history])
      this.#expectNothingForgotten(user, [...found.memories, ...found.session], found.facts);
    this.#expectNothingForgotten(
      user,
      [{ kind: 'summary', text: history.sessionSummary }].filter(({ text }) => text),
      [],
    );
    expect(idsOf(history.memories).includes(wanted.id)).toBe(user.memories.includes(wanted));
    if (history.degraded.length > 0) this.#count('degraded recall');
  }

  async #compare(user: ModelUser) {
    const [{ items: memories }, { items: facts }] = [
      await this.#read(user, 'GET', '/memories?limit=500&reveal=true'),
      await this.#read(user, 'GET', '/facts?history=true&limit=500'),
    ];
    const [{ items: shared }, { items: tasks }] = [
      await this.#read({ tenant: user.tenant }, 'GET', '/memories?limit=500&team=desk'),
      await this.#read(user, 'GET', '/tasks?limit=500'),
    ];
    const aboutAll = this.#users.flatMap((other) =>
      other.tenant === user.tenant ? other.asideAt('/memories') : [],
    );
    expect([idsOf(shared).toSorted(), idsOf(tasks).toReversed()]).toEqual([
      idsOf(aboutAll).toSorted(),
      idsOf(user.asideAt('/tasks')),
    ]);
    this.#expectNothingForgotten(user, memories, facts);
    expect(
      memories.filter(({ kind }) => kind === 'message').map(({ id, text }) => [id, text.trim()]),
    ).toEqual(user.memories.map(({ id, marker, email = '' }) => [id, `the note ${marker} ${email}`.trim()]));
    expect(idsOf(facts.filter(({ status }) => status === 'current'))).toEqual(
      idsOf(user.facts.filter(({ superseded }) => !superseded)),
    );
  }

  #expectNothingForgotten(user: ModelUser, memories, facts) {
    const summaries = memories.filter(({ kind }) => kind !== 'message');
    for (const { kind } of summaries) this.#count(`${kind} seen`);
    const allowed = (items: { marker: string }[]) => items.map(({ marker }) => marker);
    expect(allowed([...user.memories, ...user.asideAt('/memories')])).toEqual(
      expect.arrayContaining(markersIn(memories.filter(({ kind }) => kind === 'message'))),
    );
    expect(allowed(user.said.filter((said) => user.mayBeQuoted(said)))).toEqual(
      expect.arrayContaining(markersIn(summaries)),
    );
    expect(allowed(user.facts)).toEqual(expect.arrayContaining(markersIn(facts)));
  }

  async #deleteOne(user: ModelUser) {
    const targets = [...user.memories, ...user.facts.filter(({ superseded }) => !superseded)];
    if (targets.length === 0) return;
    const target = this.#pick(targets);
    const { status, wasRepeated } = await this.#change(
      user,
      'crm',
      'DELETE',
      `/${'sources' in target ? 'facts' : 'memories'}/${target.id}?`,
    );
    expect(wasRepeated ? [204, 404] : [204]).toContain(status);
    target.deleted = true;
  }

  async #deleteSome(user: ModelUser) {
    if (!user.exists || user.erasure) return;
    const selector = this.#pick<Record<string, string>>([
      { sessionId: this.#pick(SESSIONS) },
      { tag: this.#pick(TAGS) },
      { agent: this.#pick([...AGENTS, 'crm']) },
      { value: this.#pick(EMAILS) },
      { after: toIso(this.#time.now - this.#pick([MINUTE, 10 * DAY])) },
    ]);
    const { status, text, wasRepeated } = await this.#change(user, 'crm', 'POST', '/deletions', selector);
    const mayBeUnknown =
      selector.value && (wasRepeated || !user.memories.some(({ email }) => email === selector.value));
    expect(mayBeUnknown ? [200, 202, 404] : [200, 202], text).toContain(status);
    // A value that is unknown had gone with its last record, and what quoted that.
    if (status !== 404 || wasRepeated) user.forget(selector);
  }

  async #erase(user: ModelUser) {
    if (user.suppressed) {
      expect((await this.#change(user, 'crm', 'DELETE', '/suppressions?')).status).toBe(204);
      user.suppressed = false;
    }
    if (user.erasure) return;
    const [space, suppress] = [await this.#spaceOf(user), this.#random.number.int(5) === 0];
    const { body } = await this.#change(user, 'crm', 'POST', '/erasures', { suppress });
    this.#count(`erasure ${body.status}`);
    expect(body.status === 'held').toBe(Boolean(user.hold));
    user.suppressed = suppress;
    user.beginErasure(body.id);
    if (space) this.#erased.set(space.id, body.id);
  }

  async #followErasure(user: ModelUser) {
    if (!user.erasure) return;
    const { status } = await this.#service.ok('GET', `/erasures/${user.erasure.id}`);
    expect(status === 'held').toBe(Boolean(user.hold));
    if (status === 'completed') user.endErasure();
  }

  async #holdOrLift(user: ModelUser) {
    if (user.hold) {
      const { status, wasRepeated } = await this.#change(
        { tenant: user.tenant },
        'crm',
        'DELETE',
        `/holds/${user.hold}`,
      );
      expect(wasRepeated ? [204, 404] : [204]).toContain(status);
      user.hold = undefined;
      if (user.erasure) user.erasure.keyGone = true;
    } else if (this.#random.datatype.boolean()) {
      const { status, body } = await this.#change(user, 'crm', 'POST', '/holds', {});
      expect(status).toBe(user.exists && !user.erasure?.keyGone ? 201 : 409);
      user.hold = body.id;
      user.kept = new Set(
        idsOf([
          ...user.memories,
          ...user.asideAt('/memories'),
          ...user.asideAt('/tasks'),
          ...user.facts.filter(({ superseded }) => !superseded),
        ]),
      );
    }
  }

  async #export(user: ModelUser) {
    const lines = await this.#read(user, 'GET', '/export?');
    const [memories, facts] = ['memory', 'fact'].map((wanted) => lines.filter(({ type }) => type === wanted));
    expect([...user.said, ...user.stated, ...user.aside].map(({ marker }) => marker)).toEqual(
      expect.arrayContaining(markersIn(lines)),
    );
    expect(idsOf(lines)).toEqual(expect.arrayContaining(user.hold ? [...user.kept] : idsOf(user.memories)));
    if (!user.hold) this.#expectNothingForgotten(user, memories, facts);
  }

  #toggleFault() {
    const { down, embedder } = this.#service;
    const part = this.#pick([...FAULTS, 'embedder']);
    if (part === 'embedder') embedder.down = !embedder.down;
    else if (!down.delete(part)) down.add(part);
  }

  /** Now and then the process dies on the way, at any of its calls to a store. The caller then repeats the request. */
  async #change(
    user: { tenant: string; userId?: string },
    agent: string,
    method: string,
    url: string,
    body?: object,
  ) {
    const headers = { 'idempotency-key': this.#marker() };
    const send = () => this.#send(user, agent, method, url, body, headers);
    if (this.#random.number.int(url === '/memories' ? 60 : 8) > 0) return send();

    this.#service.crashAfter(this.#random.number.int({ min: 1, max: url === '/erasures' ? 45 : 25 }));
    const first = await send();
    await this.#restart();
    this.#count(first.status < 500 ? 'crash after the reply' : 'crash before the reply');
    const reply = first.status < 500 ? first : { ...(await send()), wasRepeated: true };
    await this.#service.sweep();
    return reply;
  }

  async #read(user: { tenant: string; userId?: string }, method: string, url: string, body?: object) {
    const reply = await this.#send(user, this.#pick(AGENTS), method, url, body);
    expect(reply.status, reply.text).toBe(200);
    return reply.body;
  }

  #send(
    { tenant, userId }: { tenant: string; userId?: string },
    agent: string,
    method: string,
    url: string,
    body?: object,
    headers = {},
  ) {
    const client = this.#service.as(this.#keys.get(`${tenant}/${agent}`));
    return body
      ? client.call(method, url, { userId, ...body }, headers)
      : client.call(method, url, undefined, userId === undefined ? {} : { 'memveil-user': userId });
  }

  async #restart() {
    const down = [...(this.#service?.down ?? [])];
    await this.#service?.close().catch(() => {});
    this.#service = await startService({ dataDir: this.#dataDir, time: this.#time, logging: false });
    for (const store of down) this.#service.down.add(store);
  }

  async #spaceOf({ tenant, userId }: ModelUser) {
    return this.#service.stores.ledger.spaces.find(await this.parts.tenants.user(tenant, userId));
  }

  #marker() {
    return `zq${String(this.#serial++).replace(/\d/g, (digit) => 'abcdefghij'[digit])}x`;
  }

  #pick<T>(items: readonly T[]): T {
    return this.#random.helpers.arrayElement(items);
  }

  #count(name: string) {
    this.tally[name] = (this.tally[name] ?? 0) + 1;
  }
}
