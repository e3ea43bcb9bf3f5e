import { readFileSync } from 'node:fs';
import type { RememberReply } from '../src/contract/memories.js';
import type { RecallReply } from '../src/contract/recall.js';
import { groupBy } from '../src/domain/lists.js';
import type { Dialogue, Turn } from '../src/eval/data-set.js';
import { readLocomo } from '../src/eval/locomo.js';
import { evidenceRecall, mean, sourceIdsOf } from '../src/eval/measures.js';
import { createModels } from '../src/models/models.js';
import { readSettings } from '../src/settings.js';
import { maskQuery } from '../src/vault/masking.js';
import { DEFAULT_POLICY } from '../src/vault/policy/policy.js';
import { KnownValues } from '../src/vault/tokens/known-values.js';
import { withServer, type Server } from './support/server.js';
import { median, spread, timed } from './support/timing.js';

const TOP_K = 10;
const WARM_UP = 200;

export async function run(path: string): Promise<void> {
  const dialogues = readLocomo(JSON.parse(readFileSync(path, 'utf8')));
  await withServer({}, async (server) => {
    await measureRecall(server, dialogues);
    await measureLatency(server, dialogues, 1000);
    console.log(`peak memory of the server and its model worker: ${server.peakMemory().toFixed(0)} MB`);
  });
}

async function load(server: Server, userId: string, turns: readonly Turn[]): Promise<void> {
  for (const [sessionId, own] of groupBy(turns, (turn) => turn.sessionId)) {
    const messages = own.map(({ sessionId: _sessionId, ...message }) => message);
    const { pending } = await server.post<RememberReply>('/memories', { userId, sessionId, messages });
    if (pending.length > 0) throw new Error(`A write is pending: ${pending.join(', ')}`);
  }
}

async function ask(server: Server, userId: string, query: string): Promise<RecallReply> {
  const reply = await server.post<RecallReply>('/recall', {
    userId,
    query,
    intent: 'historical_context',
    topK: TOP_K,
  });
  if (reply.degraded.length > 0) throw new Error(`A recall is degraded: ${reply.degraded.join(', ')}`);
  return reply;
}

async function measureRecall(server: Server, dialogues: readonly Dialogue[]): Promise<void> {
  const recalls: number[] = [];
  const times: number[] = [];
  for (const { userId, turns, questions } of dialogues) {
    await load(server, userId, turns);
    for (const { query, evidence } of questions) {
      const { result, ms } = await timed(() => ask(server, userId, query));
      recalls.push(evidenceRecall(evidence, sourceIdsOf(result, TOP_K)));
      times.push(ms);
    }
  }
  console.log(
    `evidence recall@${TOP_K}: ${(100 * mean(recalls)).toFixed(1)} (${recalls.length} questions, masking on)`,
  );
  console.log(`latency over HTTP: ${spread(times)}`);
}

/** Recalls and their floor take turns, so that both meet the same machine. No query is asked twice. */
async function measureLatency(server: Server, dialogues: readonly Dialogue[], size: number): Promise<void> {
  const turns = dialogues.flatMap(({ userId, turns: own }) =>
    own.map((turn) => ({ ...turn, sessionId: `${userId}/${turn.sessionId}` })),
  );
  const userId = `user-with-${size}`;
  await load(server, userId, turns.slice(0, size));

  const models = createModels(readSettings(process.env).models, Date.now);
  await models.start();
  const recalls: number[] = [];
  const floors: number[] = [];
  try {
    for (const query of new Set(
      dialogues.flatMap(({ questions }) => questions.map((question) => question.query)),
    )) {
      const masked = await maskQuery(query, {
        values: new KnownValues(),
        policy: DEFAULT_POLICY,
        tagger: null,
      });
      floors.push((await timed(async () => models.embedder?.embed([masked], 'query'))).ms);
      recalls.push((await timed(() => ask(server, userId, query))).ms);
    }
  } finally {
    await models.close();
  }
  const [recall, floor] = [recalls.slice(WARM_UP), floors.slice(WARM_UP)];
  console.log(`recall with ${size} memories: ${spread(recall)}`);
  console.log(`embedding its query alone: ${spread(floor)}`);
  console.log(`ratio of the medians: ${(median(recall) / median(floor)).toFixed(2)}`);
}
