import { Webhook } from 'standardwebhooks';
import { expect, it } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../src/platform/time.js';
import { readSettings } from '../../src/settings/settings.js';
import { sendAllWebhooks } from '../../src/webhooks/send.js';
import { fileWith } from '../support/files.js';
import { agentOf } from '../support/layers.js';
import { WEBHOOK_SECRET, webhookReceiver } from '../support/loopback.js';
import { startService } from '../support/service.js';

const NEXT_SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

async function withReceiver(environment = {}) {
  const receiver = await webhookReceiver();
  const service = await startService({
    time: { now: Date.now() },
    environment: { ...receiver.environment, ...environment },
  });
  await service.remember('Write to me@example.org', { sessionId: 'chat' });
  return { receiver, service, send: () => sendAllWebhooks(service.services) };
}

it("signs with each secret, as the specification's own library verifies", async () => {
  const { receiver, service, send } = await withReceiver({
    MEMVEIL_WEBHOOK_SECRET: `${WEBHOOK_SECRET} ${NEXT_SECRET}`,
  });
  const { id: ref } = await service.spaceOf();
  const { id } = await service.post('/erasures', { reference: 'DSR-1' });
  expect([await send(), await send()]).toEqual([
    { delivered: 1, failed: 0 },
    { delivered: 0, failed: 0 },
  ]);
  const [{ body, headers }] = receiver.received;
  for (const secret of [WEBHOOK_SECRET, NEXT_SECRET])
    expect(new Webhook(secret).verify(body, headers)).toEqual({
      type: 'erasure.completed',
      timestamp: expect.any(String),
      data: { id, tenant: 'default', ref, scope: 'user', matched: true, merged: false },
    });
  expect(() => new Webhook(WEBHOOK_SECRET).verify(body.replace('true', 'false'), headers)).toThrow(
    'signature',
  );
});

it('announces an erasure or a deletion only once it has completed, and never a dry run', async () => {
  const { receiver, service, send } = await withReceiver();
  const hold = await service.post('/holds', {});
  for (const dryRun of [true, false]) {
    await service.ok('POST', '/deletions', { value: 'me@example.org', everywhere: true, dryRun });
    await service.post('/erasures', { dryRun });
  }
  await send();
  expect(receiver.events).toEqual([]);
  await service.ok('DELETE', `/holds/${hold.id}`);
  await send();
  expect(receiver.events.map(({ type }) => type).toSorted()).toEqual([
    'deletion.completed',
    'erasure.completed',
  ]);
});

it('lets the receiving agent read a relay from the webhook alone', async () => {
  const { receiver, service, send } = await withReceiver();
  await service.post('/relays', { to: 'billing', sessionId: 'chat', note: 'Over to you' });
  await send();
  const [{ type, data }] = receiver.events;
  const billing = await agentOf(service, 'billing');
  expect([type, data.to, await billing.ok('GET', `/relays/${data.id}?ref=${data.ref}`)]).toMatchObject([
    'relay.sent',
    'billing',
    { userId: 'anna', note: 'Over to you' },
  ]);
  expect(
    (await billing.ok('POST', `/relays/${data.id}/acknowledgement`, { ref: data.ref })).acknowledgedAt,
  ).not.toBeNull();
});

it('retries with growing pauses under one id, also after a restart, and follows no redirect', async () => {
  const { receiver, service, send } = await withReceiver();
  await service.post('/erasures', {});
  const attemptsAfter = async (pause: number, status: number) => {
    service.pass(pause);
    receiver.status = status;
    await send();
    return receiver.received.length;
  };
  expect([
    await attemptsAfter(0, 500),
    await attemptsAfter(SECOND, 500),
    await attemptsAfter(5 * SECOND, 307),
    await attemptsAfter(MINUTE, 204),
  ]).toEqual([1, 1, 2, 2]);
  await service.close();
  service.pass(HOUR);
  const restarted = await startService({
    dataDir: service.dataDir,
    time: service.time,
    environment: receiver.environment,
  });
  expect(await sendAllWebhooks(restarted.services)).toEqual({ delivered: 1, failed: 0 });
  expect(new Set(receiver.received.map(({ path, headers }) => path + headers['webhook-id'])).size).toBe(1);
});

it('gives up after ten attempts, or at once on a 410, and logs that', async () => {
  const { receiver, service, send } = await withReceiver();
  for (const [status, attempts] of [
    [503, 10],
    [410, 1],
  ]) {
    Object.assign(receiver, { status, received: [] });
    await service.post('/erasures', {});
    for (let day = 0; day < 12; day++, service.pass(27 * HOUR)) await send();
    expect(receiver.received).toHaveLength(attempts);
  }
  expect(service.logged.filter((line) => line.includes('given up'))).toHaveLength(2);
});

it('sends each endpoint of the file only its own events', async () => {
  const receiver = await webhookReceiver();
  const entry = (path: string, rest: string) =>
    `- { url: "${receiver.url}/${path}", secret: "${WEBHOOK_SECRET}", ${rest} }`;
  const file = fileWith(
    [
      entry('acme', 'tenant: acme'),
      entry('billing', 'agent: billing, events: [relay.sent]'),
      entry('crm', 'events: [erasure.completed]'),
    ].join('\n'),
  );
  const service = await startService({ environment: { MEMVEIL_WEBHOOKS_FILE: file } });
  await service.remember('Hello', { sessionId: 'chat' });
  for (const to of ['billing', 'sales']) await service.post('/relays', { to, sessionId: 'chat' });
  await service.post('/erasures', {});
  await sendAllWebhooks(service.services);
  expect(receiver.received.map(({ path }) => path).toSorted()).toEqual(['/billing', '/crm']);
});

it.each([
  [{ MEMVEIL_WEBHOOK_URL: 'https://crm.example/hook' }, 'set both'],
  [{ MEMVEIL_WEBHOOK_URL: 'https://crm.example/hook', MEMVEIL_WEBHOOK_SECRET: 'hunter2' }, 'must be whsec_'],
  [
    { MEMVEIL_WEBHOOK_URL: 'https://me:hunter2@crm.example', MEMVEIL_WEBHOOK_SECRET: WEBHOOK_SECRET },
    'no user or password',
  ],
])('refuses the settings %j', (environment, reason) => {
  expect(() => readSettings(environment)).toThrow(reason);
});

it('refuses an endpoint whose tenant is left empty', async () => {
  const file = fileWith(`- url: https://crm.example/hook\n  secret: ${WEBHOOK_SECRET}\n  tenant:\n`);
  await expect(startService({ environment: { MEMVEIL_WEBHOOKS_FILE: file } })).rejects.toThrow('tenant');
});
