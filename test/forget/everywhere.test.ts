import { describe, expect, it } from 'vitest';
import { systemCaller } from '../../src/auth/permissions.js';
import { advancePart } from '../../src/forget/deletion/advance-part.js';
import { applyRetention, deleteEverywhere } from '../../src/forget/deletion/delete-everywhere.js';
import { verifyReceipt } from '../../src/forget/erasure/receipts.js';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { fileWith, temporaryFolder } from '../support/files.js';
import { DESK } from '../support/layers.js';
import { holdNext, startService } from '../support/service.js';

const BY_VALUE = { value: 'ODILE@example.org', everywhere: true };
const everywhere = (service, request: object) =>
  service.ok('POST', '/deletions', { everywhere: true, ...request });
const textsOf = async (service, query = {}) =>
  (await service.list('/memories', { reveal: true, ...query })).map(({ text }) => text);

async function withMentions(options = {}) {
  const service = await startService(options);
  await service.remember('My email is odile@example.org');
  await service.remember('The router blinks');
  await service.remember('Copy in Odile@example.org', { userId: 'ben' });
  await service.mask('odile@example.org', { userId: 'cleo' });
  await service.remember('Escalate to odile@example.org', DESK);
  await service.remember('Not o.dile@example.org', { userId: 'dan' });
  return service;
}

