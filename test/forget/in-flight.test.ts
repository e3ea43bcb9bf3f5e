/** A read that began before something was forgotten must leave none of it behind. */
import { expect, it } from 'vitest';
import { holdNext, startService } from '../support/service.js';

const HISTORY = { intent: 'historical_context' };

it("a recall does not cache its query after the user's erasure has counted the cache", async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  const { id } = await service.spaceOf();
  const held = holdNext(service, 'cache.set');
  const recalling = service.call('POST', '/recall', { userId: 'anna', query: 'router', ...HISTORY });
  await held.reached;
  expect((await service.post('/erasures', {})).status).toBe('completed');
  held.release();
  await recalling;
  expect(await service.stores.cache.count(id)).toBe(0);
});

it('nor a session window that holds a message which has been deleted', async () => {
  const service = await startService();
  const { id } = await service.remember('The router was restarted', { sessionId: 'chat' });
  await service.remember('Something else');
  const held = holdNext(service, 'cache.set');
  const reading = service.ok('GET', '/sessions/chat?userId=anna');
  await held.reached;
  await service.remove(`/memories/${id}`);
  held.release();
  await reading;
  expect(await service.stores.cache.count((await service.spaceOf()).id)).toBe(0);
});

it("nor does it keep the erased user's words in the keyword index", async () => {
  const service = await startService();
  await service.remember('The router was restarted');
  const space = await service.services.spaces.get((await service.spaceOf()).id);
  // The key is destroyed, and the records wait for the graph.
  service.down.add('graph');
  await service.post('/erasures', {});
  const { keywords } = service.services;
  expect(await keywords.of(space)).not.toBe(await keywords.of(space));
});
