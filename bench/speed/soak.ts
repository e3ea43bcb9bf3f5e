import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { percentile } from '../../dist/eval/measures.js';
import { table } from '../../dist/eval/report.js';
import { chunks } from '../../dist/platform/lists.js';
import { MINUTE, SECOND } from '../../dist/platform/time.js';
import { distinctQueries } from '../support/locomo.js';
import type { Server } from '../support/server.js';
import { median, rateOf, spread, timed } from '../support/timing.js';
import { endless, inRotation } from './people.js';

const SESSIONS = 500;
const TURNS_IN_A_SESSION = 3;
/** From one turn of a session to its next: the LLM answers, and the user reads and types. */
const PACE = 30 * SECOND;

/**
 * Every user recalls once, which fills the caches. Then 500 sessions run at a time, with a recall and a write in
 * each turn. When one ends, the next user's begins.
 */
export async function soak(
  server: Server,
  userIds: readonly string[],
  dialogues: readonly Dialogue[],
  minutes: number,
): Promise<void> {
  const nextUser = inRotation(userIds);
  const nextQuery = endless(distinctQueries(dialogues));
  const nextText = endless(dialogues.flatMap(({ turns }) => turns.map(({ content }) => content)));
  const [times, memory, met] = [
    { '/recall': [] as number[], '/memories': [] as number[] },
    [] as number[],
    new Set(),
  ];
  const tourRate = await rateOf(userIds, 8, (userId) =>
    server.post('/recall', { userId, query: nextQuery() }),
  );
  console.log(`${userIds.length} users who were not in memory recalled, ${tourRate.toFixed(0)} a second\n`);
  const end = performance.now() + minutes * MINUTE;
  let failed = 0;

  async function send(path: keyof typeof times, body: object): Promise<void> {
    const { result, ms } = await timed(() => server.send(path, body));
    if (result.status < 300) times[path].push(ms);
    else failed++;
  }

  async function seat(number: number): Promise<void> {
    await sleep((PACE * number) / SESSIONS);
    while (performance.now() < end) {
      const session = { userId: nextUser(), sessionId: randomUUID() };
      met.add(session.userId);
      for (let turn = 0; turn < TURNS_IN_A_SESSION && performance.now() < end; turn++) {
        const paced = sleep(Math.min(PACE, end - performance.now()));
        await send('/recall', { ...session, query: nextQuery() });
        await send('/memories', { ...session, text: nextText() });
        await paced;
      }
    }
  }

  const sampling = setInterval(() => memory.push(server.memory()), SECOND);
  await Promise.all(Array.from({ length: SESSIONS }, (_, number) => seat(number))).finally(() =>
    clearInterval(sampling),
  );

  const fifths = chunks(memory, Math.ceil(memory.length / 5)).map((samples) => median(samples).toFixed(0));
  console.log(
    table([
      [`memory, MB, by fifth of ${minutes} minutes`, '1', '2', '3', '4', '5', 'peak'],
      ['the server and its model worker', ...fifths, server.peakMemory().toFixed(0)],
    ]),
  );
  const rows = Object.entries(times).map(([path, own]) => [
    path,
    String(own.length),
    ...spread(own),
    (percentile(own, 0.99) / median(own)).toFixed(1),
  ]);
  console.log(
    table([
      [`${met.size} users; ${failed} requests failed`, 'served', 'median ms', 'p99 ms', 'ratio'],
      ...rows,
    ]),
  );
}
