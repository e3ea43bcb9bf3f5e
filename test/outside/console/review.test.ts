import { expect, it } from 'vitest';
import { HOUR } from '../../../src/platform/time.js';
import { agentOf, DESK, turnsOf } from '../../support/layers.js';
import { startConsole } from './browser.js';

const city = (value: string) => ({ subject: 'depot', predicate: 'city', value });

it('shows every step of a procedure that one press accepts or rejects', async () => {
  const { service, dialog, go, see, button, answer, confirm } = await startConsole();
  const intern = await agentOf(service, 'intern', 'propose');
  const steps = ['Check the warranty', 'Send a label', 'Ship it'];
  for (const title of ['Swap', 'Return'])
    await intern.post('/memories', { ...DESK, kind: 'procedure', title, messages: turnsOf(steps) });

  await go('Review');
  await expect.poll(() => button('Accept the proposal').count()).toBe(2);
  await button('Accept the proposal').first().click();
  await dialog.getByText('3 steps that are decided together').waitFor();
  expect(await dialog.innerText()).toMatch(new RegExp(steps.join('.*'), 's'));
  await answer('Accept');
  await see('Accepted, with all 3 steps');
  await expect.poll(() => button('Reject the proposal').count()).toBe(1);
  await confirm('Reject the proposal', 'Reject');
  await see('Nothing waits');
  expect((await service.ok('GET', '/memories?team=desk')).items).toHaveLength(3);
});

it('decides nothing when a third version arrives during a dispute, and shows it', async () => {
  const { service, go, see, button, answer, confirm, inspect } = await startConsole();
  const state = async (agent: string, value: string) =>
    (await agentOf(service, agent)).state(city(value), DESK);
  await state('a', 'Lyon');
  await state('b', 'Lille');
  await go('Review');
  await button('Accept the version of a').click();
  await inspect('dispute-question');
  await state('c', 'Nantes');
  await answer('Accept');
  await see('Nothing was decided by this press');
  await see('Nantes');
  expect((await service.ok('GET', '/disputes?team=desk')).items[0].facts).toHaveLength(3);

  await confirm('Accept the version of c', 'Accept');
  await see('2 other versions went into the history');
});

it("shows a proposed fact's current value, source and user, and its true outcome", async () => {
  const { service, go, see, text, confirm, inspect } = await startConsole();
  const [writer, intern] = [await agentOf(service, 'writer'), await agentOf(service, 'intern', 'propose')];
  const about = { team: 'desk' };
  await writer.state({ predicate: 'plan', value: 'Silver' }, about);
  const { id } = await writer.remember('She asked for the gold plan', about);
  service.pass(HOUR);
  await intern.state({ predicate: 'plan', value: 'Gold', sources: [id] }, about);

  await go('Review');
  await see('Reveal shows which');
  await confirm('Reveal');
  await see('About anna');
  expect(await text()).toMatch(
    /plan: Gold.*What the team has now.*plan: Silver.*Where it came from.*She asked.*a dispute would open/s,
  );
  await inspect('proposed-fact');
  await confirm('Accept the proposal', 'Accept');
  await see('It is now among the disputed facts');
});
