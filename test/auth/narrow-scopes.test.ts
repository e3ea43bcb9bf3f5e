import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

it('pii:export exports, and reveals nothing else', async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  const [exporter, revealer] = [
    await service.withKey({ scopes: ['pii:export', 'memory:read'] }),
    await service.withKey({ scopes: ['pii:reveal'] }),
  ];
  for (const client of [exporter, revealer])
    expect(JSON.stringify(await client.export())).toContain('me@example.org');
  expect([
    (await exporter.call('POST', '/unmask', { userId: 'anna', text: '[EMAIL_1]' })).status,
    (await exporter.call('GET', '/memories?userId=anna&reveal=true')).status,
    await revealer.unmask('[EMAIL_1]'),
  ]).toEqual([403, 403, 'me@example.org']);
  expect(
    (await exporter.call('GET', '/export?userId=me@example.org')).headers['memveil-notice'],
  ).not.toContain('stored');
});

it('pii:restore gives back only what its agent has lately spelled out in that conversation', async () => {
  const service = await startService();
  await service.remember('Write to earlier@example.org', { sessionId: 'chat' });
  const scopes = ['memory:read', 'memory:write', 'pii:restore'];
  const [agent, other, chat] = [
    await service.withKey({ scopes }),
    await service.withKey({ scopes, agent: 'other' }),
    { sessionId: 'chat' },
  ];
  await agent.mask('Now it is now@example.org, not [EMAIL_1]', chat);
  await agent.remember('Call +44 20 7946 0958, or write to [EMAIL_1]', chat);

  const tokens = '[EMAIL_1] [EMAIL_2] [PHONE_1]';
  expect(await agent.unmask(tokens, chat)).toBe('[EMAIL_1] now@example.org +44 20 7946 0958');
  expect([
    await agent.unmask(tokens, { sessionId: 'another' }),
    await agent.unmask(tokens),
    await other.unmask(tokens, chat),
  ]).toEqual([tokens, tokens, tokens]);
  for (const url of ['/export?userId=anna', '/memories?userId=anna&reveal=true'])
    expect((await agent.call('GET', url)).status).toBe(403);
  service.pass(DAY);
  expect(await agent.unmask(tokens, chat)).toBe(tokens);
});
