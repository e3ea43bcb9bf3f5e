import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { Memveil, MemveilError } from '../../src/client/index.js';
import { builtFile } from '../../src/platform/built-file.js';
import { ROOT_KEY } from '../support/client.js';
import { times, turnsOf } from '../support/layers.js';
import { loopbackServer } from '../support/loopback.js';
import { startWithClient } from '../support/memveil.js';
import { documentedRoutes } from '../support/routes.js';

const userId = 'anna/ü&?';
const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => 'no failure',
    (error: unknown) => error,
  );

it("has a method for every route that needs a credential, but for the scraper's", async () => {
  const { service, memveil, sent } = await startWithClient();
  const methods = Object.entries(memveil).flatMap(([name, member]) =>
    name === 'api' ? [] : typeof member === 'function' ? [member] : Object.values(member),
  );
  for (const method of methods as ((...input: unknown[]) => Promise<unknown> & AsyncIterable<unknown>)[]) {
    const outcome = method(...(method.length === 1 ? ['ID'] : []));
    await failureOf(Symbol.asyncIterator in outcome ? outcome[Symbol.asyncIterator]().next() : outcome);
  }
  const closed = [...(await documentedRoutes(service))].flatMap(([route, scope]) =>
    scope && route !== 'GET /metrics' ? route.replace('{id}', 'ID') : [],
  );
  expect([...new Set(sent.map((line) => line.split('?')[0]))].toSorted()).toEqual(closed.toSorted());
});

it('pages through a list and streams an export, with no user id in any URL', async () => {
  const { memveil, sent } = await startWithClient();
  await memveil.remember({ userId, messages: turnsOf(times(5, (i) => `Заметка ${i}`)) });
  expect((await memveil.memories.list({ userId, limit: 2 }).all()).map(({ text }) => text)).toEqual(
    times(5, (i) => `Заметка ${i}`),
  );
  const types = [];
  for await (const { type } of memveil.export({ userId })) types.push(type);
  expect([
    types[0],
    types.at(-1),
    sent.filter((line) => line.startsWith('GET /memories')).length,
    sent.join(),
  ]).toEqual(['header', 'end', 3, expect.not.stringContaining('anna')]);
});

it('throws the problem as a typed error', async () => {
  const { memveil } = await startWithClient();
  const { id } = await memveil.tasks.create({ userId, goal: 'Go' });
  const error = await failureOf(memveil.tasks.checkpoint(id, { userId, version: 7 }));
  expect([error instanceof MemveilError, error]).toMatchObject([
    true,
    {
      code: 'stale_checkpoint',
      status: 409,
      field: 'version',
      currentVersion: 1,
      traceId: expect.any(String),
    },
  ]);
  expect(await failureOf(memveil.memories.delete('..', { userId }))).toBeInstanceOf(TypeError);
});

describe('when a reply is lost', () => {
  async function losing() {
    const { service, reach, memveil: sound } = await startWithClient();
    let calls = 0;
    async function fetch(url: string, init: RequestInit) {
      const response = await reach(url, init);
      if (calls++ % 2 === 0) throw new TypeError('fetch failed');
      return response;
    }
    return { service, sound, memveil: new Memveil({ url: 'http://memveil', apiKey: ROOT_KEY, fetch }) };
  }

  it('a write is sent again and stored once, and a deletion is done', async () => {
    const { memveil, sound } = await losing();
    const { memories } = await memveil.remember({ userId, text: 'Some words' });
    expect(await sound.memories.list({ userId }).all()).toEqual(memories);
    await memveil.memories.delete(memories[0].id, { userId });
    expect(await sound.memories.list({ userId }).all()).toEqual([]);
  });

  it('a claim is not, since its fate is unknown', async () => {
    const { memveil, sound } = await losing();
    const { id } = await sound.tasks.create({ userId, goal: 'Go' });
    expect(await failureOf(memveil.tasks.claim(id, { userId, key: 'k' }))).toMatchObject({
      code: 'unreachable',
      status: undefined,
    });
  });
});

it.each([
  ['rate_limited', 429],
  ['overloaded', 503],
])('after %s it repeats any call as Retry-After says, until its deadline', async (code, status) => {
  vi.useFakeTimers();
  try {
    const calledAt: number[] = [];
    const fetch = async () => {
      calledAt.push(Date.now());
      return Response.json(
        { code, detail: 'Slow down.', status },
        { status, headers: { 'retry-after': '4' } },
      );
    };
    const failure = failureOf(
      new Memveil({ apiKey: 'key', fetch, retries: 9, timeoutMs: 10_000 }).keys.create({
        agent: 'a',
        scopes: ['erase'],
      }),
    );
    await vi.advanceTimersByTimeAsync(9000);
    expect([await failure, calledAt.map((at) => at - calledAt[0])]).toMatchObject([
      { code },
      [0, 4000, 8000],
    ]);
  } finally {
    vi.useRealTimers();
  }
});

it("ends at its deadline or by the caller's signal, follows no redirect, and names a reply that is not memveil's", async () => {
  const paths: string[] = [];
  const { url } = await loopbackServer((_body, request, response) => {
    paths.push(request.url);
    if (request.url === '/recall') return new Promise(() => {});
    return request.url === '/mask'
      ? response.writeHead(307, { location: '/elsewhere' }).end()
      : response.writeHead(200).end('<html>');
  });
  const memveil = new Memveil({ url: `${url}/`, apiKey: async () => 'key' });
  const stopping = new AbortController();
  const stopped = failureOf(memveil.recall({ query: 'q' }, { signal: stopping.signal }));
  stopping.abort('enough');
  expect([
    await stopped,
    await failureOf(memveil.recall({ query: 'q' }, { timeoutMs: 50 })),
    await failureOf(memveil.mask({ text: 't' })),
    await failureOf(memveil.unmask({ text: 't' })),
    paths.includes('/elsewhere'),
  ]).toMatchObject([
    'enough',
    { code: 'timeout' },
    { code: 'bad_reply', status: 307 },
    { code: 'bad_reply' },
    false,
  ]);
});

it('refuses a bad URL or key without quoting it', async () => {
  expect(() => new Memveil({ url: 'localhost:7700', apiKey: 'key' })).toThrow(/URL must be/);
  expect(() => new Memveil({ apiKey: '' })).toThrow(/MEMVEIL_API_KEY/);
  expect(
    String(await failureOf(new Memveil({ apiKey: 'sec\nret', fetch: vi.fn() }).detect({ texts: [] }))),
  ).toMatch(/^TypeError: memveil: the apiKey must be/);
});

it.each(['client/index.js', 'client/ai-sdk/index.js'])('%s loads no package', (entry) => {
  const files = new Set([builtFile(entry)]);
  const packages = [];
  for (const file of files) {
    for (const [, target] of readFileSync(file, 'utf8').matchAll(/(?:from|import) ?\(?"([^"]+)"/g)) {
      if (target.startsWith('.')) files.add(join(dirname(file), target));
      else packages.push(target);
    }
  }
  expect([packages, files.size > 5]).toEqual([[], true]);
});