describe('forgetting a value everywhere', () => {
  it('takes what its dry run showed, from every user and team of the tenant alone, and signs a receipt', async () => {
    const service = await withMentions();
    const acme = await service.withKey({
      tenant: 'acme',
      scopes: ['memory:read', 'memory:write', 'pii:reveal'],
    });
    await acme.remember('Write to odile@example.org');
    const counts = { memories: 3, facts: 1, others: 0, spaces: 4 };
    expect(await everywhere(service, { ...BY_VALUE, dryRun: true })).toMatchObject({
      status: 'preview',
      ...counts,
    });
    expect((await service.search(BY_VALUE.value)).items).toHaveLength(3);

    const deletion = await everywhere(service, { ...BY_VALUE, reference: 'DSR-7' });
    expect(deletion).toMatchObject({
      status: 'completed',
      ...counts,
      receipt: { counts: { ...counts, values: 4 } },
    });
    expect(await verifyReceipt(deletion.receipt.jws, service.services.signer.publicKeys)).toMatchObject({
      receipt: { id: deletion.id, kind: 'deletion', reference: 'DSR-7', counts },
    });
    expect(await service.search(BY_VALUE.value)).toMatchObject({ items: [], teams: [] });
    expect([
      await textsOf(service),
      await textsOf(service, { userId: 'dan' }),
      await textsOf(acme),
      await service.unmask('[EMAIL_1]', { userId: 'cleo' }),
    ]).toEqual([
      ['The router blinks'],
      ['Not o.dile@example.org'],
      ['Write to odile@example.org'],
      '[EMAIL_1]',
    ]);
    expect((await service.ok('GET', '/requests')).items).toMatchObject([{ id: deletion.id }]);
  });

  it('says when no vault has the value, and what a name or an id leaves behind', async () => {
    const service = await startService();
    await service.remember('My name is Odile Marchand', { userId: 'Marchand' });
    const deletion = await everywhere(service, { value: 'marchand' });
    expect([
      deletion.notice,
      deletion.warnings.map(({ code }) => code),
      await textsOf(service, { userId: 'Marchand' }),
    ]).toEqual([
      expect.stringMatching(/nothing was deleted.*user's id.*Similar values/),
      ['value_is_user_id', 'similar_values'],
      ['My name is Odile Marchand'],
    ]);
    for (const wrong of [
      { value: '[PERSON_1]' },
      { value: 'x', before: '2026-01-01' },
      { value: 'x', userId: 'anna' },
      { tag: 'x' },
      {},
    ])
      expect([
        wrong,
        (await service.call('POST', '/deletions', { everywhere: true, ...wrong })).status,
      ]).toEqual([wrong, 400]);
  });

  it('hides at once under a hold, keeps the records for the case, and ends when the hold is lifted', async () => {
    const service = await withMentions();
    const hold = await service.post('/holds', { userId: 'ben' });
    const { status, body } = await service.call('POST', '/deletions', BY_VALUE);
    expect([status, body.status, body.receipt, await textsOf(service, { userId: 'ben' })]).toEqual([
      202,
      'held',
      null,
      [],
    ]);
    await service.sweep();
    expect(JSON.stringify(await service.export({ userId: 'ben' }))).toContain('Odile@example.org');
    service.pass(MINUTE);
    await service.remember('Once more, odile@example.org');

    await service.ok('DELETE', `/holds/${hold.id}`);
    expect(await service.ok('GET', `/deletions/${body.id}`)).toMatchObject({
      status: 'completed',
      receipt: { counts: { memories: 3 } },
    });
    expect(JSON.stringify(await service.export({ userId: 'ben' }))).not.toContain('dile@');
    expect(await textsOf(service)).toContain('Once more, odile@example.org');
  });

  it('signs nothing while a store is down or work is left, and is finished by the sweeper', async () => {
    const service = await withMentions();
    let spaces = 0;
    const begun = await deleteEverywhere(service.services, systemCaller('cli', 'default'), BY_VALUE, {
      shouldContinue: () => spaces++ < 1,
    });
    expect(begun).toMatchObject({ status: 'pending', spaces: 1, receipt: null });
    service.down.add('vector');
    expect((await service.sweep()).deletions).toEqual({ completed: 0, pending: 1 });
    expect(await textsOf(service)).toEqual(['The router blinks']);
    service.down.clear();
    expect((await service.sweep()).deletions).toEqual({ completed: 1, pending: 0 });
    expect(await service.ok('GET', `/deletions/${begun.id}`)).toMatchObject({ memories: 3, spaces: 4 });
  });

  it("spares another country's phone number, and says in its receipt that a similar value stays", async () => {
    const service = await startService();
    const numbers = {
      anna: '+33 6 12 34 56 78',
      ben: '06 12 34 56 78',
      carmen: '612 345 678',
      daan: '+31 6 12345678',
    };
    for (const [userId, value] of Object.entries(numbers))
      await service.remember(value, { userId, knownValues: [{ type: 'PHONE', value }] });
    expect(
      (await service.call('POST', '/deletions', { value: numbers.ben, everywhere: true })).body.detail,
    ).toContain('country code');
    expect((await everywhere(service, { value: numbers.anna })).receipt).toMatchObject({
      counts: { spaces: 2 },
      left: [expect.stringContaining('Similar values stay')],
    });
    expect([
      await textsOf(service, { userId: 'carmen' }),
      await textsOf(service, { userId: 'daan' }),
    ]).toEqual([[numbers.carmen], [numbers.daan]]);
  });

  it('takes an expired message too, which the sweeper would otherwise quote in a summary', async () => {
    const service = await startService();
    await service.remember('The parcel went to odile@example.org', {
      sessionId: 'chat',
      retention: 'transient',
    });
    service.pass(8 * DAY);
    await everywhere(service, BY_VALUE);
    expect([(await service.sweep()).summaries, await textsOf(service)]).toEqual([0, []]);
  });

  it('is one request however often its idempotency key is repeated', async () => {
    const service = await withMentions();
    const send = async () =>
      (await service.call('POST', '/deletions', BY_VALUE, { 'idempotency-key': 'once' })).body;
    expect(await send()).toEqual(await send());
    const ofOne = () =>
      service.call(
        'POST',
        '/deletions',
        { userId: 'dan', value: 'o.dile@example.org' },
        { 'idempotency-key': 'dan' },
      );
    expect([await ofOne(), await ofOne()]).toMatchObject([
      { body: { memories: 1 } },
      { body: { memories: 1 } },
    ]);
    expect((await service.ok('GET', '/requests')).items).toHaveLength(2);
  });
});

describe.each([BY_VALUE, { after: '2026-01-01', everywhere: true }])('while %j is still open', (request) => {
  const begin = ({ services }) =>
    deleteEverywhere(services, systemCaller('cli', 'default'), request, { shouldContinue: () => false });

  it('a merge carries nothing out of it', async () => {
    const service = await startService();
    await service.remember('Write to odile@example.org', { userId: 'guest' });
    await begin(service);
    await service.ok('POST', '/people/merge', { from: 'guest', into: 'anna' });
    expect([await textsOf(service), (await service.search(BY_VALUE.value)).items]).toEqual([[], []]);
  });

  it("the sweeper's summary does not escape it", async () => {
    const service = await startService();
    await service.remember('The parcel went to odile@example.org', {
      sessionId: 'chat',
      retention: 'transient',
    });
    await begin(service);
    service.pass(8 * DAY);
    expect([await service.sweep(), await textsOf(service)]).toMatchObject([
      { summaries: 1, deletions: { completed: 1 } },
      [],
    ]);
  });
});

it('a deletion by value searches again if a merge has overtaken its search', async () => {
  const service = await startService();
  await service.remember('Write to odile@example.org', { userId: 'guest' });
  const { reached, release } = holdNext(service, 'keys.people.spacesIn');
  const deleting = everywhere(service, BY_VALUE);
  await reached;
  await service.ok('POST', '/people/merge', { from: 'guest', into: 'anna' });
  release();
  expect([(await deleting).memories, await textsOf(service)]).toEqual([1, []]);
});

describe('applying retention', () => {
  async function begun() {
    const first = await startService();
    await first.remember('An old word', { retention: 'episode' });
    first.pass(40 * DAY);
    const environment = { MEMVEIL_POLICY_FILE: fileWith('all:\n  retention:\n    episode: { days: 30 }') };
    const service = await startService({ dataDir: first.dataDir, time: first.time, environment });
    const { id } = await applyRetention(
      service.services,
      systemCaller('cli', 'default'),
      {},
      { shouldContinue: () => false },
    );
    return { service, id, statusOf: async () => (await service.ok('GET', `/deletions/${id}`)).status };
  }

  it('waits for a hold, even if a second replica finds nothing left to shorten', async () => {
    const { service, id, statusOf } = await begun();
    await service.post('/holds', {});
    const { cases } = service.stores.ledger;
    const [opened, part] = [await cases.get(id), await cases.nextPart(id, '')];
    for (let replica = 0; replica < 2; replica++)
      await advancePart(service.services, systemCaller('cli', 'default'), opened, part);
    await service.sweep();
    expect(await statusOf()).toBe('held');
  });

  it('ends after a restriction that began midway', async () => {
    const { service, statusOf } = await begun();
    const { reached, release } = holdNext(service, 'ledger.cases.noteTargets');
    const sweeping = service.sweep();
    await reached;
    await service.post('/restrictions', {});
    release();
    await sweeping;
    expect(JSON.stringify(await service.export())).toContain('An old word');
    await service.remove('/restrictions');
    expect([await statusOf(), await textsOf(service)]).toEqual(['completed', []]);
  });
});

it('deleting by date reaches every user and team, but waits for a restriction', async () => {
  const service = await startService();
  const write = (content: string, at: string, rest = {}) =>
    service.post('/memories', { messages: [{ role: 'user', content, at }], ...rest });
  for (const where of [{}, { userId: 'ben' }, { team: 'desk' }, { team: 'desk', userId: 'ben' }, DESK]) {
    await write('I live in Lyon', '2025-03-01', where);
    await write('Recent', '2026-05-01', where);
  }
  await service.post('/restrictions', { userId: 'ben' });
  const request = { before: '2026-01-01' };
  expect(await everywhere(service, { ...request, dryRun: true })).toMatchObject({
    status: 'preview',
    memories: 5,
    facts: 2,
    spaces: 3,
    waiting: 1,
  });
  expect(await everywhere(service, { before: '2001-01-01' })).toMatchObject({
    status: 'completed',
    receipt: { done: 'Found nothing to delete.' },
  });
  const { id, status, waitingFor } = await everywhere(service, request);
  expect(waitingFor).toEqual([(await service.spaceOf('ben')).id]);
  expect([status, await textsOf(service), await service.list('/facts')]).toEqual(['held', ['Recent'], []]);
  expect(JSON.stringify(await service.export({ userId: 'ben' })).match(/I live in Lyon/g)).toHaveLength(2);

  await service.remove('/restrictions', { userId: 'ben' });
  expect(await service.ok('GET', `/deletions/${id}`)).toMatchObject({
    status: 'completed',
    memories: 5,
    facts: 2,
    receipt: { done: expect.stringContaining('before 2026-01-01') },
  });
  expect((await service.ok('GET', '/memories?team=desk')).items.map(({ text }) => text)).toEqual([
    'Recent',
    'Recent',
    'Recent',
  ]);
});

it('a shortened retention period can be applied to stored records, which then age out as usual', async () => {
  const [dataDir, time] = [temporaryFolder(), { now: Date.parse('2026-06-15T12:00:00Z') }];
  const before = await startService({ dataDir, time });
  await before.remember('I live in Lyon', { retention: 'episode' });
  await before.remember('I live in Lille', { retention: 'decision' });
  await before.remember('Asked to stay', { retention: 'episode', ttlSeconds: 80 * 86_400 });
  before.pass(40 * DAY);
  await before.remember('A later word', { retention: 'episode' });
  await before.state({ predicate: 'lives_in', value: 'Nice' });
  await before.close();

  const policy = fileWith('all:\n  retention:\n    episode: { days: 30 }\n    fact: { days: 10 }');
  const service = await startService({ dataDir, time, environment: { MEMVEIL_POLICY_FILE: policy } });
  const counts = { memories: 1, facts: 1, shortened: 4 };
  expect(await service.ok('POST', '/retention', { dryRun: true })).toMatchObject({
    status: 'preview',
    ...counts,
  });
  expect(await textsOf(service)).toHaveLength(4);
  expect(await service.ok('POST', '/retention', {})).toMatchObject({
    status: 'completed',
    receipt: { counts },
  });
  expect(
    (await service.list('/memories')).map(({ text, expiresAt }) => [
      text,
      (Date.parse(expiresAt) - time.now) / DAY,
    ]),
  ).toEqual([
    ['I live in Lille', 325],
    ['Asked to stay', 40],
    ['A later word', 30],
  ]);
  expect((await service.list('/facts', { history: true })).map(({ value }) => value)).toEqual([
    'Lille',
    'Nice',
  ]);
});
