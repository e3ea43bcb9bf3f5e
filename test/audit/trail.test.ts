import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { verifyChains } from '../../src/audit/verify.js';
import { startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

it('records who did what to which ids, when, under which trace', async () => {
  const service = await startService();
  const agent = await service.withKey({ agent: 'support', scopes: ['memory:read', 'memory:write'] });
  const { id } = await agent.remember('The router was restarted');
  const traceId = '4bf92f3577b34da6a3ce929d0e0e4736';
  const body = { userId: 'anna', query: 'router', intent: 'historical_context' };
  expect(
    (await agent.call('POST', '/recall', body, { traceparent: `00-${traceId}-00f067aa0ba902b7-01` })).body
      .traceId,
  ).toBe(traceId);

  const space = (await service.spaceOf()).id;
  expect(await service.list('/audit')).toMatchObject([
    { action: 'memory.write', agent: 'support', ids: [id], space, at: '2026-06-15T12:00:00.000Z' },
    { action: 'recall', agent: 'support', ids: [id], space, traceId },
  ]);
  await service.post('/erasures', {});
  const { items } = await service.ok('GET', '/audit');
  expect(items.map(({ action }) => action)).toEqual([
    'key.create',
    'memory.write',
    'recall',
    'erasure.request',
    'erasure.complete',
  ]);
  expect(await verifyChains(service.stores.ledger.audit)).toMatchObject([{ verified: 5, brokenAt: null }]);
});

it('reveals nothing that it could not first put on the record', async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  await service.list('/memories', { reveal: true });
  expect(await service.stores.ledger.audit.list('default', { action: 'reveal', limit: 9 })).toHaveLength(1);

  service.stores.ledger.audit.append = () => Promise.reject(new Error('broken'));
  const replies = [
    await service.call('GET', '/memories?userId=anna&reveal=true'),
    await service.call('POST', '/unmask', { userId: 'anna', text: '[EMAIL_1]' }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([500, 500]);
});

it.runIf(isEmbedded).each([
  ['changed', "update audit set agent = 'someone' where seq = 2"],
  ['removed', 'delete from audit where seq = 2'],
  ['moved', 'update audit set seq = -seq where seq in (2, 3); update audit set seq = 5 + seq where seq < 0'],
])('names the first entry that was %s', async (_how, tampering) => {
  const service = await startService();
  for (const text of ['one', 'two', 'three', 'four']) await service.remember(text);
  new Database(join(service.dataDir, 'ledger.db')).exec(tampering).close();
  expect(await verifyChains(service.stores.ledger.audit)).toMatchObject([{ verified: 1, brokenAt: 2 }]);
});
