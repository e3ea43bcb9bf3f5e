import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { listen } from '../../../src/http/listener.js';
import { chromium as installed } from '../../services/servers/install.js';
import { ROOT_KEY } from '../../support/client.js';
import { startService } from '../../support/service.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script><b>bold</b>';

/** The product in this process, so that a test can take a store down, and its console, signed in unless `key` is null. */
export async function startConsole({ key = ROOT_KEY, now = Date.now() } = {}) {
  const service = await startService({ time: { now } });
  const listener = await listen('127.0.0.1', 0);
  listener.serve((request, response) => service.api.routing(request, response));
  onTestFinished(() => listener.close());
  const user = await openConsole(listener.url);
  if (key !== null) await user.signIn(key);
  return { service, url: listener.url, ...user };
}

/**
 * The console in a browser that is west of Greenwich, and can reach nothing but loopback. The test fails if the page
 * throws, or its policy refuses something.
 */
export async function openConsole(url: string) {
  const browser = await chromium.launch({
    executablePath: installed(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'],
  });
  const [faults, requested] = [[] as string[], [] as string[]];
  const page = await browser.newPage({
    viewport: { width: 1100, height: 800 },
    locale: 'en-GB',
    timezoneId: 'America/Los_Angeles',
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on(
    'console',
    (message) =>
      message.type() === 'error' &&
      !message.text().startsWith('Failed to load') &&
      faults.push(message.text()),
  );
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(`${url}/console`);
  return { page, requested, ...actionsOn(page) };
}

function actionsOn(page: Page) {
  const dialog = page.getByRole('dialog');
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const link = (name: string | RegExp) => page.getByRole('link', { name, exact: true });
  async function submit(label: string | RegExp, text: string) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
  async function go(name: string) {
    await page.getByRole('navigation', { name: 'Pages', exact: true }).getByRole('link', { name }).click();
    await page.getByRole('heading', { level: 1, name }).waitFor();
  }
  async function answer(name: string | RegExp) {
    await dialog.getByRole('button', { name, exact: true }).click();
    await dialog.waitFor({ state: 'detached' });
  }
  async function find(value: string) {
    await go('People');
    await submit(/user id$/i, value);
  }
  return {
    dialog,
    button,
    link,
    submit,
    go,
    answer,
    find,
    signIn: (key: string) => submit('API key', key),
    see: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    /** All that the page says, once it has loaded. */
    text: () => loaded(page).then(() => page.locator('main').innerText()),
    rowsOf: (name: string) =>
      loaded(page).then(() =>
        page.getByRole('table', { name, exact: true }).locator('tbody tr').allInnerTexts(),
      ),
    open: async (userId: string) => {
      await find(userId);
      await page.getByRole('region', { name: 'Find a person' }).getByRole('link', { name: userId }).click();
      await page.getByRole('heading', { name: `What is stored about ${userId}` }).waitFor();
    },
    /** Presses a button, and then its twin in the question that it opens. */
    confirm: async (opener: string | RegExp, twin = opener) => {
      await button(opener).first().click();
      await answer(twin);
    },
    /** Fills in the question on a person's page, and presses its button. */
    erase: async (userId: string, reference: string) => {
      await button(/^(Erase|Record another erasure request)$/).click();
      await page.getByLabel('Your case number').fill(reference);
      await submit(/To go on, type/, userId);
    },
    downloaded: async (act: () => Promise<unknown>) => {
      const [download] = await Promise.all([page.waitForEvent('download'), act()]);
      const path = await download.path();
      return { name: download.suggestedFilename(), path, text: readFileSync(path, 'utf8') };
    },
    inspect: (name: string) => inspect(page, name),
  };
}

/** A page starts to load what it shows in the frame after a press. */
async function loaded(page: Page) {
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
  await expect.poll(() => page.locator('[data-loading]').count(), { timeout: 20_000 }).toBe(0);
}

/**
 * In light at desk width and in dark at phone width: axe finds nothing serious, and nothing runs off the side.
 * SCREENSHOT_DIR keeps pictures.
 */
async function inspect(page: Page, name: string) {
  await loaded(page);
  await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1100],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const found = await page.evaluate(`axe.run().then(({ violations }) => [
      ...violations.filter(({ impact }) => impact === 'serious' || impact === 'critical').map(({ id, nodes }) => id + ' ' + nodes[0].html),
      ...[document.documentElement, ...document.querySelectorAll('dialog')].filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.localName + ' is too wide'),
    ])`);
    if (process.env.SCREENSHOT_DIR)
      await page.screenshot({
        path: `${process.env.SCREENSHOT_DIR}/${name}-${colorScheme}.png`,
        fullPage: (await page.getByRole('dialog').count()) === 0,
        caret: 'initial',
      });
    expect([name, colorScheme, found]).toEqual([name, colorScheme, []]);
  }
}

/** The controls that Tab does not reach, or on which the focus cannot be seen. */
export async function missedByKeyboard(page: Page): Promise<string[]> {
  await loaded(page);
  const count: number = await page.evaluate(`{
    globalThis.missed = new Set([...document.querySelectorAll('a, button:enabled, input, select, textarea, summary')].filter((control) => control.checkVisibility()));
    onkeyup = ({ target }) => getComputedStyle(target).outlineStyle !== 'none' && missed.delete(target);
    missed.size + 3 * document.querySelectorAll('[type=date]').length;
  }`);
  for (let presses = 0; presses < count + 5; presses++) await page.keyboard.press('Tab');
  return page.evaluate('[...missed].map((control) => control.outerHTML)');
}
