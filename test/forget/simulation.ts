/** Does random things to the product and to the model alike, and compares what they hold. */
import { expect } from 'vitest';
import { DEFAULT_LIFETIMES } from '../../src/domain/retention.js';
import { writeSegments } from '../../src/indexing/keywords/write-segments.js';
import { idsOf } from '../../src/platform/lists.js';
import { DAY, HOUR, MINUTE, toIso } from '../../src/platform/time.js';
import { memoriesInSegments } from '../support/segments.js';
import { expectNothingForgotten, expectNothingLeft, expectStoresMatch } from './checks.js';
import { AGENTS, markersIn, type Driver } from './driver.js';
import { ModelUser } from './model.js';
import { correct, deleteEverywhere, EMAILS, merge, search } from './request-moves.js';

const SESSIONS = ['s1', 's2', 's3', 's4'];
const TAGS = ['red', 'green', 'blue'];

export class Simulation {
  readonly #driver: Driver;
  readonly #users: ModelUser[];
  /** The spaces whose erasure has been asked for, until they have been seen to be empty. */
  readonly #erased = new Map<string, string>();

  constructor(driver: Driver) {
    this.#driver = driver;
    this.#users = [
      ['default', 'anna'],
      ['default', 'Anna'],
      ['default', '*'],
      ['acme', 'anna'],
    ].map(([tenant, userId]) => new ModelUser(tenant, userId, driver.time));
  }

  async step() {
    const user = this.#driver.pick(this.#users);
    const steps = {
      write: [30, () => this.#write(user)],
      state: [8, () => this.#state(user)],
      aside: [8, () => this.#writeAside(user)],
      consolidate: [2, () => this.#driver.change(user, 'alpha', 'POST', '/consolidations', {})],
      recall: [14, () => this.#recall(user)],
      compare: [12, () => this.#compare(user)],
      deleteOne: [5, () => this.#deleteOne(user)],
      deleteSome: [3, () => this.#deleteSome(user)],
      search: [4, async () => search(this.#driver, await this.#tenantOf(user))],
      correct: [4, () => correct(this.#driver, user)],
      deleteEverywhere: [1.5, async () => deleteEverywhere(this.#driver, await this.#tenantOf(user))],
      merge: [2, () => this.#merge(user)],
      erase: [2, () => this.#erase(user)],
      refused: [3, () => this.#forgetWhileLocked(user)],
      overtaken: [
        1.5,
        () =>
          this.#driver.duringRecall(user, () =>
            this.#driver.pick([true, false]) ? this.#erase(user) : this.#deleteOne(user),
          ),
      ],
      hold: [3, () => this.#holdOrLift(user)],
      export: [3, () => this.#export(user)],
      jump: [
        5,
        async () =>
          this.#driver.service.pass(this.#driver.pick([MINUTE, MINUTE, HOUR, DAY, 8 * DAY, 40 * DAY])),
      ],
      sweep: [5, () => this.#driver.service.sweep()],
      segments: [4, () => this.#storeSegments()],
      catchUp: [3, () => this.#driver.service.catchUp()],
      fault: [3, async () => this.#driver.toggleFault()],
      settle: [2, () => this.settle()],
      restart: [0.3, () => this.#driver.restart()],
    } as const;
    const name = this.#driver.random.helpers.weightedArrayElement(
      Object.entries(steps).map(([value, [weight]]) => ({ value, weight })),
    );
    this.#driver.count(name);
    this.#driver.service.pass(1);
    await this.#followErasure(user);
    await steps[name][1]();
    await this.#checkSegments(user);
  }

  /** With every store back, all work that is left must finish, and the indexes must hold just what the ledger does. */
  async settle() {
    const service = this.#driver.service;
    service.down.clear();
    service.embedder.down = false;
    service.pass(MINUTE);
    expect(await service.sweep()).toMatchObject({
      failed: 0,
      erasures: { pending: 0 },
      deletions: { pending: 0 },
    });
    expect(await service.catchUp()).toBeNull();

    for (const user of this.#users) {
      await this.#followErasure(user);
      expect(Boolean(user.erasure)).toBe(Boolean(user.erasure && user.hold));
      await this.#compare(user);
      const space = await this.#driver.spaceOf(user);
      if (space && !user.hold) await expectStoresMatch(service.stores, space.id, user);
    }
    for (const [space, erasure] of this.#erased) {
      if (this.#users.some((user) => user.erasure?.id === erasure)) continue;
      await expectNothingLeft(service.stores, space);
      this.#erased.delete(space);
    }
  }

  /** Stores every user's segments, however few the memories are. */
  async #storeSegments() {
    const { services } = this.#driver.service;
    for (const user of this.#users) {
      const space = await this.#driver.spaceOf(user);
      if (!space) continue;
      await writeSegments(services, space.id);
      // The user's next recall then reads the segments.
      if (this.#driver.pick([true, false])) services.keywords.forget(space.id);
    }
  }

  /** No segment may outlast a memory that it holds, even by one step. */
  async #checkSegments(user: ModelUser) {
    const { service } = this.#driver;
    const space = await this.#driver.spaceOf(user);
    if (!space) return;
    const ids = (await memoriesInSegments(service, space.id)).map(({ entry }) => entry.id);
    const kept = await service.stores.ledger.records.get(space.id, ids);
    expect(kept.filter(({ deletedAt }) => deletedAt === null)).toHaveLength(ids.length);
    if (ids.length > 0) this.#driver.count('segments checked');
  }

  async #write(user: ModelUser) {
    const [marker, sessionId, tag, agent] = [
      this.#driver.marker(),
      this.#driver.pick(SESSIONS),
      this.#driver.pick(TAGS),
      this.#driver.pick(AGENTS),
    ];
    const email = this.#driver.pick([...EMAILS, undefined, undefined]);
    const retention = this.#driver.pick(['transient', 'episode', 'decision'] as const);
    const ttlSeconds = this.#driver.pick([undefined, undefined, 30, 3600, 30 * 86_400]);
    const body = { text: `the note ${marker} ${email ?? ''}`, sessionId, tags: [tag], retention, ttlSeconds };
    const reply = await this.#driver.change(user, agent, 'POST', '/memories', body);
    expect(reply.status, reply.text).toBe(user.answerTo(sessionId));
    if (reply.status !== 201) return this.#driver.count('refused write');

    const [{ id }, at] = [reply.body.memories[0], this.#driver.time.now];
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
      this.#driver.marker(),
      this.#driver.pick(SESSIONS),
      this.#driver.pick(AGENTS),
      this.#driver.time.now,
    ];
    const [route, body, lifetime] = this.#driver.pick([
      ['/memories', { team: 'desk', text: `the finding ${marker}` }, DEFAULT_LIFETIMES.episode],
      ['/tasks', { goal: `the goal ${marker}` }, DEFAULT_LIFETIMES.task],
    ] as const);
    const reply = await this.#driver.change(user, agent, 'POST', route, { ...body, sessionId });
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
    const marker = this.#driver.marker();
    // Whether a source that has aged out still holds its address depends on the sweeper, so such messages are no sources.
    const sources = this.#driver.random.helpers.arrayElements(
      user.memories.filter(({ email }) => !email),
      { min: 0, max: 2 },
    );
    const reply = await this.#driver.change(user, 'crm', 'POST', '/facts', {
      facts: [{ predicate: 'plan', value: marker, sources: idsOf(sources) }],
    });
    expect(reply.status, reply.text).toBe(user.answerTo());
    if (reply.status !== 201) return;
    for (const fact of user.stated) fact.superseded = true;
    user.stated.push({ id: reply.body.facts[0].id, marker, at: this.#driver.time.now, sources });
    this.#written(user, reply.body.facts[0].id);
  }

  #written(user: ModelUser, id: string) {
    user.exists = true;
    user.kept.add(id);
  }

  /** Asks for something that somebody once said, whatever has become of it. */
  async #recall(user: ModelUser) {
    const everything = this.#driver.pick([user, user, this.#driver.pick(this.#users)]).said;
    if (everything.length === 0) return;
    const wanted = this.#driver.pick(everything);
    const reply = await this.#driver.read(user, 'POST', '/recall', {
      query: `${wanted.marker} plan`,
      intent: 'factual_recall',
      topK: 100,
      reveal: true,
    });
    const history = await this.#driver.read(user, 'POST', '/recall', {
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
    // A bare word is read as a follow-up, and the turns that it leans on come in the session alone.
    expect(idsOf([...history.memories, ...history.session]).includes(wanted.id)).toBe(
      user.memories.includes(wanted),
    );
    if (history.degraded.length > 0) this.#driver.count('degraded recall');
  }

  async #compare(user: ModelUser) {
    const [{ items: memories }, { items: facts }] = [
      await this.#driver.read(user, 'GET', '/memories?limit=500&reveal=true'),
      await this.#driver.read(user, 'GET', '/facts?history=true&limit=500'),
    ];
    const [{ items: shared }, { items: tasks }] = [
      await this.#driver.read({ tenant: user.tenant }, 'GET', '/memories?limit=500&team=desk'),
      await this.#driver.read(user, 'GET', '/tasks?limit=500'),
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
    for (const { kind } of memories) if (kind !== 'message') this.#driver.count(`${kind} seen`);
    expectNothingForgotten(user, memories, facts);
  }

  async #deleteOne(user: ModelUser) {
    const targets = [...user.memories, ...user.facts.filter(({ superseded }) => !superseded)];
    if (targets.length === 0) return;
    const target = this.#driver.pick(targets);
    const { status, wasRepeated } = await this.#driver.change(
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
    const selector = this.#driver.pick<Record<string, string>>([
      { sessionId: this.#driver.pick(SESSIONS) },
      { tag: this.#driver.pick(TAGS) },
      { agent: this.#driver.pick([...AGENTS, 'crm']) },
      { value: this.#driver.pick(EMAILS) },
      { after: toIso(this.#driver.time.now - this.#driver.pick([MINUTE, 10 * DAY])) },
    ]);
    const { status, text, wasRepeated } = await this.#driver.change(
      user,
      'crm',
      'POST',
      '/deletions',
      selector,
    );
    const mayBeUnknown =
      selector.value && (wasRepeated || !user.memories.some(({ email }) => email === selector.value));
    expect(mayBeUnknown ? [200, 202, 404] : [200, 202], text).toContain(status);
    // A value that is unknown had gone with its last record, and what quoted that.
    if (status !== 404 || wasRepeated) user.forget(selector);
  }

  async #erase(user: ModelUser) {
    if (user.suppressed) {
      expect((await this.#driver.change(user, 'crm', 'DELETE', '/suppressions?')).status).toBe(204);
      user.suppressed = false;
    }
    if (user.erasure) return;
    const [space, suppress] = [await this.#driver.spaceOf(user), this.#driver.random.number.int(5) === 0];
    const { body } = await this.#driver.change(user, 'crm', 'POST', '/erasures', { suppress });
    this.#driver.count(`erasure ${body.status}`);
    expect(body.status === 'held').toBe(Boolean(user.hold));
    user.suppressed = suppress;
    user.beginErasure(body.id);
    if (space) this.#erased.set(space.id, body.id);
  }

  async #merge(guest: ModelUser) {
    const others = (await this.#tenantOf(guest)).filter((other) => other !== guest);
    if (others.length === 0) return;
    const space = await this.#driver.spaceOf(guest);
    if (await merge(this.#driver, guest, this.#driver.pick(others)))
      this.#erased.set(space.id, guest.erasure.id);
  }

  /** The users of this user's tenant, with their erasures brought up to date. */
  async #tenantOf({ tenant }: ModelUser) {
    const users = this.#users.filter((user) => user.tenant === tenant);
    for (const user of users) await this.#followErasure(user);
    return users;
  }

  /** It is refused, so the model stays as it is, also through later writes, sweeps and restarts. */
  async #forgetWhileLocked(user: ModelUser) {
    if (!user.exists || user.erasure) return;
    const requests: [string, string, object?][] = [
      ['POST', '/erasures', { suppress: this.#driver.random.datatype.boolean() }],
      ['POST', '/deletions', { sessionId: this.#driver.pick(SESSIONS) }],
      ...user.memories.slice(-2).map(({ id }): [string, string] => ['DELETE', `/memories/${id}?`]),
    ];
    const { status, text } = await this.#driver.whileLocked(user, ...this.#driver.pick(requests));
    expect(status, text).toBe(503);
    this.#driver.count('refused under a lock');
  }

  async #followErasure(user: ModelUser) {
    if (!user.erasure) return;
    const { status } = await this.#driver.service.ok('GET', `/erasures/${user.erasure.id}`);
    expect(status === 'held').toBe(Boolean(user.hold));
    if (status === 'completed') user.endErasure();
  }

  async #holdOrLift(user: ModelUser) {
    if (user.hold) {
      const { status, wasRepeated } = await this.#driver.change(
        { tenant: user.tenant },
        'crm',
        'DELETE',
        `/holds/${user.hold}`,
      );
      expect(wasRepeated ? [204, 404] : [204]).toContain(status);
      user.hold = undefined;
      if (user.erasure) user.erasure.keyGone = true;
    } else if (this.#driver.random.datatype.boolean()) {
      const { status, body } = await this.#driver.change(user, 'crm', 'POST', '/holds', {});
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
    const lines = await this.#driver.read(user, 'GET', '/export?');
    const [memories, facts] = ['memory', 'fact'].map((wanted) => lines.filter(({ type }) => type === wanted));
    expect([...user.said, ...user.stated, ...user.aside].map(({ marker }) => marker)).toEqual(
      expect.arrayContaining(markersIn(lines)),
    );
    expect(idsOf(lines)).toEqual(expect.arrayContaining(user.hold ? [...user.kept] : idsOf(user.memories)));
    if (!user.hold) this.#expectNothingForgotten(user, memories, facts);
  }
}
