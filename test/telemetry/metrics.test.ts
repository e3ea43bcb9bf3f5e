import { expect, it, vi } from 'vitest';
import { SCOPES } from '../../src/domain/access.js';
import { scraper } from '../../src/health/scrape.js';
import { SECOND } from '../../src/platform/time.js';
import { Metrics } from '../../src/telemetry/metrics.js';
import { startService } from '../support/service.js';

const KEY = 'metrics-key-for-tests-0123456789';

function samplesIn(text: string, prefix: string) {
  const samples = [...text.matchAll(/^memveil_(.+) (\S+)$/gm)].filter(([, name]) => name.startsWith(prefix));
  return Object.fromEntries(samples.map(([, name, value]) => [name.slice(prefix.length), Number(value)]));
}

async function setUp(environment = {}) {
  const service = await startService({ environment: { MEMVEIL_METRICS_KEY: KEY, ...environment } });
  const read = async (prefix: string) => samplesIn(await service.as(KEY).ok('GET', '/metrics'), prefix);
  return { service, read };
}

it("is read by the metrics key and the root key, by no tenant's, and the metrics key opens nothing else", async () => {
  const { service } = await setUp();
  const clients = [
    service.as(KEY),
    service,
    await service.withKey({ scopes: SCOPES }),
    service.as(`${KEY}x`),
    service.as(null),
  ];
  const replies = await Promise.all(clients.map((client) => client.call('GET', '/metrics')));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 403, 401, 401]);
  expect(replies[0].headers['content-type']).toBe('text/plain; version=0.0.4; charset=utf-8');
  for (const path of ['/keys', '/memories?userId=anna', '/nowhere'])
    expect((await service.as(KEY).call('GET', path)).status).toBe(401);
});

it('times requests by route and intent, and counts values by type, for each app alone', async () => {
  const [{ service, read }, other] = [await setUp(), await setUp()];
  const { id } = await service.remember('Write to a@example.org or b@example.org, or call +44 20 7946 0958');
  await service.post('/detect', { userId: undefined, texts: ['c@example.org'] });
  await service.recall('Who is a@example.org?', { intent: 'historical_context' });
  await service.recall('Where do I live?');
  await service.call('POST', '/recall', {});
  await service.ok('GET', `/memories/${id}?userId=anna`);
  await service.call('GET', '/made-up');
  await service.call('PATCH', '/also/made-up');

  expect(await read('request_duration_seconds_count')).toEqual({
    '{method="POST",route="/memories",status="201"}': 1,
    '{method="POST",route="/detect",status="200"}': 1,
    '{method="POST",route="/recall",status="200"}': 2,
    '{method="POST",route="/recall",status="400"}': 1,
    '{method="GET",route="/memories/:id",status="200"}': 1,
    '{method="other",route="unmatched",status="404"}': 2,
  });
  expect(await read('recall_duration_seconds_count')).toEqual({
    '{intent="factual_recall"}': 1,
    '{intent="historical_context"}': 1,
    '{intent="none"}': 0,
  });
  const masked = async (from) =>
    Object.entries(await from('masked_values_total')).filter(([, count]) => count !== 0);
  expect(await masked(read)).toEqual([
    ['{type="EMAIL"}', 3],
    ['{type="PHONE"}', 1],
  ]);
  expect(await masked(other.read)).toEqual([]);
});

it('shows how far the outbox, the sweeper and the erasures are behind, until they catch up', async () => {
  const { service, read } = await setUp();
  await service.remember('Something of his', { userId: 'ben' });
  service.down.add('vector');
  await service.remember('The router was restarted');
  await service.remember('The modem was replaced', { ttlSeconds: 60 });
  service.pass(10 * SECOND);
  await service.post('/erasures', { userId: 'ben' });
  service.pass(90 * SECOND);

  expect(await read('outbox_')).toEqual({
    'jobs{target="graph"}': 0,
    'jobs{target="vector"}': 2,
    'lag_seconds{target="graph"}': 0,
    'lag_seconds{target="vector"}': 100,
  });
  expect(await read('sweeper_')).toEqual({ due_records: 1, lag_seconds: 40 });
  expect(await read('open_')).toEqual({
    'erasures{status="pending"}': 1,
    'erasures{status="held"}': 0,
    'erasure_age_seconds{status="pending"}': 90,
    'erasure_age_seconds{status="held"}': 0,
  });
  expect(await read('store_up')).toMatchObject({ '{store="vector"}': 0, '{store="graph"}': 1 });

  service.down.clear();
  await service.catchUp();
  await service.sweep();
  for (const prefix of ['outbox_', 'sweeper_', 'open_'])
    expect(new Set(Object.values(await read(prefix)))).toEqual(new Set([0]));
});

it('leaves out what a ledger that is down cannot tell, and gives the rest', async () => {
  const { service, read } = await setUp();
  await service.remember('Write to a@example.org');
  expect(await read('sweeper_')).toEqual({ due_records: 0, lag_seconds: 0 });
  service.down.add('ledger');
  expect([await read('outbox_'), await read('sweeper_'), await read('open_')]).toEqual([{}, {}, {}]);
  expect(await read('')).toMatchObject({
    'store_up{store="ledger"}': 0,
    'store_up{store="keys"}': 1,
    'backlog_known{backlog="outbox"}': 0,
    'backlog_known{backlog="sweeper"}': 0,
    'backlog_known{backlog="erasures"}': 0,
    'masked_values_total{type="EMAIL"}': 1,
  });
});

it('does not wait for a query that hangs, and does not ask it twice', async () => {
  const { service } = await setUp();
  const query = vi.spyOn(service.stores.ledger.records, 'backlog').mockReturnValue(new Promise(() => {}));
  const scrape = scraper(service.services, new Metrics(), 1);
  for (const text of [await scrape(), await scrape()]) {
    expect(samplesIn(text, 'backlog_known')).toMatchObject({ '{backlog="sweeper"}': 0 });
    expect(samplesIn(text, 'sweeper_')).toEqual({});
  }
  expect(query).toHaveBeenCalledOnce();
});
