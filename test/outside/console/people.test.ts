import { expect, it } from 'vitest';
import { agentOf, times, turnsOf } from '../../support/layers.js';
import { MARKUP, startConsole } from './browser.js';

it('finds a person by their address or by an id with spaces, and gives no all-clear for a near miss', async () => {
  const { service, find, see, text, rowsOf, button, inspect } = await startConsole();
  await service.remember('My email is odile@example.org');
  await service.remember('My friend has the address odile@example.org', { userId: 'ben' });

  await find('Odile@Example.org ');
  expect(await rowsOf('People who match')).toEqual([
    expect.stringMatching(/anna\s+They gave it as their own/),
    expect.stringMatching(/ben\s+(They mentioned it|It is in their memory)/),
  ]);
  await inspect('matches');
  await find('anna ');
  expect(await rowsOf('People who match')).toEqual([expect.stringMatching(/anna\s+It is their user id/)]);
  await find('odile@example.com');
  await see('That does not show that nothing is stored about this person');
  expect([await text(), await button('Erase').count()]).toEqual([expect.not.stringContaining('receipt'), 0]);
});

it('offers the readable report first and the raw export second, each under the name of its request', async () => {
  const { service, page, open, see, button, answer, downloaded, inspect } = await startConsole();
  await service.remember('My email is odile@example.org. My friend has the address theo@example.org');
  await service.remember('A private note on marmalade', { private: true, kind: 'note' });
  await service.post('/holds', { reference: 'CASE-77' });
  await open('anna');
  const save = async (label: string, reference: string) => {
    await button(label).click();
    await page.getByLabel('Your case number').fill(reference);
    await inspect(reference);
    return downloaded(() => answer('Download'));
  };
  expect((await page.locator('main button').allTextContents()).slice(0, 2)).toEqual([
    'Report for the person',
    'Raw export',
  ]);

  const report = await save('Report for the person', 'DSR-1');
  await see('leaves out 1 private note and 1 hold');
  expect(report.name).toMatch(/DSR-1.*\.html$/);
  expect(report.text).toContain('odile@example.org');
  expect(report.text).not.toMatch(/theo@|CASE-77|marmalade/);
  const raw = await save('Raw export', 'DSR-2');
  await see('Do not send it to the person as it is');
  expect([raw.name, raw.text]).toEqual([
    expect.stringMatching(/DSR-2.*\.jsonl$/),
    expect.stringMatching(/theo@.*"type":"end"/s),
  ]);
});

it("shows a team's facts and the metadata, or counts what the key may not see", async () => {
  const { service, signIn, open, text, button } = await startConsole({ key: null });
  await service.remember('The router hums', { metadata: { channel: 'web chat' } });
  await service.state({ predicate: 'credit_rating', value: 'doubtful' }, { team: 'desk' });
  await service.remember('A note', { private: true });
  const textFor = async (teams: object) => {
    const grant = { agent: 'officer', scopes: ['erase', 'memory:read'], teams };
    await signIn((await service.ok('POST', '/keys', grant)).key);
    await open('anna');
    return text().finally(() => button('Sign out').click());
  };

  expect(await textFor({ desk: 'read' })).toMatch(
    /1 private to another agent.*channel: web chat.*What the team desk has about them.*doubtful/s,
  );
  const without = await textFor({});
  expect(without).toContain('1 in teams that this key may not read');
  expect(without).not.toContain('doubtful');
});

