import { expect, it } from 'vitest';
import { Remote } from '../../src/stores/remote.js';
import { startService } from '../support/service.js';

it.each(['vector.search', 'graph.walk', 'cache.get', 'cache.set'])(
  'a bug in %s is a 500 with an error in the log, and no outage',
  async (faulty) => {
    const service = await startService();
    await service.remember('The router was restarted');
    service.hooks.beforeCall = (call) => call === faulty && Promise.reject(new TypeError('a bug'));
    const intent = faulty === 'graph.walk' ? 'factual_recall' : 'historical_context';
    const { body } = await service.call('POST', '/recall', { userId: 'anna', query: 'router', intent });
    expect([body.code, service.logged.join()]).toEqual([
      'internal',
      expect.stringMatching(/TypeError.*a request failed/),
    ]);
  },
);

it("an adapter's own bug is not blamed on its service, and a failed fetch is", async () => {
  const address = { url: new URL('http://127.0.0.1'), variable: 'URL', deadline: 1000, log: console };
  const remote = new Remote(address, { name: 'Store', probe: async () => {}, explain: () => undefined });
  const bug = new TypeError('a bug');
  await expect(remote.call(() => Promise.reject(bug))).rejects.toBe(bug);
  const failedFetch = new TypeError('fetch failed', { cause: new Error('bad port') });
  await expect(remote.call(() => Promise.reject(failedFetch))).rejects.toMatchObject({ code: 'unavailable' });
});

it.each(['cache.get', 'cache.set'])(
  "a bug in %s is a 500 also when a session's window is read",
  async (faulty) => {
    const service = await startService();
    await service.remember('The router was restarted', { sessionId: 'chat' });
    await service.stores.cache.clear();
    service.hooks.beforeCall = (call) => call === faulty && Promise.reject(new TypeError('a bug'));
    expect((await service.call('GET', '/sessions/chat?userId=anna')).body.code).toBe('internal');
  },
);
