import { expect, it } from 'vitest';
import { vault } from '../support/masking.js';
import { startService } from '../support/service.js';

async function maskedAfter(first: string, second: string) {
  const space = vault();
  await space.mask(first);
  return (await space.mask(second)).text;
}

it.each([
  ['call +1 415 555 0132', 'was it 4155550132 or 001-415-555-01-32', 'was it [PHONE_1.1] or [PHONE_1.2]'],
  ['тел +7 916 123-45-67', 'заказ 8(916)1234567', 'заказ [PHONE_1.1]'],
  ['jo.king@example.org', 'JO dot KING at example dot org', '[EMAIL_1.1]'],
  ['contract AB-7712/4', 'about ab 7712 4 again', 'about [CONTRACT_1.1] again'],
  ['the card ending in 4417', '4417 it is, and 44.17 is the price', '[CARD_1] it is, and 44.17 is the price'],
  [
    'my name is Zorvan Quell',
    'give it to ZORVAN QUELL, or just quell',
    'give it to [PERSON_1.1], or just quell',
  ],
  ['my name is Zorvan Threlk', "it is zorvan's, says Threlk", "it is [PERSON_1.1]'s, says [PERSON_1.2]"],
  ['Меня зовут Зорван Кеглер', 'отдайте зорвану кеглеру', 'отдайте [PERSON_1.1]'],
  ['DOB 1985-03-12', 'on 12 March 1985, or 12.03.1985', 'on [BIRTH_DATE_1.1], or [BIRTH_DATE_1.2]'],
  ['DOB 09MAR1984', 'am 9. März 1984, el 9 de marzo de 1984', 'am [BIRTH_DATE_1.1], el [BIRTH_DATE_1.2]'],
  ['My name is Will Hunt', 'I will hunt for it, says Will Hunt', 'I will hunt for it, says [PERSON_1]'],
  ['меня зовут Павел', 'это для Павла', 'это для [PERSON_1.1]'],
  [
    'My name is Will',
    'I will call. Will you? Ask Will, thanks will',
    'I will call. Will you? Ask [PERSON_1], thanks [PERSON_1.1]',
  ],
  ['My name is May Chen', 'In May you may ask may chen', 'In May you may ask [PERSON_1.1]'],
  ['Меня зовут Вера', 'моя вера крепка, передайте Вере', 'моя вера крепка, передайте [PERSON_1.1]'],
])('after %j masks %j as %j', async (first, second, masked) =>
  expect(await maskedAfter(first, second)).toBe(masked),
);

it('gives one person one number, also when the surname came first', async () => {
  const space = vault();
  const masked = async (text: string, rest = {}) => (await space.mask(text, rest)).text;
  expect(await masked('oyelaran', { question: 'And your surname?' })).toBe('[PERSON_1]');
  expect(await masked('My name is Temitope Oyelaran')).toBe('My name is [PERSON_1.1]');
  expect(await masked('His name is Babatunde Oyelaran')).toBe('His name is [PERSON_2]');
  expect(space.unmask('[PERSON_1], [PERSON_1.1]')).toBe('oyelaran, Temitope Oyelaran');
});

it('does not guess which of two people a shared first name means', async () => {
  expect(await maskedAfter('Anna Keller and Anna Schmidt came', 'Anna left, Keller stayed')).toBe(
    '[PERSON_3] left, [PERSON_1.1] stayed',
  );
});

it("knows a speaker's name, but not a role that stands in its place", async () => {
  const service = await startService();
  const say = (name: string, content: string) => ({ role: 'user', name, content });
  const { memories } = await service.post('/memories', {
    messages: [say('Customer Support', 'ask threlk about it'), say('Threlk', 'the customer needs support')],
  });
  expect(memories.map(({ name, text }) => `${name}: ${text}`)).toEqual([
    'Customer Support: ask [PERSON_1] about it',
    '[PERSON_1.1]: the customer needs support',
  ]);
});

it('knows the values that a caller declares, in later calls, tags and metadata too', async () => {
  const service = await startService();
  await service.mask('hello', { knownValues: ['Zorvan Threlk', { type: 'CONTRACT', value: '88-1204' }] });
  const memory = await service.remember('it is about 881204 0r 88 1204, for threlk', {
    tags: ['threlk'],
    metadata: { ref: '88-1204', city: 'Lyon', product: 'Anna' },
  });
  expect(memory).toMatchObject({
    text: 'it is about [CONTRACT_1.1] 0r [CONTRACT_1.2], for [PERSON_1.1]',
    tags: ['[PERSON_1.1]'],
    metadata: { ref: '[CONTRACT_1]', city: 'Lyon', product: 'Anna' },
  });
  const { body } = await service.call('POST', '/mask', {
    userId: 'anna',
    text: '',
    knownValues: [{ type: 'SHOE', value: 'x' }],
  });
  expect(body).toMatchObject({ status: 400, field: 'knownValues[0].type' });
});

it('reads a bare answer with the question before it, in the call or in the session', async () => {
  const service = await startService();
  const question = { role: 'assistant', content: 'What are the last four digits of your card?' };
  expect(
    (await service.post('/mask', { userId: 'ben', messages: [question, { role: 'user', content: '4417' }] }))
      .messages[1].content,
  ).toBe('[CARD_1]');

  await service.post('/memories', { sessionId: 'chat', messages: [question] });
  expect(await service.mask('5528', { sessionId: 'other' })).toBe('5528');
  expect(await service.mask('4417', { sessionId: 'chat' })).toBe('[CARD_1]');
  await service.remember('one moment', { sessionId: 'chat' });
  expect((await service.remember('6639', { sessionId: 'chat' })).text).toBe('[CARD_2]');
});

it('a value that a predicate or a key announces is masked, unless it is no value', async () => {
  const service = await startService();
  expect((await service.state({ predicate: 'phone', value: 'unknown' })).value).toBe('unknown');
  const { metadata } = await service.remember('A note', {
    metadata: { customerName: 'Zorvan', phone: 5550132, password: 'open sesame' },
  });
  expect(metadata).toEqual({ customerName: '[PERSON_1]', phone: '[PHONE_1]', password: '[SECRET_1]' });
});

it('refuses a call with more values than it can commit at once', async () => {
  const service = await startService();
  const addresses = Array.from({ length: 600 }, (_, i) => `u${i}@example.org`);
  const messages = Array.from({ length: 50 }, () => ({ role: 'user', content: 'A note' }));
  expect(
    (await service.call('POST', '/memories', { userId: 'anna', messages, metadata: { addresses } })).body,
  ).toMatchObject({ status: 400, detail: expect.stringContaining('20000') });
  expect(await service.list('/memories')).toEqual([]);
});