it('says what a deletion takes with it, and that under a hold it is not final; the page stays where it is', async () => {
  const { service, page, dialog, open, see, button, answer, text, inspect } = await startConsole();
  await service.post('/memories', { messages: turnsOf(times(20, (i) => `Note number ${i}`)) });
  await service.remember('I live in Lyon');
  await service.post('/memories', { messages: turnsOf(times(8, (i) => `Later note ${i}`)) });
  await service.post('/holds', {});
  await open('anna');
  await button(/^Delete the message/)
    .nth(8)
    .click();
  await dialog.getByText('1 record came from it alone').waitFor();
  expect(await dialog.innerText()).toMatch(/I live in Lyon.*lives in: Lyon.*this is not final/s);
  await inspect('delete');
  await answer('Delete');
  await see('The memory is hidden now, kept until the hold is lifted');
  await see('2 deleted or expired, but kept by a hold');

  const neighbour = page.getByText('Note number 15', { exact: true });
  await neighbour.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const before = await neighbour.boundingBox();
  await page.locator('li', { hasText: 'Note number 14' }).getByRole('button', { name: 'Delete' }).click();
  await answer('Delete');
  await see('3 deleted or expired');
  await expect.poll(text).not.toContain('Note number 14');
  expect([before.y > 0, await neighbour.boundingBox()]).toEqual([true, before]);
});

it('shows a date that has no time on its own day, and a time where the reader is', async () => {
  const { service, open, text } = await startConsole();
  await service.state({ predicate: 'plan', value: 'Gold', validFrom: '2026-03-01' });
  await service.post('/memories', {
    messages: [{ role: 'user', content: 'Hum', at: '2026-04-01T03:00:00Z' }],
  });
  await open('anna');
  expect(await text()).toMatch(/from 1 Mar 2026.*31 Mar 2026, 20:00/s);
});

it('keeps stored markup as text, reveals only when asked twice, and leaves no key or id in the browser', async () => {
  const { service, url, page, requested, open, see, confirm, button, inspect } = await startConsole();
  const userId = 'user-<i>marmalade</i>';
  await service.remember(`Write to me@example.org ${MARKUP}`, { userId, tags: [MARKUP] });
  await service.state({ subject: MARKUP, predicate: MARKUP, value: MARKUP }, { userId });
  const reveals = async () => (await service.list('/audit', { userId, action: 'reveal' })).length;

  await open(userId);
  await see(`Write to [EMAIL_1] ${MARKUP}`);
  await inspect('markup');
  await button('Reveal').click();
  await page.keyboard.press('Escape');
  expect([
    await page.locator('main img, main script, main b, main i').count(),
    (await page.content()).includes('me@'),
    await reveals(),
  ]).toEqual([0, false, 0]);
  await confirm('Reveal');
  await see('Write to me@example.org');
  expect(await reveals()).toBeGreaterThan(0);
  await button('Mask again').click();
  await see('Write to [EMAIL_1]');

  expect([
    await page.evaluate('localStorage.length + sessionStorage.length + document.cookie'),
    [...requested, page.url()].filter((to) => !to.startsWith(url) || /marmalade|example|root-key/.test(to)),
  ]).toEqual(['0', []]);
});

it('corrects, restricts and merges', async () => {
  const { service, page, open, see, confirm, button, answer, submit, inspect } = await startConsole();
  await service.remember('I live in Lyon', { userId: 'guest' });
  await service.remember('Some words');
  await open('guest');
  await button(/^Correct/).click();
  await page.getByLabel('The whole new text').fill('I live in Lille');
  await inspect('correct');
  await answer('Correct');
  await see('The memory is corrected, and states 1 fact. The old text is deleted.');
  await confirm('Restrict');
  await see('nobody can read or add to it');
  expect((await service.recall('Where do I live?', { userId: 'guest' })).restricted).toBe(true);
  await confirm('Lift the restriction');

  await button('Merge').click();
  await submit('The id of the user who stays', 'anna');
  await see('This is copied to anna');
  await inspect('merge');
  await answer('Merge for good');
  await see('Signature checked');
  await see("This person's data is still stored");
  expect([await service.spaceOf('guest'), await service.list('/facts')]).toMatchObject([
    null,
    [{ value: 'Lille' }],
  ]);
});

