import { expect, it } from 'vitest';
import { DAY } from '../../src/platform/time.js';
import { startService } from '../support/service.js';

it('masks with offsets into the input, and restores exactly', async () => {
  const service = await startService();
  const text =
    '🙂 My name is Anna Keller, card 4242 4242 4242 4242, IBAN DE89 3704 0044 0532 0130 00, +33 6 12 34 56 78';
  const masked = await service.post('/mask', { text });
  expect(masked.text).toBe('🙂 My name is [PERSON_1], card [CARD_1], IBAN [IBAN_1], [PHONE_1]');
  expect(masked.spans[0]).toEqual({ start: 14, end: 25, type: 'PERSON', token: '[PERSON_1]' });
  expect(await service.unmask(masked.text)).toBe(text);
});

it('keeps tokens stable in a space, tells spellings apart, and shares nothing between spaces', async () => {
  const service = await startService();
  expect(await service.mask('a@example.org b@example.org')).toBe('[EMAIL_1] [EMAIL_2]');
  expect(await service.mask('b@example.org A@Example.org [EMAIL_1]')).toBe('[EMAIL_2] [EMAIL_1.1] [EMAIL_1]');
  expect(await service.unmask('[EMAIL_1.1]')).toBe('A@Example.org');
  expect(await service.mask('b@example.org', { userId: 'ben' })).toBe('[EMAIL_1]');
  expect(await service.unmask('[EMAIL_2]', { userId: 'ben' })).toBe('[EMAIL_2]');
});

it('never lets token-like text come to stand for a value', async () => {
  const service = await startService();
  await service.remember('The template says [EMAIL_1] and [EMAIL_3]');
  expect(await service.mask('a@example.org b@example.org')).toBe('[EMAIL_2] [EMAIL_4]');
  expect(await service.list('/memories', { reveal: true })).toMatchObject([
    { text: 'The template says [EMAIL_1] and [EMAIL_3]' },
  ]);
});

it('numbers secrets within the call, and keeps none', async () => {
  const service = await startService();
  const masked = await service.post('/mask', { text: 'my password is hunter2x' });
  expect(masked).toEqual({
    text: 'my password is [SECRET_1]',
    spans: [{ start: 15, end: 23, type: 'SECRET', token: '[SECRET_1]' }],
  });
  expect(await service.unmask(masked.text)).toBe(masked.text);
  expect(await service.mask('my password is other9y')).toBe(masked.text);
  expect(await service.stores.ledger.values.changedSince((await service.spaceOf()).id, 0)).toEqual([]);
});

it('masks chat messages in place, and keeps tool arguments JSON', async () => {
  const service = await startService();
  const call = (card: string) => ({
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'c', type: 'function', function: { name: 'pay', arguments: `{"card":${card}}` } }],
  });
  const { messages, spans } = await service.post('/mask', {
    messages: [
      { role: 'user', name: 'Zorvanna', content: [{ type: 'text', text: 'To a@example.org' }] },
      call('4242424242424242'),
    ],
  });
  expect(messages).toEqual([
    { role: 'user', name: '[PERSON_1]', content: [{ type: 'text', text: 'To [EMAIL_1]' }] },
    call('"[CARD_1]"'),
  ]);
  expect(spans.map(({ message, path }) => `${message} ${path}`)).toEqual([
    '0 name',
    '0 content.0.text',
    '1 tool_calls.0.function.arguments',
  ]);
});

it('lets a value go 30 days after its last use, and never gives its number to another', async () => {
  const service = await startService();
  await service.mask('a@example.org');
  service.pass(20 * DAY);
  await service.mask('[EMAIL_1]');
  service.pass(30 * DAY - 1);
  await service.sweep();
  expect(await service.unmask('[EMAIL_1]')).toBe('a@example.org');

  service.pass(1);
  await service.remember('An old token, [EMAIL_1], comes back');
  expect(await service.unmask('[EMAIL_1]')).toBe('[EMAIL_1]');
  expect((await service.sweep()).removed.values).toBe(1);
  expect(await service.mask('a@example.org')).toBe('[EMAIL_2]');
});

it('detects in each text alone, and stores nothing', async () => {
  const service = await startService();
  const { results } = await service.ok('POST', '/detect', {
    texts: ['my name is zorvanna', 'it went to zorvanna', ''],
  });
  expect(results).toEqual([
    { spans: [{ start: 11, end: 19, type: 'PERSON' }] },
    { spans: [] },
    { spans: [] },
  ]);
  expect(await service.stores.keys.list('space')).toEqual([]);
});
