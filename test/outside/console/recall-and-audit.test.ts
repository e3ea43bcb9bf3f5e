import { expect, it } from 'vitest';
import { HOUR } from '../../../src/platform/time.js';
import { agentOf, times, turnsOf } from '../../support/layers.js';
import { startConsole } from './browser.js';

it('says why a memory was not recalled, keeps the query, and opens a trace by its id', async () => {
  const { service, page, go, see, submit, button, rowsOf, inspect } = await startConsole();
  await service.post('/memories', {
    sessionId: 'chat',
    messages: turnsOf(times(4, (i) => `Router firmware ${times(8, (j) => `word${i}x${j}`).join(' ')}`)),
  });
  const expired = await service.remember('The router was white', { ttlSeconds: 60 });
  service.pass(HOUR);
  const query = page.getByLabel('What the agent would ask');
  async function whyNot() {
    await button('Recall').click();
    await button('Why not?').first().click();
  }

  await go('Try a recall');
  await query.fill('Thanks!');
  await page.getByLabel('User id').fill('anna');
  await whyNot();
  await see('Routed past');
  await query.fill('What did we do about the router firmware?');
  await page.getByText('More options').click();
  await page.getByLabel('topK').fill('1');
  await whyNot();
  await see(/Ranked too low. It ranked \d\w\w, and topK is 1/);
  await inspect('why-not');
  await page.getByLabel('topK').fill('4');
  await page.getByLabel('maxTokens').fill('120');
  await whyNot();
  await see('Over the budget');
  await page.getByText('Filter', { exact: true }).click();
  await page.getByLabel('Only this session').fill('another');
  await whyNot();
  await see('Filtered out');
  await submit('Its own words, or its id', expired.id);
  await see('It has expired');

  await go('Traces');
  await submit('Trace id', (await service.recall('router firmware')).traceId);
  await see('What happened, oldest first');
  expect(await rowsOf('Audit entries')).toEqual([expect.stringContaining('Recalled')]);
  await inspect('trace');
  await go('Try a recall');
  await query.waitFor();
  expect([await query.inputValue(), await page.getByLabel('topK').inputValue()]).toEqual([
    'What did we do about the router firmware?',
    '4',
  ]);
});

it('downloads what the typed filter shows, and never an empty file', async () => {
  const { service, page, go, see, button, rowsOf, downloaded } = await startConsole();
  for (let i = 0; i < 30; i++) await service.remember(`Note ${i}`, { userId: i < 3 ? 'anna' : 'ben' });
  await go('Audit');
  await page.getByLabel('User id').fill('anna');
  const { text } = await downloaded(() => button('Download').click());
  expect([text.trim().split('\n').length, (await rowsOf('Audit entries')).length]).toEqual([3, 3]);

  await page.getByLabel('User id').fill('nobody');
  await button('Download').click();
  await see('No entry matches the filter, so no file was saved');
});

it("gives one answer to who saw a user's data, from their page and from their erasure", async () => {
  const { service, open, erase, see, link, rowsOf } = await startConsole();
  await service.remember('Write to me@example.org');
  await service.remember('She wants a call', { team: 'desk' });
  await (await agentOf(service, 'through-team')).ok('GET', '/memories?team=desk&reveal=true');
  await (await agentOf(service, 'exporter')).export();
  async function whoSaw() {
    await link('Who saw their data').click();
    await see('The trail, newest first');
    return (await rowsOf('Audit entries')).join();
  }

  await open('anna');
  const seen = await whoSaw();
  expect(seen).toMatch(/exporter\s+Exported.*through-team\s+Saw real values/s);
  await open('anna');
  await erase('anna', 'DSR-1');
  await see('Erased 1 person');
  expect(await whoSaw()).toBe(seen);
});

it('takes back "the chain is whole" once the trail has grown', async () => {
  const { service, go, see, text, button } = await startConsole();
  await service.remember('Some words');
  await go('Audit');
  await button('Check the chain').click();
  await see('The chain is whole');
  await service.remember('More words');
  await see(/This check is out of date.*1 entry has been added since/);
  expect(await text()).not.toContain('is whole');
});
