import { load } from '../src/eval/evaluate.js';
import { percentile } from '../src/eval/measures.js';
import { table } from '../src/eval/report.js';
import { distinctQueries, readLocomo, userWith } from './support/locomo.js';
import { storeOn, withServer, type Server } from './support/server.js';
import { timed } from './support/timing.js';

const MEMORIES = 1000;
const ROUNDS = 3000;
const WARM_UP = 1 / 3;

type Request = (round: number) => Promise<unknown>;

/** What the layers for teams of agents cost, over HTTP on the embedded stores. */
export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(path);
  await withServer({ MEMVEIL_TAGGER: 'none' }, async (server) => {
    const user = userWith(MEMORIES, dialogues);
    const { userId } = user;
    const store = storeOn(server);
    await load(store, [user]);
    await load(
      {
        ...store,
        remember: (body) => server.post('/memories', { ...body, userId: undefined, team: 'desk' }),
      },
      [userWith(MEMORIES, dialogues.toReversed())],
    );

    await compare(ROUNDS, {
      'an empty request: GET /healthz': () => server.get('/healthz'),
      'an empty recall, for an unknown user': () => server.post('/recall', { userId: 'nobody', query: 'ok' }),
      ...(await workingMemory(server, userId)),
    });

    // The two never get the same query, so that neither finds its vector in the cache.
    const queries = distinctQueries(dialogues);
    const recall = (query: string | undefined, team?: string): Promise<unknown> =>
      server.post('/recall', { userId, query, team, topK: 10 });
    await compare(Math.floor(queries.length / 2), {
      [`a recall among ${MEMORIES} memories`]: (round) => recall(queries[2 * round]),
      [`with a team of ${MEMORIES} more`]: (round) => recall(queries[2 * round + 1], 'desk'),
    });
  });
}

async function workingMemory(server: Server, userId: string): Promise<Record<string, Request>> {
  const { items } = await server.get<{ items: { id: string; messageCount: number }[] }>(
    `/sessions?userId=${userId}`,
  );
  const sessions = items.filter(({ messageCount }) => messageCount >= 10);
  const worker = { userId: 'a customer with a task' };
  const task = await server.post<{ id: string }>('/tasks', {
    ...worker,
    goal: 'Refund the second charge and write to anna@example.org',
  });
  return {
    'a session window of ten messages': (round) =>
      server.get(
        `/sessions/${encodeURIComponent(sessions[round % sessions.length]?.id ?? '')}?userId=${userId}`,
      ),
    'a checkpoint': (round) =>
      server.post(`/tasks/${task.id}/checkpoints`, {
        ...worker,
        version: round + 1,
        currentStep: `check page ${round}`,
        state: { page: round, status: 'reading' },
      }),
  };
}

/** The requests take turns, so that all meet the same machine. Ratios are to the first. */
async function compare(rounds: number, requests: Record<string, Request>): Promise<void> {
  const times = new Map(Object.keys(requests).map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, request] of Object.entries(requests)) {
      const { ms } = await timed(() => request(round));
      if (round >= rounds * WARM_UP) times.get(name)?.push(ms);
    }
  }
  const floor = percentile([...times.values()][0] ?? [], 0.5);
  const rows = [...times].map(([name, all]) => [
    name,
    ...[percentile(all, 0.5), percentile(all, 0.99), percentile(all, 0.5) / floor].map((figure) =>
      figure.toFixed(2),
    ),
  ]);
  console.log(`${table([['', 'median ms', 'p99 ms', 'ratio'], ...rows])}\n`);
}
