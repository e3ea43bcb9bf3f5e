import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { listen } from '../../src/http/listener.js';
import { ROOT_KEY } from '../support/client.js';
import { fileWith, temporaryFolder } from '../support/files.js';
import { times, turnsOf } from '../support/layers.js';
import { eventually, runCommand, spawnCommand } from '../support/process.js';
import { startService } from '../support/service.js';
import { openConsole } from './browser.js';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script><b>bold</b>';
const USER = 'user-<i>marmalade</i>';

/** The product in this process, so that a test can take a store down. */
async function setUp() {
  const service = await startService({ time: { now: Date.now() } });
  const listener = await listen('127.0.0.1', 0);
  listener.serve((request, response) => service.api.routing(request, response));
  onTestFinished(() => listener.close());
  return { service, url: listener.url, ...(await openConsole(listener.url)) };
}

it('finds, reveals, exports and erases a person whose memory holds markup, and gives a receipt that verifies', async () => {
  const { service, url, page, faults, requested, signIn, submit, see, confirm, button, downloaded, inspect } =
    await setUp();
  await service.remember(`I live in Lyon. Write to me@example.org ${MARKUP}`, {
    userId: USER,
    tags: [MARKUP],
  });
  await service.state({ subject: MARKUP, predicate: MARKUP, value: MARKUP }, { userId: USER });
  const reveals = async () => (await service.list('/audit', { userId: USER, action: 'reveal' })).length;

  await signIn('mv_wrong');
  await see('That key is not accepted');
  await inspect('sign-in');
  await signIn(ROOT_KEY);
  await submit('User id', USER);
  await see(`Write to [EMAIL_1] ${MARKUP}`);
  await see('email × 1');
  await inspect('markup');
  expect([
    await page.locator('main img, main script, main b, main i').count(),
    (await page.content()).includes('me@'),
    await reveals(),
  ]).toEqual([0, false, 0]);

  await button('Reveal').click();
  await inspect('question');
  await page.keyboard.press('Escape');
  expect(await reveals()).toBe(0);
  await confirm('Reveal');
  await see('Write to me@example.org');
  expect(await reveals()).toBeGreaterThan(0);
  await button('Mask again').click();
  await see('Write to [EMAIL_1]');

  const exported = await downloaded(() => confirm('Export'));
  expect([exported.name, readFileSync(exported.path, 'utf8')]).toEqual([
    expect.not.stringContaining('marmalade'),
    expect.stringMatching(/me@example\.org.*"type":"end"/s),
  ]);

  await page.getByRole('link', { name: 'Erase…' }).click();
  await button('Preview').click();
  await page.getByLabel('Your case number').fill(MARKUP);
  await submit('Type the user id again', 'somebody else');
  await see('nothing was erased');
  await inspect('erasure-preview');
  expect(await service.spaceOf(USER)).toMatchObject({ fenced: false });

  service.down.add('vector');
  await submit('Type the user id again', USER);
  await see('down, and will be tried again');
  await inspect('erasure-progress');
  service.down.clear();
  await service.sweep();
  await see('Signature checked: it is valid');
  await inspect('receipt');
  const receipt = await downloaded(() => button('Download').click());
  const keys = fileWith((await service.call('GET', '/.well-known/jwks.json')).text);
  expect([
    (await runCommand(['receipt', 'verify', receipt.path, '--key', keys], {})).code,
    await service.spaceOf(USER),
  ]).toEqual([0, null]);
  await page.emulateMedia({ media: 'print' });
  expect([await page.locator('.signature').isVisible(), await button('Print').isVisible()]).toEqual([
    true,
    false,
  ]);

  const stored = await page.evaluate('localStorage.length + sessionStorage.length + document.cookie');
  const addresses = [...requested, page.url()];
  expect([
    faults,
    stored,
    addresses.filter((address) => !address.startsWith(url) || /marmalade|example|root-key/.test(address)),
  ]).toEqual([[], '0', []]);
});

it('refuses a receipt that has been tampered with', async () => {
  const { service, url, page, signIn, see, button } = await setUp();
  const erasure = await service.post('/erasures', { reference: 'DSR-1' });
  const [header, payload, signature] = erasure.receipt.jws.split('.');
  const forged = Buffer.from(Buffer.from(payload, 'base64url').toString().replace('DSR-1', 'DSR-2')).toString(
    'base64url',
  );
  await page.route(`**/erasures/${erasure.id}`, (route) =>
    route.fulfill({ json: { ...erasure, receipt: { jws: `${header}.${forged}.${signature}` } } }),
  );
  await page.goto(`${url}/console#/erasures/${erasure.id}`);
  await signIn(ROOT_KEY);
  await see('The signature does not match');
  expect(await button('Download').count()).toBe(0);
});

