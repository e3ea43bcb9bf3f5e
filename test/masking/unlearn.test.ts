import { expect, it } from 'vitest';
import { SECOND } from '../../src/platform/time.js';
import { filesIn } from '../support/files.js';
import { startService } from '../support/service.js';

const WRONG = { knownValues: [{ type: 'ID', value: 'Zorvex' }] };
const TEXT = 'We deploy with Zorvex, says a@example.org';

it('shows the value in stored text and in both indexes, and masks it no more, for that user alone', async () => {
  const service = await startService();
  await service.remember(TEXT, WRONG);
  await service.state({ predicate: 'uses', value: 'Zorvex' });
  await service.remember(TEXT, { ...WRONG, userId: 'bob' });
  expect(await service.history('deploy')).toEqual(['We deploy with [ID_1], says [EMAIL_1]']);

  expect(await service.post('/unlearn', { value: 'zorvex' })).toEqual({ spaces: 1, records: 2, pending: [] });
  const plain = 'We deploy with Zorvex, says [EMAIL_1]';
  expect(service.embedder.heard.at(-1)).toBe(plain);
  expect(await service.list('/facts')).toMatchObject([{ value: 'Zorvex' }]);
  expect(await service.mask('My name is Zorvex')).toBe('My name is Zorvex');
  expect(await service.unmask('[ID_1]')).toBe('Zorvex');
  expect((await service.ok('GET', '/inventory?userId=anna')).values).toEqual([{ type: 'EMAIL', count: 1 }]);
  expect(await service.mask('Zorvex', { userId: 'bob' })).toBe('[ID_1]');
  service.embedder.down = true;
  expect(await service.history('Zorvex')).toEqual([plain]);
  expect((await service.list('/audit')).map(({ action }) => action)).toContain('value.unlearn');
});

it('can be undone, also for what was written meanwhile', async () => {
  const service = await startService();
  await service.remember(TEXT, WRONG);
  await service.post('/unlearn', { value: '[ID_1]' });
  await service.remember('Zorvex is slow');
  expect(await service.post('/unlearn', { value: 'Zorvex', undo: true })).toMatchObject({ records: 2 });
  const masked = ['We deploy with [ID_1], says [EMAIL_1]', '[ID_1] is slow'];
  expect((await service.list('/memories')).map(({ text }) => text)).toEqual(masked);
  expect(service.embedder.heard.slice(-2)).toEqual(masked);
});

it('leaves a longer name masked', async () => {
  const service = await startService();
  await service.mask('My name is Zorvan Threlk');
  await service.mask('ask Zorvan');
  await service.post('/unlearn', { value: 'Zorvan' });
  expect(await service.mask('Zorvan, not Zorvan Threlk')).toBe('Zorvan, not [PERSON_1]');
});

it('reveals neither a value with the same digits, nor one that has expired', async () => {
  const service = await startService();
  await service.remember('The door code is 1234');
  await service.remember('Write to a@example.org', { ttlSeconds: 1 });
  service.pass(SECOND);
  expect(await service.ok('POST', '/unlearn', { value: '1.2.3.4', everywhere: true })).toMatchObject({
    spaces: 0,
  });
  expect(await service.mask('The door code is 1234')).toBe('The door code is [ACCESS_CODE_1]');
  expect((await service.call('POST', '/unlearn', { userId: 'anna', value: '[EMAIL_1]' })).status).toBe(404);
});

it('everywhere, it reaches all users of the tenant and every replica, and is not readable at rest', async () => {
  const service = await startService();
  const replica = await startService({ dataDir: service.dataDir, time: service.time });
  const stranger = await service.withKey({ tenant: 'other', scopes: ['memory:write'] });
  for (const userId of ['anna', 'bob']) await replica.remember(TEXT, { ...WRONG, userId });

  const request = { value: 'Zorvex', everywhere: true };
  expect(await service.ok('POST', '/unlearn', request)).toMatchObject({ spaces: 2, records: 2 });
  service.pass(2 * SECOND);
  const said = 'My name is Zorvex';
  expect(await replica.mask(said, { userId: 'new' })).toBe(said);
  expect((await replica.ok('POST', '/detect', { texts: [said] })).results).toEqual([{ spans: [] }]);
  expect(await stranger.mask(said)).toBe('My name is [PERSON_1]');
  expect([...filesIn(service.dataDir).values()].filter((bytes) => bytes.includes('Zorvex'))).toEqual([]);

  await service.ok('POST', '/unlearn', { ...request, undo: true });
  expect(await service.mask(said, { userId: 'newer' })).toBe('My name is [PERSON_1]');
});

it('is refused without the right to reveal, for a value that is not known, and everywhere without admin', async () => {
  const service = await startService();
  await service.remember(TEXT, WRONG);
  async function status(scopes: string[], body: object) {
    return (await (await service.withKey({ scopes })).call('POST', '/unlearn', { value: 'Zorvex', ...body }))
      .status;
  }
  const both = ['memory:write', 'pii:reveal'];
  expect([
    await status(['memory:write'], { userId: 'anna' }),
    await status(['pii:reveal'], { userId: 'anna' }),
    await status(both, { everywhere: true }),
    await status(both, { userId: 'anna', value: 'Django' }),
    await status([...both, 'admin'], { everywhere: true, value: '[ID_1]' }),
  ]).toEqual([403, 403, 403, 404, 400]);
  expect(await service.mask('Zorvex')).toBe('[ID_1]');
});

it('a dry run counts what would change, and changes nothing', async () => {
  const service = await startService();
  await service.remember(TEXT, WRONG);
  for (const where of [{ userId: 'anna' }, { everywhere: true }])
    expect(await service.ok('POST', '/unlearn', { value: 'Zorvex', dryRun: true, ...where })).toEqual({
      spaces: 1,
      records: 1,
      pending: [],
    });
  expect([await service.mask('Zorvex'), await service.mask('Zorvex', { ...WRONG, userId: 'bob' })]).toEqual([
    '[ID_1]',
    '[ID_1]',
  ]);
});