it('forgets a value everywhere and unlearns a wrong one, each after showing its reach', async () => {
  const { service, page, go, see, submit, button, answer, rowsOf, inspect } = await startConsole();
  for (const userId of ['anna', 'ben']) await service.remember('Ask theo@example.org', { userId });
  await service.remember('We deploy with Zorvex', { knownValues: ['Zorvex'] });

  await go('Bulk deletion');
  await submit(/or other value/, 'theo@example.org');
  await see(/This deletes 2 memories.* of 2 people and teams/);
  expect(await rowsOf('People who match')).toHaveLength(2);
  await inspect('bulk-question');
  await service.remember('Ask theo@example.org', { userId: 'cleo' });
  await submit(/To go on, type/, 'delete');
  await see('Nothing was done, because this changed');
  expect(await rowsOf('People who match')).toHaveLength(3);
  await submit(/To go on, type/, 'delete');
  await see('Signature checked');
  await inspect('deletion-receipt');
  expect((await service.search('theo@example.org')).items).toEqual([]);

  await go('Wrongly masked');
  await page.getByLabel('The value, or its token').fill('Zorvex');
  await page.getByLabel('User id').fill('anna');
  await button('Stop masking').click();
  await see('This changes 1 record of 1 person or team');
  await answer('Stop masking');
  await see('The value is no longer masked. This changed 1 record');
  expect(await service.list('/memories')).toMatchObject([{ text: 'We deploy with Zorvex' }]);
});

it('unlearns a token for exactly the user who was named, after showing its value, and goes back to the right person', async () => {
  const { service, page, go, open, see, button, answer } = await startConsole();
  await service.remember('Write to one@example.org', { userId: 'sam' });
  await service.remember('Write to two@example.org', { userId: 'sam ' });
  await go('Wrongly masked');
  await page.getByLabel('The value, or its token').fill('[EMAIL_1]');
  await page.getByLabel('User id').fill('sam ');
  await button('Stop masking').click();
  await see('The token stands for two@example.org');
  await see('nearly always personal');
  await answer('Stop masking');
  await see('no longer masked');
  expect(await service.list('/memories', { userId: 'sam' })).toMatchObject([{ text: 'Write to [EMAIL_1]' }]);

  for (const userId of ['anna', 'ben']) {
    await service.remember('Some words', { userId });
    await open(userId);
  }
  await page.evaluate('history.go(-2)');
  await see('What is stored about anna');
});

it('pages through 10,000 memories, and deletes one and places a hold by keyboard alone', async () => {
  const { service, page, dialog, requested, see } = await startConsole();
  const writer = await agentOf(service, 'writer');
  for (let batch = 0; batch < 20; batch++)
    await writer.post('/memories', {
      retention: 'transient',
      messages: turnsOf(times(500, (i) => `Note ${batch * 500 + i}`)),
    });
  const { keyboard } = page;
  const focused = (): Promise<string> =>
    page.evaluate(
      'document.activeElement.matches("a, button, input") ? document.activeElement.ariaLabel ?? (document.activeElement.name || document.activeElement.textContent) : ""',
    );
  async function reach(name: RegExp, key = 'Tab') {
    for (let tabs = 0; !name.test(await focused()); tabs++) {
      expect(tabs, `Tab never reached ${name}`).toBeLessThan(120);
      await keyboard.press(key);
    }
  }
  const press = (name: RegExp, key?: string) => reach(name, key).then(() => keyboard.press('Enter'));
  async function answer(opener: RegExp, twin: RegExp) {
    await press(opener);
    await dialog.locator('button:enabled').nth(1).waitFor();
    await press(twin);
    await dialog.waitFor({ state: 'detached' });
  }

  await page.locator('h1:focus').waitFor();
  await press(/^People/, 'Shift+Tab');
  await see('Find a person');
  await reach(/^value$/);
  await keyboard.type('anna\n');
  await see('It is their user id');
  await press(/^anna$/);
  await see('Note 9999');
  await press(/^Next$/);
  await see('Note 9974');
  await answer(/^Delete the message/, /^Delete$/);
  await see('Note 9949');
  await answer(/^Place a hold$/, /^reference$/);
  await page.getByRole('button', { name: 'Lift the hold' }).waitFor();

  const lists = requested.filter((address) => address.includes('/memories?'));
  expect([lists.length < 8, lists.every((address) => address.includes('limit=25'))]).toEqual([true, true]);
  expect((await service.list('/memories', { order: 'newest', limit: 26 })).at(-1).text).toBe('Note 9973');
});
