import { expect, it } from 'vitest';
import { DAY, toIso } from '../../../src/platform/time.js';
import { fileWith } from '../../support/files.js';
import { runCommand } from '../../support/process.js';
import { startConsole } from './browser.js';

const JARGON = /\b(ledger|graph|fenced?|vault|vector|outbox)\b/i;

it('follows an erasure through an outage and a failed poll, in plain words, to a receipt that verifies', async () => {
  const { service, page, open, erase, submit, see, text, button, downloaded, inspect } = await startConsole();
  await service.remember('I live in Lyon');
  await open('anna');
  await erase('somebody else', 'DSR-1');
  await see('nothing was erased');
  await inspect('erasure-question');
  expect([await service.spaceOf(), await text()]).toMatchObject([
    { fenced: false },
    expect.not.stringMatching(JARGON),
  ]);

  service.down.add('vector');
  await submit(/To go on, type/, 'anna');
  await see('down, and will be tried again');
  await page.route('**/requests/*', (route) => route.abort());
  await see('The page keeps checking');
  await inspect('erasure-progress');
  expect(await text()).not.toMatch(JARGON);
  await page.unrouteAll();
  service.down.clear();
  await service.sweep();
  await see('Signature checked: it is valid');
  await inspect('receipt');
  expect(await text()).not.toMatch(JARGON);

  const receipt = await downloaded(() => button('Download').click());
  const keys = fileWith((await service.call('GET', '/.well-known/jwks.json')).text);
  expect([
    (await runCommand(['receipt', 'verify', receipt.path, '--key', keys], {})).code,
    await service.spaceOf(),
  ]).toEqual([0, null]);
  await page.emulateMedia({ media: 'print' });
  expect([await page.locator('.signature').isVisible(), await button('Print').isVisible()]).toEqual([
    true,
    false,
  ]);
});

it('lists each of two requests under one hold, and their receipts agree once it is lifted', async () => {
  const { service, open, erase, go, see, link, button, answer, rowsOf, inspect } = await startConsole();
  await service.remember('I live in Lyon');
  await service.post('/holds', { reference: 'CASE-77' });
  for (const reference of ['DSR-1', 'DSR-2']) {
    await open('anna');
    await erase('anna', reference);
    await see('hidden now, and kept until the hold is lifted');
  }

  await go('Holds and blocks');
  await button('Lift the hold CASE-77').click();
  for (const reference of ['DSR-1', 'DSR-2']) await see(`for good, because of the request ${reference}`);
  await inspect('lift');
  await answer('Lift');
  await see(/The hold is lifted.( DSR-\d is completed.){2}/);
  const receipts = [];
  for (const reference of ['DSR-1', 'DSR-2']) {
    await go('Requests');
    await link(reference).click();
    await see('Erased 1 person');
    receipts.push(await rowsOf('What was deleted'));
  }
  expect([receipts[0].length > 0, receipts[0]]).toEqual([true, receipts[1]]);
});

it('lifts no hold when an erasure has arrived since the question was opened', async () => {
  const { service, dialog, go, see, button, answer } = await startConsole();
  await service.remember('I live in Lyon');
  await service.post('/holds', { reference: 'CASE-77' });
  await go('Holds and blocks');
  await button('Lift the hold CASE-77').click();
  await see('It is the last one');
  await service.post('/erasures', { reference: 'DSR-9' });
  await dialog.getByRole('button', { name: 'Lift' }).click();
  await see('Nothing was done, because this changed');
  await see('for good, because of the request DSR-9');
  expect(await service.spaceOf()).toMatchObject({ held: true });
  await answer('Lift');
  await see('DSR-9 is completed');
});

it('makes one request of an erasure that is tried again after its reply was lost', async () => {
  const { service, page, open, erase, go, see, answer, rowsOf } = await startConsole();
  await service.remember('I live in Lyon');
  await page.route('**/erasures', async (route) => {
    const response = await route.fetch();
    await (route.request().postDataJSON().dryRun ? route.fulfill({ response }) : route.abort());
  });
  await open('anna');
  await erase('anna', 'DSR-1');
  await see('This may or may not have been done');
  await page.unrouteAll();
  await answer('Erase for good');
  await see('Erased 1 person');
  await go('Requests');
  expect(await rowsOf('Requests')).toEqual([expect.stringMatching(/DSR-1.*completed/s)]);
});

it("lists holds, blocks and last month's requests with their due dates, and finds each by its number", async () => {
  const { service, page, go, submit, rowsOf, confirm, see } = await startConsole();
  for (const userId of ['anna', 'ben']) await service.remember('Some words', { userId });
  await service.post('/holds', { reference: 'CASE-77' });
  await service.post('/erasures', { reference: 'DSR-1', receivedAt: '2026-01-10' });
  const receivedAt = toIso(Date.now() - 20 * DAY);
  await service.post('/erasures', { userId: 'ben', reference: 'DSR-2', suppress: true, receivedAt });
  await service.post('/erasures', { userId: 'nobody', reference: 'DSR-3' });

  await go('Requests');
  expect((await rowsOf('Requests')).toSorted()).toEqual([
    expect.stringMatching(/DSR-1.*10 Jan 2026\s+10 Feb 2026 overdue by.*waiting for a hold/s),
    expect.stringMatching(/DSR-2.*completed/s),
    expect.stringMatching(/DSR-3.*matched nobody/s),
  ]);
  await submit('Case number', 'DSR-2');
  expect(await rowsOf('Requests')).toEqual([expect.stringContaining('DSR-2')]);
  await go('Overview');
  await see('1 overdue');

  await go('Holds and blocks');
  const found = async () => [await rowsOf('Legal holds'), await rowsOf('Blocked after an erasure')];
  expect(await found()).toEqual([
    [expect.stringMatching(/CASE-77\s+anna.*DSR-1, due 10 Feb 2026/s)],
    [expect.stringContaining('DSR-2')],
  ]);
  await submit('Case number, or a part of it', 'dsr-2');
  expect((await found()).map(({ length }) => length)).toEqual([0, 1]);
  await confirm(/^Allow storing/);
  await page.getByText('None has this case number').nth(1).waitFor();
  await service.remember('Hello again', { userId: 'ben' });
});

it('tells a receipt that could not be checked from one that was tampered with', async () => {
  const { service, url, page, see, text, button, inspect } = await startConsole();
  await service.remember('Some words');
  const { id } = await service.post('/erasures', { reference: 'DSR-1' });
  await page.route('**/jwks.json', (route) => route.fulfill({ status: 503, json: { code: 'unavailable' } }));
  await page.goto(`${url}/console#/erasures/${id}`);
  await see('Could not check the signature');
  await inspect('unchecked');
  expect(await text()).not.toContain('does not match');
  await page.unrouteAll();
  await button('Check again').click();
  await see('Signature checked: it is valid');

  const request = await service.ok('GET', `/requests/${id}`);
  const [header, payload, signature] = request.receipt.jws.split('.');
  const forged = Buffer.from(Buffer.from(payload, 'base64url').toString().replace('DSR-1', 'DSR-2'));
  await page.route(`**/requests/${id}`, (route) =>
    route.fulfill({
      json: { ...request, receipt: { jws: [header, forged.toString('base64url'), signature].join('.') } },
    }),
  );
  await page.getByRole('link', { name: 'All requests' }).click();
  await page.getByRole('link', { name: 'DSR-1' }).click();
  await see('The signature does not match');
  expect(await button('Download').count()).toBe(0);
});
