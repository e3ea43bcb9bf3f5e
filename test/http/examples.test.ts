import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { EXAMPLES } from '../../src/http/examples.js';
import { listen } from '../../src/http/listener.js';
import { agentOf } from '../support/layers.js';
import { documentedRoutes } from '../support/routes.js';
import { SCOPES } from '../../src/domain/access.js';
import { ROOT_KEY } from '../support/client.js';
import { startService } from '../support/service.js';

/** The ids that an example's reply gives to those after it. */
const GIVES = {
  'POST /memories': ({ memories }) => ({ MEMORY_ID: memories[0].id, SESSION_ID: 'chat-7' }),
  'POST /recall': ({ traceId }) => ({ TRACE_ID: traceId }),
  'POST /facts': ({ facts }) => ({ FACT_ID: facts[0].id }),
  'POST /tasks': ({ id }) => ({ TASK_ID: id }),
  'POST /relays': ({ id }) => ({ RELAY_ID: id }),
  'POST /holds': ({ id }) => ({ HOLD_ID: id }),
  'POST /deletions': ({ id }) => ({ DELETION_ID: id }),
  'POST /erasures': ({ id }) => ({ ERASURE_ID: id, REQUEST_ID: id }),
  'GET /suppressions': ({ items }) => ({ SUPPRESSION_ID: items[0].id }),
  'POST /keys': ({ id }) => ({ KEY_ID: id }),
};

it('every route has an example in the reference, and each runs in a shell as it stands', async () => {
  const service = await startService();
  const listener = await listen('127.0.0.1', 0);
  listener.serve((request, response) => service.api.routing(request, response));
  onTestFinished(() => listener.close());
  const { paths } = await service.ok('GET', '/openapi.json');
  expect(Object.keys(EXAMPLES).toSorted()).toEqual([...(await documentedRoutes(service)).keys()].toSorted());

  const team = { userId: undefined, team: 'support-desk' };
  const member = (agent: string, right: string) =>
    agentOf(service, agent, right, { teams: { [team.team]: right } });
  const fee = (value: string) => ({ subject: 'swap', predicate: 'fee', value });
  await (await member('support', 'write')).state(fee('free'), team);
  const disputed = await (await member('sales', 'write')).state(fee('19 euros'), team);
  const trainee = await member('trainee', 'propose');
  await service.remember('Hello', { userId: 'guest-981' });
  await service.withKey({ tenant: 'acme', scopes: ['erase'] });
  const billing = await service.ok('POST', '/keys', { agent: 'billing', scopes: SCOPES });
  const env = { PATH: process.env.PATH, MEMVEIL_URL: listener.url, DISPUTED_FACT_ID: disputed.id };

  for (const route of Object.keys(EXAMPLES)) {
    const [method, path] = route.split(' ');
    const [{ source }] = paths[path][method.toLowerCase()]['x-codeSamples'];
    const own = {
      MEMVEIL_API_KEY: path.startsWith('/relays/') ? billing.key : ROOT_KEY,
      PROPOSAL_ID: path.startsWith('/proposals/') ? (await trainee.remember(route, team)).id : '',
    };
    const { stdout } = await promisify(execFile)('sh', ['-c', `${source} -s -w '%{http_code}'`], {
      env: { ...env, ...own },
      maxBuffer: 2 ** 24,
    });
    const [body, status] = [stdout.slice(0, -3), stdout.slice(-3)];
    expect(status, `${route}: ${body.slice(0, 300)}`).toMatch(/^20/);
    Object.assign(env, GIVES[route]?.(JSON.parse(body)));
  }
});
