/** A privacy officer who erases somebody in the console during each outage, and looks at Health. */
import { expect } from 'vitest';
import { openConsole } from '../outside/console/browser.js';
import { ROOT_KEY } from '../support/client.js';

const NAMES = {
  graph: 'Index of facts',
  vector: 'Search index',
  cache: 'Temporary copies',
  keys: 'Key store',
  ledger: 'Main database',
};

/** Without these stores, an erasure cannot be accepted. */
const ESSENTIAL = new Set(['keys', 'ledger']);

export async function officerAt(server) {
  const { page, signIn, open, button, answer, see, text, dialog } = await openConsole(server.url);
  const stranger = await openConsole(server.url);
  await stranger.link('Health').click();
  await signIn(ROOT_KEY);
  page.setDefaultTimeout(90_000);
  const press = () => dialog.getByRole('button', { name: 'Erase for good' }).click();

  return {
    async beforeOutage(store: string) {
      const userId = `leaves-${store}`;
      await server.remember('I live in Lyon', { userId, sessionId: 'chat' });
      await open(userId);
      await button('Erase').click();
      await page.getByLabel(/To go on, type/).fill(userId);
    },

    async duringOutage(store: string) {
      await stranger.see(`${NAMES[store]} is down`);
      expect(await stranger.text()).toMatch(/For\s+\d+ (second|minute)s?, since.*What to do\s+\w/s);
      await press();
      if (ESSENTIAL.has(store)) await see('This may or may not have been done');
      else await page.getByRole('row', { name: `${NAMES[store]} down, and will be tried again` }).waitFor();
      expect(await text()).not.toContain('Erased');
    },

    async afterOutage(store: string) {
      await stranger.see('The stores and models are working');
      if (ESSENTIAL.has(store)) await answer('Erase for good');
      await see('Erased 1 person');
      await see('Signature checked: it is valid');
      expect((await server.search(`leaves-${store}`)).items).toEqual([]);
    },
  };
}
