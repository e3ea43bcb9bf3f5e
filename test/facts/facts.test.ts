import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { START, startService } from '../support/service.js';

const plan = (value: string, rest = {}) => ({ predicate: 'plan', value, ...rest });
const inDays = (days: number) => new Date(START + days * DAY).toISOString();
const valuesIn = async (service, query = {}) =>
  (await service.list('/facts', query)).map(({ value }) => value);

it('a change supersedes, and keeps the old value as history for a year', async () => {
  const service = await startService();
  const old = await service.state(plan('Basic'));
  service.pass(DAY);
  expect(await service.state(plan('Gold'))).toMatchObject({
    subject: 'user',
    status: 'current',
    supersedes: old.id,
    validUntil: null,
    expiresAt: null,
  });
  expect(await valuesIn(service)).toEqual(['Gold']);
  expect(await valuesIn(service, { asOf: inDays(0.5) })).toEqual(['Basic']);
  expect((await service.list('/facts', { history: true }))[0]).toMatchObject({
    status: 'superseded',
    validUntil: inDays(1),
    expiresAt: inDays(366),
  });
  service.pass(365 * DAY);
  expect(await valuesIn(service, { history: true })).toEqual(['Gold']);
});

it('a repeat confirms, in any spelling of the value or the predicate', async () => {
  const service = await startService();
  const first = await service.state({ predicate: 'lives_in', value: 'Orléans', confidence: 0.5 });
  service.pass(DAY);
  expect(await service.state({ predicate: 'livesIn', value: ' ORLEANS' })).toMatchObject({
    id: first.id,
    value: 'Orléans',
    confirmedAt: inDays(1),
    confidence: 1,
  });
});

it('only the same subject and a single-valued predicate supersede', async () => {
  const service = await startService();
  const facts = [
    plan('Basic'),
    plan('Gold', { subject: 'Rex' }),
    { predicate: 'likes', value: 'tea' },
    { predicate: 'likes', value: 'jazz' },
  ];
  await service.post('/facts', {
    facts: [...facts, { predicate: 'shoe_size', value: 38 }, { predicate: 'shoe_size', value: 39 }],
  });
  expect(await valuesIn(service)).toEqual(['Basic', 'Gold', 'tea', 'jazz', '39']);
});

it('leaves one current value when many are stated at once', async () => {
  const service = await startService();
  await Promise.all(Array.from({ length: 12 }, (_, i) => service.state(plan(`Plan ${i}`))));
  expect(await valuesIn(service)).toHaveLength(1);
  expect(await valuesIn(service, { history: true })).toHaveLength(12);
});

it('an older statement that arrives late takes its place in the past', async () => {
  const service = await startService();
  await service.state(plan('Gold'));
  expect(await service.state(plan('Basic', { validFrom: inDays(-900) }))).toMatchObject({
    status: 'superseded',
    validUntil: inDays(0),
  });
  await service.state(plan('Silver', { validFrom: inDays(-800) }));
  expect([
    await valuesIn(service),
    await valuesIn(service, { asOf: inDays(-850) }),
    await valuesIn(service, { asOf: inDays(-1) }),
  ]).toEqual([['Gold'], ['Basic'], ['Silver']]);
});

it('a future fact waits for its day', async () => {
  const service = await startService();
  await service.state(plan('Basic'));
  expect(await service.state(plan('Gold', { validFrom: inDays(10) }))).toMatchObject({ status: 'scheduled' });
  expect((await service.recall('Which plan am I on?')).facts).toMatchObject([{ value: 'Basic' }]);
  service.pass(10 * DAY);
  expect((await service.recall('Which plan am I on?')).facts).toMatchObject([
    { value: 'Gold', status: 'current' },
  ]);
});

it('calling off a scheduled fact lets the present one run on', async () => {
  const service = await startService();
  await service.state(plan('Basic'));
  await service.remove(`/facts/${(await service.state(plan('Gold', { validFrom: inDays(10) }))).id}`);
  service.pass(20 * DAY);
  expect((await service.recall('Which plan am I on?')).facts).toMatchObject([
    { value: 'Basic', validUntil: null, expiresAt: null },
  ]);
});

it('deleting a fact does not make its predecessor current again', async () => {
  const service = await startService();
  await service.state(plan('Basic'));
  service.pass(1);
  await service.remove(`/facts/${(await service.state(plan('Gold'))).id}`);
  expect([await valuesIn(service), await valuesIn(service, { history: true })]).toEqual([[], ['Basic']]);
});

it('masks a value by what its predicate says that it is', async () => {
  const service = await startService();
  await service.post('/facts', {
    facts: [
      { predicate: 'name', value: 'Zorvanna' },
      { predicate: 'phone', value: '555 0100' },
    ],
  });
  expect(await valuesIn(service)).toEqual(['[PERSON_1]', '[PHONE_1]']);
  expect(await valuesIn(service, { reveal: true })).toEqual(['Zorvanna', '555 0100']);
});

it("takes a source by either id, and refuses one that is not the user's", async () => {
  const service = await startService();
  const { memories } = await service.post('/memories', {
    sessionId: 's',
    messages: [{ role: 'user', content: 'A word on the plan', sourceId: 'm-1' }],
  });
  const [{ id }] = memories;
  const fact = await service.state(
    plan('Gold', { sources: [id, { memoryId: id }, { sourceId: 'm-1', sessionId: 's' }] }),
  );
  expect(fact.sources).toEqual([{ memoryId: id, sourceId: 'm-1' }]);

  const { status, body } = await service.call('POST', '/facts', {
    userId: 'ben',
    facts: [plan('Basic'), plan('Gold', { sources: [id] })],
  });
  expect([status, body.field]).toEqual([400, 'facts[1].sources[0]']);
  expect(await service.spaceOf('ben')).toBeNull();
});

it('lists the predicates, and which are single-valued', async () => {
  const { items } = await (await startService()).ok('GET', '/predicates');
  expect(items).toContainEqual(expect.objectContaining({ name: 'plan', singleValued: true }));
  expect(items).toContainEqual(expect.objectContaining({ name: 'likes', singleValued: false }));
});

it('a phone number that differs only in its area code is a change', async () => {
  const service = await startService();
  for (const value of ['+1 212 555 0100', '+1 312 555 0100', '(312) 555-0100'])
    await service.state({ predicate: 'phone', value });
  expect(await valuesIn(service, { history: true, reveal: true })).toEqual([
    '+1 212 555 0100',
    '+1 312 555 0100',
  ]);
});

it('refuses a fact that would be forgotten before it begins', async () => {
  const { body } = await (
    await startService()
  ).call('POST', '/facts', {
    userId: 'anna',
    facts: [plan('Gold', { validFrom: inDays(1), ttlSeconds: 60 })],
  });
  expect(body).toMatchObject({ status: 400, field: 'facts[0].ttlSeconds' });
});
