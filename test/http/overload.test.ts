import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { FairQueue } from '../../src/http/fair-queue.js';
import { listen } from '../../src/http/listener.js';
import { ROOT_KEY } from '../support/client.js';
import { times } from '../support/layers.js';
import { startService } from '../support/service.js';

const SCOPES = ['memory:read', 'memory:write'];

async function loopTurns(count: number) {
  for (let i = 0; i < count; i++) await setImmediate();
}

function gate() {
  let open;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

describe('the fair queue', () => {
  it("serves the tenants round-robin, however long one tenant's queue is", async () => {
    const [queue, order] = [new FairQueue(64, () => 0), []];
    const run = (tenant) => queue.run(tenant, () => order.push(tenant));
    await Promise.all([...times(5, () => run('a')), ...times(2, () => run('b'))]);
    expect(order.join('')).toBe('ababaaa');
  });

  it('gives a new tenant its share while another tenant has every slot', async () => {
    const [queue, started, { opened, open }] = [new FairQueue(4, () => 0), [], gate()];
    const run = (tenant) => queue.run(tenant, () => (started.push(tenant), opened));
    const all = times(10, () => run('a'));
    await loopTurns(20);
    all.push(...times(10, () => run('b')));
    await loopTurns(20);
    expect(started.join('')).toBe('aaaabb');
    open();
    await Promise.all(all);
    expect(started).toHaveLength(20);
  });

  it.each([
    [10, 10],
    [100, 32],
  ])(
    'lets a burst of %i connections in first, and so starts a request %i turns late',
    async (connections, late) => {
      const queue = new FairQueue(1, () => 0);
      let turn = 0;
      const started = queue.run('a', () => turn);
      for (; turn < connections; turn++) {
        queue.noteConnection();
        await setImmediate();
      }
      expect(await started).toBe(late);
    },
  );

  it('frees the slot of work that fails', async () => {
    const queue = new FairQueue(1, () => 0);
    const failing = queue.run('a', () => {
      throw new Error('No');
    });
    const next = queue.run('a', () => 'served');
    await expect(failing).rejects.toThrow('No');
    expect(await next).toBe('served');
  });

  it('refuses nobody for a pause of the process, until more wait than could run at once', async () => {
    let now = 0;
    const queue = new FairQueue(4, () => (now += 5000));
    const outcomes = await Promise.allSettled(times(5, () => queue.run('a', () => 'served')));
    expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([
      ...times(4, () => 'served'),
      'overloaded',
    ]);
  });

  it('accepts a burst of 2,000 whole, and refuses the rest', async () => {
    const queue = new FairQueue(64, () => 0);
    const outcomes = await Promise.allSettled(times(2003, () => queue.run('a', () => null)));
    expect(outcomes.flatMap(({ reason }, i) => (reason ? [[i, reason.code]] : []))).toEqual(
      [2000, 2001, 2002].map((i) => [i, 'overloaded']),
    );
  });
});

it('tells the queue of each new connection, once', async () => {
  const [service, listener] = [await startService(), await listen('127.0.0.1', 0)];
  listener.serve((incoming, response) => service.api.routing(incoming, response));
  const [noted, agent] = [
    vi.spyOn(FairQueue.prototype, 'noteConnection'),
    new Agent({ keepAlive: true, maxSockets: 1 }),
  ];
  onTestFinished(() => (noted.mockRestore(), agent.destroy(), listener.close()));
  for (const through of [agent, agent, false]) {
    const [response] = await once(request(`${listener.url}/healthz`, { agent: through }).end(), 'response');
    await once(response.resume(), 'end');
  }
  await service.remember('From this process');
  expect(noted).toHaveBeenCalledTimes(2);
});

it('a download that has stalled takes no slot', async () => {
  const service = await startService({ environment: { MEMVEIL_CONCURRENCY: '1' } });
  await service.remember('A message');
  const [stalled, resumed] = [gate(), gate()];
  onTestFinished(resumed.open);
  const { records } = service.stores.ledger;
  const pages = records.pages.bind(records);
  records.pages = async function* (...input) {
    stalled.open();
    await resumed.opened;
    yield* pages(...input);
  };

  const downloading = service.export();
  await stalled.opened;
  expect(await service.list('/memories')).toHaveLength(1);
  resumed.open();
  expect((await downloading).at(-1).type).toBe('end');
});

describe('a server with one slot, which a write has taken', () => {
  async function blocked() {
    const service = await startService({ environment: { MEMVEIL_CONCURRENCY: '1' } });
    const other = await service.withKey({ tenant: 'other', scopes: SCOPES });
    const { opened, open } = gate();
    service.embedder.beforeAnswering = () => opened;
    const blocking = service.remember('The first message');
    await vi.waitFor(() => expect(service.embedder.heard).toHaveLength(1));
    const stored = async () => (await service.list('/memories')).map(({ text }) => text).toSorted();
    return { service, other, open, blocking, stored };
  }

  it('refuses the tenant whose queue has waited for a second, serves the others, and loses nothing that it took', async () => {
    const { service, other, open, blocking, stored } = await blocked();
    const waiting = service.remember('The second message');
    await loopTurns(50);
    service.pass(1001);

    const refused = await service.call('POST', '/memories', { userId: 'anna', text: 'The third message' });
    expect([refused.status, refused.body.code, refused.headers['retry-after']]).toEqual([
      503,
      'overloaded',
      '1',
    ]);
    expect(await other.list('/memories')).toEqual([]);
    await service.ok(
      'DELETE',
      `/keys/${(await service.ok('POST', '/keys', { agent: 'a', scopes: SCOPES })).id}`,
    );
    for (const path of ['/healthz', '/metrics']) expect((await service.call('GET', path)).status).toBe(200);

    open();
    await Promise.all([blocking, waiting]);
    expect(await stored()).toEqual(['The first message', 'The second message']);
  });

  it('does not begin a request whose caller has hung up', async () => {
    const { service, open, blocking, stored } = await blocked();
    const [listener, arrived, left] = [await listen('127.0.0.1', 0), gate(), gate()];
    onTestFinished(() => listener.close());
    listener.serve((incoming, response) => {
      service.api.routing(incoming, response);
      incoming.on('end', arrived.open);
      response.on('close', left.open);
    });
    const headers = { authorization: `Bearer ${ROOT_KEY}`, 'content-type': 'application/json' };
    const impatient = request(`${listener.url}/memories`, { method: 'POST', headers });
    impatient.end(JSON.stringify({ userId: 'anna', text: 'The abandoned message' }));
    await arrived.opened;
    await Promise.all([once(impatient.destroy(), 'error'), left.opened]);

    open();
    await blocking;
    expect(await stored()).toEqual(['The first message']);
  });
});
