import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { claimsAsOwn, mayBeAnothers } from '../../src/detect/claimed-as-own.js';
import { agentOf, fillLayers } from '../support/layers.js';
import { startService } from '../support/service.js';

const reportOf = (service, rest = {}) =>
  service.call('POST', '/export', { userId: 'anna', format: 'html', ...rest });

it("shows the person's own identifiers and those that the request named, and hides all others", async () => {
  const service = await startService();
  const agent = await agentOf(service, 'support');
  await agent.remember(
    'My name is Odile Marchand and my email is odile@example.org. My IBAN is GB82WEST12345698765432',
  );
  await agent.remember(
    "My sister is called Ingrid Solberg. My sister's email is ingrid@example.org. Or try +44 20 7946 0958",
  );
  await agent.remember('Seems impatient', { private: true });
  await agent.remember('Prefers mornings', { team: 'desk' });
  await agent.unmask('[EMAIL_1]');
  await service.post('/holds', { reference: 'LAWSUIT-9' });

  const { text, headers } = await reportOf(service, { reference: 'DSR 18/81', own: ['020 7946 0958'] });
  for (const shown of [
    'Odile Marchand',
    'odile@example.org',
    'GB82WEST12345698765432',
    '+44 20 7946 0958',
    'Prefers mornings',
    '[name hidden]',
    '13 Sept 2026',
  ])
    expect(text).toContain(shown);
  expect(text).toMatch(/Who has seen[^]*support/);
  expect(text).not.toMatch(/Ingrid|ingrid@|impatient|LAWSUIT|\bhold\b|\[[A-Z]+_\d/);
  expect([JSON.parse(headers['memveil-left-out']), headers['content-disposition']]).toEqual([
    { maskedValues: 2, privateRecords: 1, holds: 1 },
    'attachment; filename="memveil-report-DSR-18-81-2026-06-15.html"',
  ]);
  expect((await service.ok('GET', `/requests/${headers['memveil-request-id']}`)).receipt.sha256).toBe(
    createHash('sha256').update(text).digest('hex'),
  );
  expect((await reportOf(service)).text).not.toContain('7946');
});

it('keeps stored text as text, in every kind of record, and loads nothing', async () => {
  const service = await startService();
  const markup = '</td><script>alert(1)</script><img src=x onerror="alert(2)">&amp;';
  await fillLayers(service, { userId: markup, sessionId: markup, said: markup });
  await service.remember('Hello', { userId: markup, tags: [markup], metadata: { [markup]: markup } });
  const { text, headers } = await reportOf(service, { userId: markup, reference: `"\r\n${markup}` });
  const tags = new Set([...text.matchAll(/<\/?([a-z\d]+)/gi)].map(([, name]) => name));
  expect([...tags].filter((name) => /script|img|link|^a$|iframe|form/.test(name))).toEqual([]);
  expect([
    text.includes('&#60;script&#62;'),
    text.includes('&#38;amp;'),
    headers['content-security-policy'],
  ]).toEqual([true, true, expect.stringContaining("default-src 'none'")]);
  expect(headers['content-disposition']).toMatch(/^attachment; filename="[\w-]+\.html"$/);
});

it("hides a quoted person's identifiers and those that the officer names, and does not put a team's words in the person's mouth", async () => {
  const service = await startService();
  await service.remember(
    'Forwarded from my landlord:\nHi, my name is Gerald Fox and my email is gerald@example.com',
  );
  await service.remember('Tom wrote to me: "my phone is 07700 900123, call me"');
  await service.remember('My IBAN is GB82WEST12345698765432');
  await service.remember('Offer a voucher', { team: 'desk' });
  const { text } = await reportOf(service, { hide: ['gb82 west 1234 5698 7654 32'] });
  expect(text).not.toMatch(/Gerald|gerald@|900123|GB82/);
  expect(text).toMatch(/Written by our system<\/td>\s*<td>[^]{0,60}Offer a voucher/);
});

it('takes a sole speaker for the person, but not one of two', async () => {
  const service = await startService();
  const said = (name: string, content: string) =>
    service.post('/memories', { messages: [{ role: 'user', name, content }] });
  await said('Odile Marchand', 'Hello there');
  expect((await reportOf(service)).text).toContain('Odile Marchand');
  await said('Ingrid Solberg', 'my passport number is 533380006');
  expect((await reportOf(service)).text).not.toMatch(/Ingrid|533380006/);
});

it('says so when it matches nobody, and names each export for its request', async () => {
  const service = await startService();
  await service.remember('Write to me@example.org');
  const { text, headers } = await reportOf(service, {
    userId: 'me@example.org',
    reference: 'me@example.org',
  });
  expect([
    text,
    headers['memveil-notice'],
    headers['memveil-warning'],
    headers['content-disposition'],
  ]).toEqual([
    expect.stringContaining('found nothing'),
    expect.stringContaining('people/search'),
    expect.stringContaining('personal data'),
    expect.not.stringContaining('example'),
  ]);
  const names = [
    await service.call('GET', '/export?userId=anna'),
    await service.call('GET', '/export?userId=anna'),
  ].map((reply) => reply.headers['content-disposition']);
  expect([names[0], names[0] === names[1]]).toEqual([
    expect.stringMatching(/"memveil-export-\w{8}-2026-06-15\.jsonl"/),
    false,
  ]);
});

it.each([
  ['My IBAN is ', 'IBAN', true],
  ['ok so my new phone number: ', 'PHONE', true],
  ['Meine IBAN lautet ', 'IBAN', true],
  ['Mon numéro de téléphone est le ', 'PHONE', true],
  ['Мой паспорт ', 'PASSPORT', true],
  ["My sister's IBAN is ", 'IBAN', false],
  ['My IBAN is private, hers is ', 'IBAN', false],
  ['My phone broke so call ', 'PHONE', false],
  ['My email is down, write to ', 'EMAIL', false],
  ['My card is ', 'PHONE', false],
  ['Her IBAN is ', 'IBAN', false],
])('%j before a value of type %s claims it: %s', (before, type, claims) => {
  expect(claimsAsOwn(before, type)).toBe(claims);
});

it.each([
  ['ma soeur [PERSON_1] m’a dit de vous écrire, son mail: [EMAIL_1] et son tel ', true],
  ['я говорила с [PERSON_1] вчера, его номер ', true],
  ['Передайте [PERSON_1], что я живу в Казани. Её почта ', true],
  ['Er schrieb: „meine Nummer ist ', true],
  ['Here is what I got:\nHello, I am ', true],
  ['> reach me at ', true],
  ['Her line is dead, so use my number ', false],
  ['I saw her yesterday. Call me on ', false],
  ['She said "fine". My email is ', false],
  ['My address:\n', false],
])('a value after %j may be another person’s: %s', (before, doubted) => {
  expect(mayBeAnothers(before)).toBe(doubted);
});
