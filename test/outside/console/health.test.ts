/** Health with each real service stopped is in test/services/outages.test.ts. */
import { expect, it } from 'vitest';
import { HOUR } from '../../../src/platform/time.js';
import { ROOT_KEY } from '../../support/client.js';
import { temporaryFolder } from '../../support/files.js';
import { loopbackServer } from '../../support/loopback.js';
import { startServer } from '../../support/process.js';
import { openConsole, startConsole } from './browser.js';

it('shows a stopped sweeper with its age and its mend', async () => {
  const { service, go, see, text, inspect } = await startConsole({ now: Date.now() - 2 * HOUR });
  await service.sweep();
  await go('Health');
  await see('Everything is working');
  service.pass(2 * HOUR);
  await see('(sweeper) is down');
  expect(await text()).toMatch(/For\s+2 hours.*What to do.*memveil sweep/s);
  await inspect('sweeper');
});

it('shows a failing LLM, and a server that is frozen', async () => {
  const llm = await loopbackServer((_body, _request, response) => response.writeHead(401).end());
  const server = await startServer({
    MEMVEIL_DATA_DIR: temporaryFolder(),
    MEMVEIL_LLM_URL: `${llm.url}/v1`,
    MEMVEIL_LLM_MODEL: 'small',
  });
  const { signIn, go, see, text, inspect } = await openConsole(server.url);
  await signIn(ROOT_KEY);
  await go('Health');
  await see('Everything is working');
  await server.remember('The cello takes up my evenings');
  await see('Language model (LLM) is down');
  expect(await text()).toMatch(/For\s+\d+ seconds?, since.*What to do.*401/s);

  server.child.kill('SIGSTOP');
  await see(/The server does not answer. Its last report was \d+ seconds ago.*restart it/);
  expect(await text()).not.toContain('working');
  await inspect('frozen');
  server.child.kill('SIGCONT');
  await see('Each part');
});
