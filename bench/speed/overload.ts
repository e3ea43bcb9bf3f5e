import { setTimeout as sleep } from 'node:timers/promises';
import type { CreatedKey } from '../../dist/contract/keys.js';
import type { Dialogue } from '../../dist/eval/data-set.js';
import { percentile } from '../../dist/eval/measures.js';
import { table } from '../../dist/eval/report.js';
import { SECOND } from '../../dist/platform/time.js';
import { distinctQueries } from '../support/locomo.js';
import { withServer, type Answer, type Server } from '../support/server.js';
import { rateOf, spread, timed } from '../support/timing.js';
import { endless, inRotation } from './people.js';

const USERS = 50;
const SECONDS = 30;
/** Requests a second of the tenant that behaves. */
const QUIET_RATE = 10;

const NO_ANSWER: Answer = { status: 0, retryAfter: undefined, text: '' };

interface Outcome extends Answer {
  ms: number;
}

/** Finds how much the server can serve, and has one tenant send twice that, at a rate that no reply slows. */
export async function run(dialogues: readonly Dialogue[]): Promise<void> {
  await withServer({}, (server) => measure(server, dialogues));
}

async function measure(server: Server, dialogues: readonly Dialogue[]): Promise<void> {
  const [greedy, quiet] = [
    await tenantOn(server, 'greedy', dialogues),
    await tenantOn(server, 'quiet', dialogues),
  ];
  const closedLoop = (requests: number): Promise<number> =>
    rateOf(Array.from({ length: requests }), 32, async () => {
      const { status, text } = await greedy.send();
      if (status >= 300) throw new Error(`The server answered ${text}`);
    });
  await closedLoop(1000);
  const capacity = await closedLoop(2000);
  const undisturbed = await atRate(QUIET_RATE, quiet.send);
  const [flood, beside] = await Promise.all([
    atRate(2 * capacity, greedy.send),
    atRate(QUIET_RATE, quiet.send),
  ]);

  const isServed = ({ status }: Answer): boolean => status >= 200 && status < 300;
  const isRefusal = ({ status, retryAfter }: Answer): boolean =>
    [429, 503].includes(status) && Boolean(retryAfter);
  const rows = (name: string, outcomes: readonly Outcome[]): string[][] =>
    Object.entries({
      served: outcomes.filter(isServed),
      'refused with Retry-After': outcomes.filter(isRefusal),
      failed: outcomes.filter((outcome) => !isServed(outcome) && !isRefusal(outcome)),
    })
      .filter(([, some]) => some.length > 0)
      .map(([how, some]) => [`${name}: ${how}`, String(some.length), ...spread(some.map(({ ms }) => ms))]);
  console.log(
    table([
      [`it can serve ${capacity.toFixed(0)} a second`, `in ${SECONDS} s`, 'median ms', 'p99 ms'],
      ...rows('the tenant that sends twice that', flood),
      ...rows('another tenant, before', undisturbed),
      ...rows('another tenant, meanwhile', beside),
    ]),
  );
  const [usual = 0, disturbed = 0] = [undisturbed, beside].map((outcomes) =>
    percentile(
      outcomes.map(({ ms }) => ms),
      0.99,
    ),
  );
  console.log(`The other tenant's p99 was ${(disturbed / usual).toFixed(1)} times its usual`);
  for (const tenant of [greedy, quiet]) console.log(await tenant.account());
  console.log(`Peak memory: ${server.peakMemory().toFixed(0)} MB\n`);
}

/** Its requests are writes and recalls by turns. */
async function tenantOn(server: Server, tenant: string, dialogues: readonly Dialogue[]) {
  const scopes = ['memory:read', 'memory:write'];
  const { key } = await server.post<CreatedKey>('/keys', { tenant, agent: 'benchmark', scopes });
  const userIds = Array.from({ length: USERS }, (_, i) => `user-${i}`);
  const nextWriter = inRotation(userIds);
  const nextReader = inRotation(userIds);
  const nextQuery = endless(distinctQueries(dialogues));
  const nextText = endless(dialogues.flatMap(({ turns }) => turns.map(({ content }) => content)));
  const acknowledged = new Set<string>();
  let sent = 0;

  return {
    send: async (): Promise<Answer> => {
      const sourceId = String(sent++);
      if (sent % 2 === 0) return server.send('/recall', { userId: nextReader(), query: nextQuery() }, key);
      const messages = [{ role: 'user', content: nextText(), sourceId }];
      const answer = await server.send('/memories', { userId: nextWriter(), messages }, key);
      if (answer.status < 300) acknowledged.add(sourceId);
      return answer;
    },

    /** Reads all that is stored, and sets it against what was acknowledged. */
    async account(): Promise<string> {
      const stored = new Set<string>();
      for (const userId of userIds) for (const id of await sourceIdsOf(server, key, userId)) stored.add(id);
      const lost = [...acknowledged].filter((id) => !stored.has(id)).length;
      const unasked = [...stored].filter((id) => !acknowledged.has(id)).length;
      return `${tenant}: ${acknowledged.size} writes acknowledged, ${lost} of them lost, ${unasked} stored though refused`;
    },
  };
}

async function sourceIdsOf(server: Server, key: string, userId: string, cursor?: string): Promise<string[]> {
  const query = new URLSearchParams({ userId, limit: '100', ...(cursor && { cursor }) });
  const page = await server.get<{ items: { sourceId?: string }[]; nextCursor: string | null }>(
    `/memories?${query.toString()}`,
    key,
  );
  const further = page.nextCursor ? await sourceIdsOf(server, key, userId, page.nextCursor) : [];
  return [...page.items.flatMap(({ sourceId }) => sourceId ?? []), ...further];
}

async function atRate(perSecond: number, send: () => Promise<Answer>): Promise<Outcome[]> {
  const [start, outcomes] = [performance.now(), [] as Promise<Outcome>[]];
  for (let i = 0; i < perSecond * SECONDS; i++) {
    const early = start + (SECOND * i) / perSecond - performance.now();
    if (early > 0) await sleep(early);
    outcomes.push(timed(() => send().catch(() => NO_ANSWER)).then(({ result, ms }) => ({ ...result, ms })));
  }
  return Promise.all(outcomes);
}
