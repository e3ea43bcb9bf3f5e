import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { chromium as installed } from '../services/servers/install.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** The console in a browser that can reach nothing but loopback. `faults` has the page's errors and what its policy refused. */
export async function openConsole(url: string) {
  const browser = await chromium.launch({
    executablePath: installed(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({
    viewport: { width: 1100, height: 800 },
    locale: 'en-GB',
    timezoneId: 'UTC',
  });
  page.setDefaultTimeout(20_000);
  const [faults, requested] = [[] as string[], [] as string[]];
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

  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  async function submit(label: string, text: string) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
  return {
    page,
    faults,
    requested,
    button,
    submit,
    signIn: (key: string) => submit('API key', key),
    go: async (name: string) => {
      await page.getByRole('link', { name, exact: true }).click();
      await page.getByRole('heading', { level: 1, name }).waitFor();
    },
    see: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    /** Presses a button, and then its twin in the question that it opens. */
    confirm: async (opener: string | RegExp, answer = opener) => {
      await button(opener).first().click();
      await page.getByRole('dialog').getByRole('button', { name: answer }).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    },
    downloaded: async (act: () => Promise<unknown>) => {
      const [download] = await Promise.all([page.waitForEvent('download'), act()]);
      return { name: download.suggestedFilename(), path: await download.path() };
    },
    inspect: (name: string) => inspect(page, name),
  };
}

/** In light at desk width and in dark at phone width: axe finds nothing serious, and nothing runs off the side. SCREENSHOT_DIR keeps pictures. */
async function inspect(page: Page, name: string) {
  await expect.poll(() => page.locator('[data-loading]').count(), { timeout: 20_000 }).toBe(0);
  await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1100],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const found = await page.evaluate(`axe.run().then(({ violations }) => [
      ...violations.filter(({ impact }) => impact === 'serious' || impact === 'critical').map(({ id, nodes }) => id + ' ' + nodes[0].html),
      ...(document.documentElement.scrollWidth > innerWidth ? ['wider than the screen'] : []),
    ])`);
    if (process.env.SCREENSHOT_DIR)
      await page.screenshot({
        path: `${process.env.SCREENSHOT_DIR}/${name}-${colorScheme}.png`,
        fullPage: true,
        caret: 'initial',
      });
    expect([name, colorScheme, found]).toEqual([name, colorScheme, []]);
  }
}
