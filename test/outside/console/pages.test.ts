import { expect, it } from 'vitest';
import { freePort } from '../../services/servers/server.js';
import { temporaryFolder } from '../../support/files.js';
import { eventually, spawnCommand } from '../../support/process.js';
import { missedByKeyboard, openConsole, startConsole } from './browser.js';

it('names the scope that each page needs, says what to do after a failure, and signs a revoked key out', async () => {
  const { service, page, signIn, find, go, see, link, button, inspect } = await startConsole({ key: null });
  await service.remember('I live in Lyon');
  await signIn('mv_wrong');
  await see('That key is not accepted');
  await inspect('sign-in');
  const { id, key } = await service.ok('POST', '/keys', { agent: 'reader', scopes: ['memory:read'] });
  await signIn(key);
  await go('Requests');
  await see('This page needs the scope erase. Your key has memory:read');
  expect(await page.locator('nav a:has(small)').allTextContents()).toEqual([
    'Overview needs the scope erase or audit:read',
    'Requests needs the scope erase',
    'Holds and blocks needs the scope erase',
    'Bulk deletion needs the scope erase',
    'Wrongly masked needs the scope memory:write or admin',
    'Traces needs the scope audit:read',
    'Audit needs the scope audit:read',
  ]);
  await inspect('narrow-key');

  await find('nobody');
  await see('they may be under another id or spelling');
  service.down.add('ledger');
  await find('anna ');
  await see('Wait a moment and try again');
  await inspect('failure');
  service.down.clear();
  await button('Try again').click();
  await link('anna').click();
  await see('I live in Lyon');
  expect(await page.locator('main').getByRole('button').count()).toBe(0);
  await service.ok('DELETE', `/keys/${id}`);
  await link('Review').click();
  await see('The key is no longer valid');
});

it('/ leads to the console and to the reference, which shows a first call', async () => {
  const { url, page, see, inspect } = await startConsole({ key: null });
  await page.goto(url);
  await inspect('welcome');
  await page.locator('a[href="console"]').click();
  await see('Sign in to memveil');
  await page.goto(url);
  await page.locator('a[href="docs"]').click();
  await see(/curl -X POST "\$MEMVEIL_URL\/memories"/);
  await page.locator('.opblock-get [data-path="/facts"]').click();
  await see('curl "$MEMVEIL_URL/facts?userId=u-42');
  if (process.env.SCREENSHOT_DIR) await page.screenshot({ path: `${process.env.SCREENSHOT_DIR}/docs.png` });
});

it('memveil demo --serve takes MEMVEIL_PORT, and each of its pages suits a phone, the dark and the keyboard', async () => {
  const port = String(await freePort());
  const { output, child, ended } = await spawnCommand(['demo', '--serve', '--json'], {
    MEMVEIL_EMBEDDER: 'local',
    MEMVEIL_PORT: port,
    TMPDIR: temporaryFolder(),
  });
  const { url, key, userId } = await eventually(() => JSON.parse(output.stdout));
  expect(new URL(url).port).toBe(port);
  const { page, signIn, submit, see, go, open, inspect } = await openConsole(new URL(url).origin);
  async function check(name: string, ...texts: (string | RegExp)[]) {
    for (const text of texts) await see(text);
    await inspect(name);
    expect([name, await missedByKeyboard(page)]).toEqual([name, []]);
  }

  await signIn(key);
  await check('overview', '1 overdue', 'What is stored', 'Expiring within 30 days', 'Recalls by route');
  expect(await page.locator('main [role=img]').count()).toBe(2);
  await open(userId);
  await page.getByText('1 message, by support').first().click();
  await check('person', 'replaced', 'Refund the double charge');
  await go('Try a recall');
  await page.getByLabel('Team').selectOption('support-desk');
  await submit('What the agent would ask', 'What happened when Anna Keller was charged twice?');
  await check('recall', 'What happened when [PERSON_1] was', /keyword 0\.\d\d/, '<memory>');

  for (const [name, text] of Object.entries({
    People: 'customer-1003',
    Requests: 'waiting for a hold',
    'Holds and blocks': 'CASE-77',
    'Bulk deletion': 'Delete by date',
    'Wrongly masked': 'Stop masking',
    Review: '19 euros',
    Traces: 'Every reply has a trace id',
    Audit: 'Recalled',
    Health: 'Everything is working',
  })) {
    await go(name);
    await check(name.toLowerCase().replaceAll(' ', '-'), text);
  }
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});
