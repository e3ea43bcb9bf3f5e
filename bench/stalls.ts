import { setTimeout as sleep } from 'node:timers/promises';
import { replaceRootKey } from '../dist/auth/api-keys.js';
import { withTemporaryApp } from '../dist/cli/temporary-app.js';
import { LIMITS } from '../dist/domain/limits.js';
import { table } from '../dist/eval/report.js';
import { buildApi } from '../dist/http/server.js';
import { readSettings } from '../dist/settings/settings.js';
import { heavyRequests, type Heavy } from './stalls/inputs.js';
import { timed } from './support/timing.js';

const PAUSE = 2;
const BYSTANDER = { userId: 'bystander' };
/** What another user does meanwhile, again and again. */
const MEANWHILE: Pick<Heavy, 'route' | 'input'>[] = [
  { route: 'POST /recall', input: { ...BYSTANDER, query: 'Where do I live?' } },
  { route: 'POST /facts', input: { ...BYSTANDER, facts: [{ predicate: 'lives_in', value: 'Lyon' }] } },
];

/** How long the heaviest request to each route holds up another user. */
export async function run(): Promise<void> {
  await withTemporaryApp(readSettings(process.env), async (app) => {
    const { key } = await replaceRootKey(app.services);
    const api = await buildApi(app, { rateLimit: 0, concurrency: 0 });
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    function sender({ route, input }: Pick<Heavy, 'route' | 'input'>): () => Promise<void> {
      const [method, url] = route.split(' ') as ['GET' | 'POST', string];
      const given =
        method === 'GET' ? { query: input as Record<string, string> } : { payload: JSON.stringify(input) };
      return async () => {
        const reply = await api.inject({ method, url, headers, ...given });
        if (reply.statusCode >= 300) throw new Error(`${route} failed: ${reply.body}`);
      };
    }

    const others = MEANWHILE.map(sender);
    for (let i = 0; i < 50; i++) for (const send of others) await send();
    const usual = await waitsDuring(sleep(2000), others);
    const rows = [['nothing', '', '', ...usual.map((ms) => ms.toFixed(0))]];
    for (const heavy of heavyRequests(Number(process.env['BENCH_BODY_BYTES'] ?? 0.95 * LIMITS.bodyBytes))) {
      const request = timed(sender(heavy));
      const waits = await waitsDuring(request, others);
      rows.push([
        heavy.route,
        heavy.name,
        ((await request).ms / 1000).toFixed(1),
        ...waits.map((ms) => ms.toFixed(0)),
      ]);
    }
    console.log(
      table([['request', 'with', 'seconds', "another's longest recall, ms", 'longest write, ms'], ...rows]),
    );
  });
}

/** The longest that each of the others took, from when it was due. */
function waitsDuring(work: Promise<unknown>, others: readonly (() => Promise<void>)[]): Promise<number[]> {
  const state = { isOver: false };
  void Promise.allSettled([work]).then(() => (state.isOver = true));
  return Promise.all(
    others.map(async (send) => {
      let longest = 0;
      do longest = Math.max(longest, (await timed(() => sleep(PAUSE).then(send))).ms - PAUSE);
      while (!state.isOver);
      return longest;
    }),
  );
}
