import { expect, it } from 'vitest';
import { extractWithLlm } from '../../src/facts/llm-facts.js';
import { HOUR, MINUTE, toIso } from '../../src/platform/time.js';
import { loopbackServer } from '../support/loopback.js';
import { START, startService } from '../support/service.js';

const job = async (service, wanted: string) =>
  (await service.ok('GET', '/status')).jobs.find(({ name }) => name === wanted);

it('says since when the sweeper has not run, and how to mend it, until it runs', async () => {
  const service = await startService();
  await service.sweep();
  expect(await job(service, 'sweeper')).toMatchObject({ state: 'up' });
  service.pass(HOUR);
  expect(await job(service, 'sweeper')).toMatchObject({
    state: 'down',
    since: toIso(START),
    fix: expect.stringContaining('memveil sweep'),
  });
  await service.sweep();
  expect(await job(service, 'sweeper')).toMatchObject({ state: 'up' });
});

it('judges a sweeper that runs elsewhere by what waits for it', async () => {
  const service = await startService({ environment: { MEMVEIL_SWEEP_SECONDS: '0' } });
  const states = [(await job(service, 'sweeper')).state];
  await service.sweep();
  states.push((await job(service, 'sweeper')).state);
  await service.remember('Some words', { ttlSeconds: 1 });
  service.pass(MINUTE);
  expect([...states, (await job(service, 'sweeper')).state]).toEqual(['down', 'off', 'behind']);
});

it('says that the LLM fails as soon as one call has', async () => {
  const { url } = await loopbackServer((_body, _request, response) => response.writeHead(401).end());
  const service = await startService({
    environment: { MEMVEIL_LLM_URL: `${url}/v1`, MEMVEIL_LLM_MODEL: 'small' },
  });
  await service.remember('The cello takes up my evenings');
  expect(await job(service, 'llm')).toMatchObject({ state: 'up', using: 'small' });
  await extractWithLlm(service.services).catch(() => {});
  expect(await job(service, 'llm')).toMatchObject({
    state: 'down',
    since: toIso(START),
    fix: expect.stringContaining('401'),
  });
});

it('says that an erasure is stuck', async () => {
  const service = await startService();
  await service.remember('Some words');
  service.down.add('vector');
  await service.post('/erasures', {});
  service.pass(HOUR);
  expect(await job(service, 'erasures')).toMatchObject({ state: 'behind', since: toIso(START) });
});