it('pages through 10,000 memories, and deletes one and places a hold by keyboard alone', async () => {
  const { service, page, requested, see } = await setUp();
  for (let batch = 0; batch < 20; batch++)
    await service.post('/memories', {
      retention: 'transient',
      messages: turnsOf(times(500, (i) => `Note ${batch * 500 + i}`)),
    });
  const { keyboard } = page;
  async function press(name: RegExp) {
    for (
      let tabs = 0;
      !name.test(
        await page.evaluate(
          'document.activeElement.matches("button, input") ? document.activeElement.ariaLabel ?? (document.activeElement.name || document.activeElement.textContent) : ""',
        ),
      );
      tabs++
    ) {
      expect(tabs, `Tab never reached ${name}`).toBeLessThan(80);
      await keyboard.press('Tab');
    }
    await keyboard.press('Enter');
  }
  async function answer(opener: RegExp, twin: RegExp) {
    await press(opener);
    await page.getByRole('dialog').waitFor();
    await press(twin);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  await page.locator('input:focus').waitFor();
  await keyboard.type(`${ROOT_KEY}\n`);
  await page.locator('h1:focus').waitFor();
  await keyboard.press('Tab');
  await keyboard.type('anna\n');
  await see('Note 9999');
  await press(/^Next$/);
  await see('Note 9974');
  await answer(/^Delete the message/, /^Delete$/);
  await see('Note 9949');
  await answer(/^Place a hold$/, /^reference$/);
  await page.getByRole('button', { name: 'Lift the hold' }).waitFor();

  const lists = requested.filter((address) => address.includes('/memories?'));
  expect([
    await page.locator('ol.items > li').count(),
    lists.length < 6,
    lists.every((address) => address.includes('limit=25')),
  ]).toEqual([25, true, true]);
  expect((await service.list('/memories', { order: 'newest', limit: 26 })).at(-1).text).toBe('Note 9973');
});

it("shows only what a key's scopes allow, says what to do after a failure, and signs a revoked key out", async () => {
  const { service, page, signIn, submit, see, button, inspect } = await setUp();
  await service.remember('I live in Lyon');
  const seen = [];
  for (const scope of ['audit:read', 'erase', 'memory:read']) {
    const { id, key } = await service.ok('POST', '/keys', { agent: 'officer', scopes: [scope] });
    await signIn(key);
    await button('Sign out').waitFor();
    seen.push(
      (await page.getByRole('navigation', { name: 'Pages' }).getByRole('link').allTextContents()).join(),
    );
    if (scope !== 'memory:read') {
      await button('Sign out').click();
      continue;
    }
    await submit('User id', 'nobody');
    await see('Check its spelling');
    service.down.add('ledger');
    await submit('User id', 'anna');
    await see('Wait a moment and try again');
    await inspect('failure');
    service.down.clear();
    await button('Try again').click();
    await see('I live in Lyon');
    expect(await page.locator('main').getByRole('button').allTextContents()).toEqual(['Find']);
    await service.ok('DELETE', `/keys/${id}`);
    await page.getByRole('link', { name: 'Review' }).click();
    await see('The key is no longer valid');
  }
  expect(seen).toEqual(['Audit,Health', 'Person,Erasures,Health', 'Person,Try a recall,Review,Health']);
});

it('memveil demo --serve has something to show and to do on every page', async () => {
  const { output, child, ended } = await spawnCommand(['demo', '--serve', '--json'], {
    MEMVEIL_EMBEDDER: 'local',
    TMPDIR: temporaryFolder(),
  });
  const { url, key, userId } = await eventually(() => JSON.parse(output.stdout));
  const { page, faults, signIn, submit, see, go, confirm, button, inspect } = await openConsole(
    url.replace('/console', ''),
  );

  await signIn(key);
  await submit('User id', userId);
  await see('superseded');
  await page.getByText('1 message, by support').first().click();
  await page.locator('td blockquote').waitFor();
  await inspect('person');

  await go('Erasures');
  await see('under a legal hold');
  await inspect('erasures');

  await go('Try a recall');
  await page.getByLabel('Team').selectOption('support-desk');
  await submit('What the agent would ask', 'What happened when Anna Keller was charged twice?');
  for (const text of [
    'What happened when [PERSON_1] was',
    'History was searched',
    /keyword 0\.\d\d/,
    '<memory>',
  ])
    await see(text);
  await inspect('recall');

  await go('Review');
  await see('19 euros');
  await inspect('review');
  await confirm('Accept the version of billing', 'Accept');
  await see('No fact is disputed');
  await confirm('Reject the proposal', 'Reject');
  await expect.poll(() => button('Accept the proposal').count()).toBe(1);
  await confirm('Accept the proposal', 'Accept');
  await see('Nothing waits');

  await go('Audit');
  await button('Check the chain').click();
  await see('The chain is whole');
  await inspect('audit');
  await page.getByLabel('Action').selectOption('dispute.resolve');
  await button('Filter').click();
  await expect.poll(() => page.locator('tbody tr').count()).toBe(1);

  await go('Health');
  await see('Everything is working');
  await see('Last sweep');
  await inspect('health');
  child.kill('SIGINT');
  expect([faults, (await ended).code]).toEqual([[], 0]);
});
